"""A simulated Discord server with the real bot in it, on a real SQLite file."""

import json
import re
from unittest.mock import AsyncMock, patch

import discord
from simcord.results import to_discord_message

from bot.client import create_bot
from bot.demo.reading import labels_of, parts, text_of
from bot.referee.caller import Caller
from bot.services.characters.approval import Deciding, queue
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
        staff = self.staff = self.guild.create_role(
            "Staff", permissions=discord.Permissions(manage_guild=True)
        )
        self.mod, self.ana, self.ben = self.member("Mod", staff), self.member("Ana"), self.member("Ben")

    def member(self, name, *roles):
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    def private_channel(self, name, *readers):
        """A channel that only the staff, the bot and these members or roles can view."""
        allowed = dict.fromkeys(
            [self.staff, self.guild.me, *readers], discord.PermissionOverwrite(view_channel=True)
        )
        closed = {self.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
        return self.guild.create_text_channel(name, overwrites=closed | allowed)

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
        before = [message.id for message in self._posted(options.get("channel"))]
        result = await self.slash(actor, command, **options)
        assert result.ephemeral
        assert [message.id for message in self._posted(options.get("channel"))] == before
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

    async def at_once(self, *acts):
        """Send several interactions before the bot has seen any. Each act is a coroutine of simcord's."""
        with patch.object(self.env, "_settle_internal", AsyncMock()):
            results = [await act for act in acts]
        await self.env.settle()
        return results

    async def redeliver(self, payload):
        """Send an interaction again, as the gateway may to a bot that has restarted."""
        self.env.backend.emit("INTERACTION_CREATE", payload)
        await self.env.settle()

    @property
    def last_interaction(self):
        sent = (
            it for it in reversed(self.env.backend.transcript) if it[:2] == ("GATEWAY", "INTERACTION_CREATE")
        )
        return next(sent)[2]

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
        made = await self.slash(actor, "freakfest sheet", name=name or actor.name, **stats | given)
        if "above the class’s waits" in said(made):
            await self._grant_health(actor)
        return made

    async def _grant_health(self, actor):
        """Approve a player's base health, with nothing said in any channel."""
        caller = Caller(self.guild.id, 0, self.mod.id, "Mod", manages_server=True)
        async with self.env.bot.referee.transaction(caller) as tx:
            job = Deciding.of(await queue(tx, actor.id), approves=True)
            await job.apply(tx, job.parts[0])

    async def fill(self, actor, form, **boxes):
        """Send the form that an interaction opened."""
        return self._answered(await actor.submit_modal(form, boxes))

    # Looking

    def public(self, channel=None):
        return [message for message in (channel or self.channel).history() if not message.flags.ephemeral]

    def latest(self, count, channel=None):
        """The end of `public`, without the cost of reading all that came before."""
        return [to_discord_message(self.env, it) for it in self._posted(channel)[-count:]]

    def _posted(self, channel):
        stored = self.env.backend.messages.get((channel or self.channel).id, {}).values()
        return sorted((it for it in stored if not it.is_ephemeral), key=lambda it: it.id)

    @property
    def last(self):
        """The words of the channel's latest message."""
        return plain(self.latest(1)[0])

    @property
    def buttons(self):
        return labels_of(self.latest(1)[0])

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
            return self.latest(1)[0]
        return source if isinstance(source, discord.Message) else shown(source)[-1]

    def _answered(self, result):
        left, self.die.faces = self.die.faces, []
        assert result.acknowledged
        assert not left, f"scripted dice were left over: {left}\n{said(result)}"
        return result
