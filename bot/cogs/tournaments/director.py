"""Moves each tournament on, in the background: tells its news, and opens or plays whatever is ready.

It keeps no books of its own. Every pass starts from what is stored, so waking it again does no harm.
A result, the clock, a restart and a deleted thread all wake it.
"""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial

from discord.ext import commands

from bot.chat import faults
from bot.chat.audiences import audience_of
from bot.chat.base_bot import BaseBot
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.inbox_items import Drawn, Item
from bot.chat.notices import announce
from bot.cogs.base import LabCog, lab_of, on_home
from bot.cogs.tournaments import messages
from bot.cogs.tournaments.threads import archive_when_told, may, new_thread, why_no_threads
from bot.referee.caller import Caller
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchAction, NothingToDo
from bot.referee.transaction import Transaction
from bot.services.tournaments import leaving, matches, outcomes, queries
from bot.services.tournaments.pictures import Sketch, last_sketch, sketches
from bot.services.tournaments.progress import News, Progress, find, mark_told, news_of
from bot.services.tournaments.queries import TournamentRow
from bot.services.tournaments.state import ARCHIVE_TIMER, TIMER
from bot.store import matches as stored_matches
from bot.store.database import DATABASE_FAULTS
from bot.views.cards import CHART, Accent, button, cards
from bot.views.home import Home
from rules.refusal import Refusal
from rules.tournaments import Pairing

log = logging.getLogger(__name__)

#: Seconds between looks at a tournament that nothing wakes, for what the bot was not there to hear of.
_LOOK_AGAIN = 3600


