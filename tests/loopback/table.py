"""Two players and a game of Face Off in one of the mock's channels."""

import itertools
import re

from tests.loopback import payloads
from tests.loopback.process import until

#: With two shards, the first is on shard 0 and the second on shard 1.
GUILDS = [2 << 22, 3 << 22]
_numbers = itertools.count(1000, 3)


class Table:
    def __init__(self, discord, guild_id=GUILDS[0], channel_id=None):
        self.discord, self.guild_id = discord, guild_id
        self.channel_id = channel_id or next(_numbers)
        self.players = self.channel_id + 1, self.channel_id + 2
        self.messages = discord.channels[self.channel_id]
        self.posts = f"POST /channels/{self.channel_id}/messages"

    @property
    def moves(self):
        """The latest message's buttons that play at one press."""
        buttons = self.messages[-1].buttons if self.messages else []
        return [button for button in buttons if button.startswith(("dw:answer:", "dw:join:"))]

    @property
    def awaited(self):
        named = re.findall(r"<@(\d+)>", self.messages[-1].text)
        return int(named[-1]) if named else self.players[1]

    def command(self, name, /, user_id=None, **options):
        what = payloads.command(name, options)
        return self.discord.interaction(self.guild_id, self.channel_id, user_id or self.players[0], what)

    def challenge(self, **options):
        # With this much Endurance, no test's few strikes end the match.
        return self.command("faceoff challenge", first="me", bonus_endurance=20, **options)

    def press(self):
        """The awaited player's press on the first button."""
        what = payloads.press(self.moves[0], self.messages[-1].json())
        return self.discord.interaction(self.guild_id, self.channel_id, self.awaited, what, self.messages[-1])

    async def play(self, interaction=None):
        """Press, or send the interaction given, and wait for the channel to hear of it."""
        interaction, heard = interaction or self.press(), len(self.messages)
        await self.discord.send(interaction)
        await until(lambda: len(self.messages) > heard)
        return interaction

    async def begin(self, **options):
        await self.play(self.challenge(**options))
        await self.play()
        return self

    def steps(self, bot):
        here = "SELECT id FROM matches WHERE channel_id = ?"
        return bot.sql(f"SELECT * FROM steps WHERE match_id IN ({here}) ORDER BY 1, 2", self.channel_id)

    def heard(self, steps):
        """The match and step that each of the channel's messages tells of, or None for one of no step."""
        by_interaction = {step["interaction_id"]: (step["match_id"], step["number"]) for step in steps}
        return [
            tuple(int(part, 16) for part in message.nonce.split("-")[:2])
            if message.nonce
            else by_interaction.get(message.answers)
            for message in self.messages
        ]

    def check_told_once(self, bot):
        steps = self.steps(bot)
        assert self.heard(steps) == [(step["match_id"], step["number"]) for step in steps]

    def times_applied(self, bot, interaction):
        return sum(step["interaction_id"] == interaction.id for step in self.steps(bot))
