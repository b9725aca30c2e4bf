"""The Discord client, and the services that every command shares."""

import logging
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import discord
from cachetools import LRUCache
from discord import app_commands
from discord.ext import commands

from bot.chat import faults
from bot.chat.background import BackgroundTasks
from bot.chat.clock import Clock
from bot.chat.directory import CachedChannels
from bot.chat.flood import FloodGuard
from bot.chat.hidden_channels import accept_bare_channels
from bot.chat.inbox_items import Source
from bot.chat.outbox import Outbox
from bot.chat.reply import Reply
from bot.referee import deadlines
from bot.referee.caller import Caller
from bot.referee.delivery import official
from bot.referee.jobs import First, Job, Jobs
from bot.referee.match_action import NothingToDo
from bot.referee.referee import Referee
from bot.referee.transaction import Touched, Transaction
from bot.store import characters, matches
from bot.store.database import DATABASE_FAULTS, Database
from bot.store.deadlines import MATCH
from bot.store.shards import Shards
from bot.views.cards import ROUTE_PREFIX
from bot.views.home import Home
from rules.refusal import Refusal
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

Route = Callable[["discord.Interaction[BaseBot]", str], Awaitable[None]]
HomePart = Callable[[Transaction, Home], Awaitable[None]]


class Tree(app_commands.CommandTree["BaseBot"]):
    async def on_error(
        self, interaction: "discord.Interaction[BaseBot]", error: app_commands.AppCommandError
    ) -> None:
        """Only what fails before a command starts gets here, such as one that Discord still has cached."""
        log.warning("A command could not be started: %s", error)
        await Reply(interaction).private(f"That command could not be read, and nothing was done. {error}")


class BaseBot(commands.AutoShardedBot):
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
        accept_bare_channels(self)
        self.database, self.own_shards = database, shards
        self.referee = Referee(database, die, lambda: discord.utils.utcnow().timestamp())
        self.referee.in_parts, self.referee.channels = True, CachedChannels(self)
        self.jobs, self.in_flight = Jobs(self.referee), BackgroundTasks()
        self.clock = Clock(self.referee, shards, lambda touched: self.outbox.send_soon(touched))
        self.clock.timers[MATCH] = self._match_due
        self.outbox: Outbox = Outbox(self, self.referee, self.in_flight, self.clock.wake)
        self.flood = FloodGuard(commands_per_minute)
        #: The latest interactions. One that Discord sends again, as it may on resuming, takes no answer.
        self.seen: LRUCache[int, None] = LRUCache(5000)
        self.routes: dict[str, Route] = {}
        #: The same handlers, for a control that is pressed by way of another. Each is given a Request.
        self.handlers: dict[str, Callable[..., Awaitable[None]]] = {}
        #: For clickable mentions: the id of each command's top level, by its whole name.
        self.command_ids: dict[str, int] = {}
        #: What `/inbox` lists, by feature.
        self.inbox_sources: dict[str, Source] = {}
        #: What features put on a player's home, by place and name. See `bot.cogs.base.on_home`.
        self.home_parts: dict[tuple[int, str], HomePart] = {}
        #: How the interactions so far have ended.
        self.outcomes: Counter[str] = Counter()
        self.stopping = False
        self._offline: set[int] = set()

    @property
    def online(self) -> bool:
        """Whether players can reach the bot, on every one of its shards."""
        return self.is_ready() and not self._offline and not self.stopping

    @asynccontextmanager
    async def transaction(self, caller: Caller) -> AsyncIterator[Transaction]:
        """Write outside any interaction, and then post whatever that has to tell."""
        async with self.referee.transaction(caller) as tx:
            yield tx
        await self.outbox.send(tx.touched)

    async def home_of(self, tx: Transaction) -> Home:
        """Return all that the features have for the caller."""
        owned = await characters.find(tx.connection, tx.guild_id, owner_id=tx.caller.user_id)
        home = Home([row for row in owned if not row.npc])
        for place in sorted(self.home_parts):
            await self.home_parts[place](tx, home)
        return home

    async def run_job(self, caller: Caller, job: Job, first: First | None = None) -> None:
        """Like `transaction`, for work that may take several. One that has become needless is dropped."""
        touched: list[Touched] = []
        try:
            with suppress(Refusal):
                await self.jobs.run(caller, job, touched.append, first)
        except DATABASE_FAULTS:
            self.resume_jobs_later(caller.guild_id)
        await self.outbox.send(*touched)

    async def resume_jobs(self, guild_id: int, tries: int = 0) -> None:
        """Finish a server's long work that a fault has cut short."""
        touched: list[Touched] = []
        try:
            await self.jobs.resume(guild_id, touched.append)
        except DATABASE_FAULTS:
            self.resume_jobs_later(guild_id, tries + 1)
        await self.outbox.send(*touched)

    def resume_jobs_later(self, guild_id: int, tries: int = 0) -> None:
        self.in_flight.retry((Jobs, guild_id), tries, lambda: self.resume_jobs(guild_id, tries))

    async def _match_due(self, tx: Transaction, match_id: int) -> None:
        loaded = await tx.load_match(match_id)
        if loaded is None or loaded.row.due is None or tx.now < loaded.row.due:
            raise NothingToDo
        if loaded.row.deadline is None:
            # It has no turn limit and has long been silent, so someone may have left the server.
            await matches.change(tx.connection, match_id, due=None)
            self.in_flight.start(self.outbox.matches.check_presence(loaded))
        else:
            async with tx.by(official(loaded.row)).match(loaded) as action:
                await deadlines.tick(action)

    async def on_interaction(self, interaction: "discord.Interaction[BaseBot]") -> None:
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
        await self.outbox.catch_up(
            self.own_shards, lambda row: retry_refused or row.fault in (None, faults.UNREACHABLE)
        )
        for guild_id in await self.jobs.servers_behind(self.own_shards):
            await self.resume_jobs(guild_id)

    async def close(self) -> None:
        """Take nothing new, finish what is in flight, then release everything."""
        self.stopping = True
        self.outbox.close()
        await self.clock.stop()
        await self.in_flight.finish(_GRACE)
        await super().close()
        await self.database.close()