class Director:
    def __init__(self, bot: BaseBot) -> None:
        self._bot = bot
        #: The tournaments that are being moved on, and whether each needs another pass.
        self._awake: dict[int, bool] = {}
        #: Threads that Discord has said are deleted, until their matches have been moved.
        self.deleted: set[int] = set()

    def wake(self, guild_id: int, tournament_id: int, tries: int = 0) -> None:
        is_awake = tournament_id in self._awake
        self._awake[tournament_id] = True
        if not is_awake:
            self._bot.in_flight.start(self._run(guild_id, tournament_id, tries))

    async def on_timer(self, tx: Transaction, tournament_id: int) -> None:
        row = await queries.by_id(tx.connection, tx.guild_id, tournament_id)
        if row and row.open_in is not None and row.load().begun:
            await tx.set_timer(TIMER, tournament_id, tx.now + _LOOK_AGAIN)
        self.wake(tx.guild_id, tournament_id)

    async def pictures(self, wanted: Sequence[Sketch]) -> list[tuple[Sketch, bytes]]:
        return [(sketch, await lab_of(self._bot).run(sketch.draw)) for sketch in wanted]

    async def _run(self, guild_id: int, tournament_id: int, tries: int) -> None:
        async def again() -> None:
            self.wake(guild_id, tournament_id, tries + 1)

        try:
            while self._awake[tournament_id] and not self._bot.stopping:
                self._awake[tournament_id] = False
                try:
                    moved = await self._pass(guild_id, tournament_id)
                except NothingToDo:
                    moved = True
                self._awake[tournament_id] |= moved
        except (*DISCORD_FAULTS, *DATABASE_FAULTS, Refusal) as fault:
            log.warning("A tournament has to wait: %s", faults.in_brief(fault))
            self._bot.in_flight.retry((TIMER, tournament_id), tries, again)
        finally:
            del self._awake[tournament_id]

    async def _pass(self, guild_id: int, tournament_id: int) -> bool:
        """Whether it did anything that may lead to more."""
        async with self._bot.referee.read(Caller(guild_id, 0)) as tx:
            row = await queries.by_id(tx.connection, guild_id, tournament_id)
            progress = await Progress.of(tx, row) if row else None
        if progress is None or progress.status != "open":
            return False
        await asyncio.sleep(0)
        if news := news_of(progress):
            await self._tell(progress, news)
        if progress.status != "open":
            return False
        return await self._rehouse(progress) or await self._open_matches(progress)

    async def _tell(self, progress: Progress, news: News) -> None:
        row, drawn = progress.row, []
        if news.round is not None and may(self._bot, row.channel_id, attach_files=True):
            try:
                wanted = [last_sketch(progress)] if news.is_last else sketches(progress, news.round)
                drawn = await self.pictures(wanted)
            except (Refusal, RuntimeError) as fault:
                if self._bot.stopping:
                    raise NothingToDo from None
                log.warning("A tournament's picture could not be drawn: %s", fault)
        pages = [*messages.retractions(progress, news), *messages.results(progress, news)]
        async with self._transaction_on(progress, row.channel_id) as tx:
            await mark_told(tx, progress, news)
            if pages:
                await announce(tx, pages)
            for sketch, picture in drawn:
                await announce(tx, [messages.picture(progress, sketch, news.round)], {CHART: picture})
            if news.is_last:
                winners = (progress.tournament.entrants[seed] for seed in progress.tournament.champions)
                users = [entrant.user_id for entrant in winners if entrant.user_id]
                await announce(tx, messages.podium(progress), users=users)

    async def _rehouse(self, progress: Progress) -> bool:
        for row in progress.running:
            is_gone = row.open_in in self.deleted or row.fault == faults.DELETED
            if is_gone and row.open_in != progress.row.channel_id:
                pairing = progress.draw.pairing(row.key)
                if channel_id := await self._venue(progress, pairing):
                    async with self._transaction_on(progress, channel_id) as tx:
                        await matches.rehouse(tx, progress, row)
                        await _keep_call(tx, progress, pairing)
                    self.deleted.discard(row.open_in or 0)
                    return True
        return False

    async def _open_matches(self, progress: Progress) -> bool:
        row, busy, moved, has_room = progress.row, progress.busy, False, True
        for pairing in progress.draw.pairings:
            if not pairing.is_ready or not busy.isdisjoint(starters := progress.draw.starters(pairing)):
                continue
            if self._bot.stopping:
                break
            if progress.needs_nobody(pairing):
                played = await matches.play_out(progress, pairing, self._bot.referee.die)
                async with self._transaction_on(progress, row.channel_id) as tx:
                    await matches.record(tx, progress, pairing, played)
            elif has_room and (channel_id := await self._venue(progress, pairing)):
                async with self._transaction_on(progress, channel_id) as tx:
                    await matches.open_pairing(tx, progress, pairing)
                    await _keep_call(tx, progress, pairing)
            else:
                has_room = False
                continue
            busy.update(starters)
            moved = True
        if not has_room:
            await self._say_what_it_waits_for(progress)
        return moved

    async def _say_what_it_waits_for(self, progress: Progress) -> None:
        row, tournament = progress.row, progress.tournament
        async with self._bot.referee.read(Caller(row.guild_id, 0)) as tx:
            intruder = await outcomes.intruder(tx, progress)
        if intruder is None or intruder.row.id == tournament.waits_for:
            return
        async with self._transaction_on(progress, row.channel_id) as tx:
            await progress.require_current(tx)
            tournament.waits_for = intruder.row.id
            await progress.save(tx)
            await announce(tx, cards([messages.waiting(progress, intruder)], accent=Accent.WAITING))

    async def _venue(self, progress: Progress, pairing: Pairing) -> int | None:
        """A new thread, else the tournament's own channel if that is free."""
        row = progress.row
        if not why_no_threads(self._bot, row.channel_id):
            taken = {fixture.thread_id for fixture in progress.fixtures.values()}
            name = messages.thread_name(progress, pairing)
            if thread_id := await new_thread(self._bot, row.channel_id, name, taken):
                return thread_id
        async with self._bot.database.read() as connection:
            going = await stored_matches.open_in(connection, row.guild_id, row.channel_id)
        return None if going else row.channel_id

    def _transaction_on(
        self, progress: Progress, channel_id: int
    ) -> AbstractAsyncContextManager[Transaction]:
        """Write in the tournament's channel or in one of its threads, which have the same readers."""
        row = progress.row
        audience = audience_of(self._bot.get_channel(row.channel_id)) or row.audience
        return self._bot.transaction(Caller(row.guild_id, channel_id, audience=audience))


