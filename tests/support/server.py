"""A simulated Discord server with the real bot in it, on a real SQLite file."""

import json
import re

import discord

from bot.client import create_bot
from bot.demo.reading import labels_of, parts, text_of
from bot.views.text import unescape


def plain(message):
    """A message's words without their Markdown."""
    return unescape(re.sub(r"<(/[a-z ]+):\d+>", r"\1", text_of(message)).replace("**", ""))


def shown(result):
    """The messages that answered an interaction."""
    response = None if result.deferred and result.followups and not result.ephemeral else result.response
    return [sent.message for sent in filter(None, [response, *result.followups])]


def said(result):
    return "\n".join(map(plain, shown(result)))


class Server:
    """`mod` has Manage Server; `ana` and `ben` are players. Every call checks that it was answered."""

    def __init__(self, env, url, die, name="Tavern", id=None):
        self.env, self.url, self.die = env, url, die
        self.guild = env.create_guild(name, id=id)
        self.channel = self.guild.create_text_channel("arena")
        staff = self.guild.create_role("Staff", permissions=discord.Permissions(manage_guild=True))
        self.mod, self.ana, self.ben = self.member("Mod", staff), self.member("Ana"), self.member("Ben")

    def member(self, name, *roles):
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    async def restart(self, after=0):
        """Stop the bot, and start a new one on the same database `after` seconds later."""
        await self.env.bot.clock.stop()
        await self.env.advance_time(after)
        old = self.env.bot
        await self.env.restart_bot(create_bot(self.url, die=self.die, commands_per_minute=0))
        await old.close()

    # Acting. `dice` are the faces that the action must roll first; others come from a seed.

    async def slash(self, actor, command, /, dice=(), channel=None, **options):
        if isinstance(dice, str):  # the option of /roll and /odds
            dice, options = (), options | {"dice": dice}
        self.die.load(*dice)
        return self._answered(await actor.slash(channel or self.channel, command, **options))

    async def refused(self, actor, command, /, **options):
        """The words of a refusal, which must be private and must leave the channel as it was."""
        before = [message.id for message in self.public(options.get("channel"))]
        result = await self.slash(actor, command, **options)
        assert result.ephemeral
        assert [message.id for message in self.public(options.get("channel"))] == before
        return said(result)

    async def click(self, actor, label, message=None, dice=()):
        """Press a button on a message, on the answer to an interaction, or on the channel's last message."""
        self.die.load(*dice)
        return self._answered(await actor.click(self._message(message), label=label))

    async def pick(self, actor, panel, field, *values):
        """Pick values in the select of a panel's field. The field of the option itself is `*`."""
        message = self._message(panel)
        select = next(
            select
            for select in parts(message, discord.SelectMenu)
            if select.custom_id.endswith(f":{field}")
            and set(values) <= {option.value for option in select.options}
        )
        return self._answered(await actor.select(message, list(values), custom_id=select.custom_id))

    async def suggestions(self, actor, command, option, typed="", **filled):
        return [
            choice["value"]
            for choice in await actor.autocomplete(self.channel, command, option, typed, **filled)
        ]

    async def dnd_sheet(self, actor, name=None, **given):
        abilities = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
        return await self.slash(
            actor, "character create", name=name or actor.name, **dict.fromkeys(abilities, 10) | given
        )

    async def freak_sheet(self, actor, name=None, **given):
        stats = {"strength": 3, "dexterity": 2, "intelligence": 1, "health": 20}
        return await self.slash(actor, "freakfest sheet", name=name or actor.name, **stats | given)

    # Looking

    def public(self, channel=None):
        return [message for message in (channel or self.channel).history() if not message.flags.ephemeral]

    @property
    def last(self):
        """The words of the channel's latest message."""
        return plain(self.public()[-1])

    @property
    def buttons(self):
        return labels_of(self.public()[-1])

    async def file(self, actor, command, /, **options):
        """The bytes of the file that a command answers with."""
        result = await self.slash(actor, command, **options)
        return await next(file for message in shown(result) for file in message.attachments).read()

    async def export(self, actor=None, channel=None):
        return json.loads(await self.file(actor or self.mod, "match export", format="json", channel=channel))

    async def seats(self, actor=None, channel=None):
        return {seat["name"]: seat for seat in (await self.export(actor, channel))["seats"]}

    async def waiting(self, channel=None):
        waiting = (await self.export(channel=channel))["waiting"]
        return waiting and (waiting["seat"], waiting["key"])

    def _message(self, source):
        if source is None:
            return self.public()[-1]
        return source if isinstance(source, discord.Message) else shown(source)[-1]

    def _answered(self, result):
        left, self.die.faces = self.die.faces, []
        assert result.acknowledged
        assert not left, f"scripted dice were left over: {left}\n{said(result)}"
        return result
