"""The Discord client, and the services that every command shares."""

import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import faults
from bot.chat.background import Errands
from bot.chat.clock import Clock
from bot.chat.courier import Courier
from bot.chat.flood import FloodGuard
from bot.chat.logbook import Logbook
from bot.chat.notices import Notices
from bot.chat.repeats import Repeats
from bot.chat.reply import Reply
from bot.referee.referee import Referee
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.store import audit, matches
from bot.store.database import Database
from bot.store.shards import Shards
from bot.views.cards import ROUTE_PREFIX
from rules.table import Die

log = logging.getLogger(__name__)

#: All that the bot needs in a channel, and all that its invite asks for.
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    create_public_threads=True,
)
#: Seconds that a shutdown waits for what is in flight.
_GRACE = 20

Route = Callable[["discord.Interaction[Warden]", str], Awaitable[None]]


class Tree(app_commands.CommandTree["Warden"]):
    async def on_error(
        self, interaction: "discord.Interaction[Warden]", error: app_commands.AppCommandError
    ) -> None:
        """Only what fails before a command starts gets here, such as one that Discord still has cached."""
        log.warning("A command could not be started: %s", error)
        await Reply(interaction).private(f"That command could not be read, and nothing was done. {error}")


class Warden(commands.AutoShardedBot):
    def __init__(self, database: Database, die: Die, shards: Shards, commands_per_minute: int) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            # Messages are wanted only to learn that a prompt was deleted. Neither intent is privileged.
            intents=discord.Intents(guilds=True, guild_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            # A new application can also be installed by a user, into servers where the bot cannot post.
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            max_messages=None,
            # Little depends on the servers' details, so catching up need not wait long for them.
            guild_ready_timeout=0.5,
            shard_count=shards.count,
            shard_ids=list(shards.ids),
        )
        self.database, self.own_shards = database, shards
        self.referee = Referee(database, die, lambda: discord.utils.utcnow().timestamp())
        self.logbook = Logbook(self, self.referee)
        self.in_flight = Errands()
        self.clock = Clock(self.referee, shards, lambda sitting: self.in_flight.start(self.announce(sitting)))
        self.courier = Courier(self, self.referee, self.logbook, self.in_flight, self.clock.wake)
        self.referee.in_parts = True
        self.courier.after_step = lambda sitting: self.in_flight.start(self._follow_up(sitting))
        self.clock.on_silence = lambda look: self.in_flight.start(self.courier.check_presence(look.scene))
        self.notices = Notices(self, database, shards, self.in_flight)
        self.flood, self.repeats = FloodGuard(commands_per_minute), Repeats()
        self.routes: dict[str, Route] = {}
        #: For clickable mentions: the id of each command's top level, by its whole name.
        self.command_ids: dict[str, int] = {}
        #: What else `/match list all` shows: each gives channels' ids, with a line for each.
        self.also_open: list[Callable[[Visit], Awaitable[list[tuple[int, str]]]]] = []
        #: How the interactions so far have ended.
        self.outcomes: Counter[str] = Counter()
        self.stopping = False
        self._offline: set[int] = set()

    @property
    def online(self) -> bool:
        """Whether players can reach the bot, on every one of its shards."""
        return self.is_ready() and not self._offline and not self.stopping

    async def announce(self, sitting: Sitting, reply: Reply | None = None) -> None:
        await self.courier.announce(sitting, reply)
        await self._follow_up(sitting, reply)

    async def _follow_up(self, sitting: Sitting, reply: Reply | None = None) -> None:
        self.clock.wake(sitting.visit.due)
        if sitting.settles:
            self.dispatch("match_settled", sitting)
        if sitting.visit.audited:
            await self.write_log(sitting.caller.guild_id, reply if sitting.visit.is_moderator else None)

    async def write_log(self, guild_id: int, reply: Reply | None) -> None:
        if not await self.logbook.flush(guild_id) and reply:
            await reply.private("That is recorded, but the log channel would not take it. /setup checks why.")

    async def on_interaction(self, interaction: "discord.Interaction[Warden]") -> None:
        """Buttons, selects and forms find their handlers by id alone, so they outlive restarts."""
        if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            return
        sent: Any = interaction.data
        prefix, name, rest, *_ = [*str(sent["custom_id"]).split(":", 2), "", ""]
        if prefix == ROUTE_PREFIX and name in self.routes:
            await self.routes[name](interaction, rest)
        else:
            await Reply(interaction).private("That button is not one that this bot knows.")

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands to look for."""

    async def on_ready(self) -> None:
        # A channel may have been mended while the bot was not there to hear of it.
        await self._carry_on(retry_refused=True)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        # Players cannot reach a bot that is off the gateway, so that time is not theirs.
        self._offline.add(shard_id)
        await self.clock.stop()
        if self.online:
            self.clock.start()

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._offline.discard(shard_id)
        await self._carry_on(retry_refused=False)

    async def on_shard_ready(self, shard_id: int) -> None:
        await self.on_shard_resumed(shard_id)

    async def _carry_on(self, *, retry_refused: bool) -> None:
        """Start the clock, and post whatever was stored and never told."""
        if not self.online:
            return
        self.in_flight.adopt()
        self.clock.start()
        async with self.database.read() as connection:
            behind = await matches.behind(connection, self.own_shards)
            servers = await audit.servers_behind(connection, self.own_shards)
        await self.courier.catch_up(
            row for row in behind if retry_refused or row.fault in (None, faults.UNREACHABLE)
        )
        await self.notices.catch_up()
        for guild_id in servers:
            await self.logbook.flush(guild_id)

    async def close(self) -> None:
        """Take nothing new, finish what is in flight, then release everything."""
        self.stopping = True
        self.courier.close()
        await self.clock.stop()
        await self.in_flight.finish(_GRACE)
        await super().close()
        await self.database.close()