async def _keep_call(tx: Transaction, progress: Progress, pairing: Pairing) -> None:
    """A match calls only whoever it waits for, and a mention is what brings the others into its thread."""
    entrants = (progress.tournament.entrants[seed] for seed in progress.draw.starters(pairing))
    users = [entrant.user_id for entrant in entrants if entrant.user_id]
    await announce(tx, [messages.call(progress, pairing, users)], users=users)


class Running(LabCog):
    def __init__(self, bot: BaseBot) -> None:
        super().__init__(bot)
        self.director = Director(bot)

    async def cog_load(self) -> None:
        await super().cog_load()
        self.bot.inbox_sources[TIMER] = _held_up
        self.bot.clock.timers[TIMER] = self.director.on_timer
        self.bot.clock.timers[ARCHIVE_TIMER] = partial(archive_when_told, self.bot)
        if outcomes.watch not in self.bot.referee.watchers:
            self.bot.referee.watchers.append(outcomes.watch)

    @on_home(20)
    async def list_open(self, tx: Transaction, home: Home) -> None:
        for row in await queries.on_server(tx.connection, tx.guild_id, is_open=True):
            if not tx.sight.sees(row.channel_id, row.audience):
                continue
            home.also_open.append(line := messages.open_line(progress := Progress(row)))
            seed = progress.tournament.seed_of(tx.caller.user_id)
            if seed is not None and seed not in progress.tournament.withdrawn:
                home.news.append(f"{line} · you have entered")
            elif progress.status == "signup":
                home.news.append(line)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        async with self.bot.database.read() as connection:
            unfinished = await queries.all_open(connection, self.bot.own_shards)
        for guild_id, tournament_id in unfinished:
            self.director.wake(guild_id, tournament_id)

    @commands.Cog.listener()
    async def on_match_settled(self, action: MatchAction) -> None:
        """Its own matches set a tournament's timer. Any other may have kept its channel busy."""
        row = await self._open_in(action.loaded.row.guild_id, action.loaded.row.channel_id)
        if row and action.tx.touched.due is None:
            self.director.wake(row.guild_id, row.id)

    @commands.Cog.listener()
    async def on_channel_gone(self, guild_id: int, channel_id: int) -> None:
        row = await self._open_in(guild_id, channel_id)
        if row and row.channel_id != channel_id:
            self.director.deleted.add(channel_id)
            self.director.wake(guild_id, row.id)
        elif row:
            async with self.bot.transaction(Caller(guild_id, channel_id)) as tx:
                progress = await find(tx, row.id)
                if progress.status != "finished":
                    await leaving.end(tx, progress)
                    await tx.audit(f"ends {progress.tournament.name}, whose channel has been deleted")

    async def _open_in(self, guild_id: int, channel_id: int) -> TournamentRow | None:
        if self.bot.stopping:
            return None
        self.bot.in_flight.adopt()
        async with self.bot.database.read() as connection:
            row = await queries.in_channel(connection, guild_id, channel_id)
        return row if row and row.open_in is not None else None


async def _held_up(tx: Transaction) -> list[Item]:
    """Return the tournaments that wait for another match to leave their channel."""

    async def draw(progress: Progress, intruder: LoadedMatch) -> Drawn:
        end = button("End that match", "endnow", intruder.row.id, intruder.match.asked)
        return messages.waiting(progress, intruder), [end]

    items = []
    for row in await queries.on_server(tx.connection, tx.guild_id, is_open=True):
        progress = Progress(row)
        intruder = await tx.load_match(waits_for) if (waits_for := progress.tournament.waits_for) else None
        if intruder and intruder.row.open_in == row.channel_id:
            key, at = f"t{row.id}-{waits_for}", intruder.row.asked_at or row.at
            items.append(Item(key, at, row.channel_id, partial(draw, progress, intruder)))
    return items
