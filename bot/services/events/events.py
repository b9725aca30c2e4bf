"""Starting and ending the server's event, and how things stand in it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

from bot.referee.announcements import record
from bot.referee.audience import without_user
from bot.referee.availability import is_approved
from bot.referee.jobs import Job, Part
from bot.referee.journal import Undoing, puts_back
from bot.referee.new_matches import checked_title
from bot.referee.redaction import Renamer
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.checks import queries as check_queries
from bot.services.checks.state import Check
from bot.services.events import drafts, recaps, scenes
from bot.services.freakfest import apply_change
from bot.services.freakfest.alterations import Giving
from bot.services.freakfest.apply_change import open_encounters
from bot.services.freakfest.downtime import sheet_of
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters, events, matches
from bot.store.changes import Change, Reversal
from bot.store.characters import CharacterRow
from bot.store.events import Event, Opening, Release
from bot.store.matches import MatchRow
from rules import codec
from rules.board import PUBLIC
from rules.entries import Entry, Tone
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.loot import Gift, read_gift
from rules.names import counted, few, fold, pick
from rules.refusal import Refusal

_KIND = "event"


async def start(tx: Transaction, typed: str) -> Entry:
    name = checked_title(typed)
    if not fold(name):
        raise Refusal("An event needs a name, such as Night at the Carnival.")
    if going := await events.current(tx.connection, tx.guild_id):
        raise Refusal(f"“{going.name}” is still going, and a server has one event at a time: /event end.")
    event = Event(name, await events.mark(tx.connection, tx.now), user_id=tx.caller.user_id)
    await events.add(tx.connection, tx.guild_id, event)
    return await record(tx, f"starts the event “{name}”", "", own=False)


async def named(tx: Transaction, typed: str | None) -> Event:
    """Return the latest event of that name or, with none given, of all."""
    found = await events.find(tx.connection, tx.guild_id)
    if not found:
        raise Refusal("This server has had no event yet. A moderator begins one with /event start.")
    name = pick(typed, dict.fromkeys(event.name for event in found), "event") if typed else found[0].name
    return next(event for event in found if event.name == name)


async def won_fights(tx: Transaction) -> list[MatchRow]:
    """Return the encounters that are decided, and that nobody has ended."""
    return [it.row for it in await open_encounters(tx) if it.at_rest and it.board(PUBLIC).endable]


@dataclass(kw_only=True)
class Ending(Job):
    """Ends the event, and rewards those who took part."""

    kind: ClassVar[str] = "event"
    may_refuse: ClassVar[bool] = False

    event: Event
    gift: Gift | None = None
    own: bool = False
    entries: list[Entry] = field(default_factory=list)
    #: The names of those who had no room, by what for.
    short: dict[str, list[str]] = field(default_factory=dict)
    #: What the channel may not know, for the moderator alone.
    remarks: list[str] = field(default_factory=list)

    @classmethod
    async def of(cls, tx: Transaction, reward: str | None) -> "Ending":
        """Return the job. This only reads, and the event in it has its end already."""
        event = await events.current(tx.connection, tx.guild_id)
        if event is None:
            raise Refusal("No event is going on this server. /event start begins one.")
        event.unfinished = tuple(it.match_id for it in await scenes.open_fights(tx, event))
        # Marked first, so that the recap does not take the reward for something found.
        event.end = await events.mark(tx.connection, tx.now)
        what = f"the end of “{event.name}”{', and its reward' if reward else ''}"
        job = cls(event=event, reversal=Reversal(what, public=True, ruling=True))
        if reward:
            world = await tx.world()
            job.gift = await asyncio.to_thread(lambda: read_gift(reward, Catalog.of(world)))
            paid = await job._choose(tx)
            job.parts = await asyncio.to_thread(apply_change.parts, paid)
            job.own = any(row.owner_id == tx.caller.user_id for row in paid)
            text = f"Reward: {job.gift.veiled()} for each who took part."
            job.remarks.insert(0, f"The reward is for {counted(len(paid), 'character')}.")
            job.entries.insert(0, Entry(None, text, Tone.BOON))
        return job

    async def begin(self, tx: Transaction) -> None:
        going = await events.current(tx.connection, tx.guild_id)
        if going is None or going.id != self.event.id:
            raise Refusal(f"“{self.event.name}” has just been ended.")
        await events.save(tx.connection, replace(going, end=self.event.end, unfinished=self.event.unfinished))
        await tx.journal(Change(_KIND, str(self.event.id), "going", "ended"))
        self.entries.insert(0, await record(tx, f"ends the event “{self.event.name}”", "", self.own))

    async def apply(self, tx: Transaction, items: Part) -> None:
        giving = Giving(self.gift or Gift(), as_fits=True)
        changes = [(row, giving) for row in await apply_change.rows_of(tx, items)]
        for done in await apply_change.apply(tx, changes, f"Reward for “{self.event.name}”.", lenient=True):
            self.passed_over += filter(None, [done.refusal])
            if done.outcome.left:
                self.short.setdefault(str(done.outcome.left.veiled()), []).append(done.row.name)

    async def finish(self, tx: Transaction) -> None:
        for things, names in self.short.items():
            text = f"{few(names)} had no room for {things}. A moderator can give that later."
            self.entries.append(Entry(None, text, Tone.MISHAP))

    async def _choose(self, tx: Transaction) -> list[CharacterRow]:
        """Return one living character per player. Sheets cost nothing, so paying all would mint coins."""
        ids = await recaps.participants(tx, self.event)
        rows = await characters.find(tx.connection, tx.guild_id, kind=FREAK_FEST, ids=ids)
        paid, dead, spare = dict[int, CharacterRow](), list[CharacterRow](), list[str]()
        for profile in sorted(await roster.profiles(tx, rows), key=lambda it: not it.row.active):
            if sheet_of(profile).dead:
                dead.append(profile.row)
            elif paid.setdefault(profile.row.owner_id, profile.row) is not profile.row:
                spare.append(profile.row.name)
        if not paid:
            raise Refusal("No living Freak Fest character has taken part, so there is nobody to reward.")
        as_known = await roster.profiles(tx, dead, tx.channel_sight)
        mourned = [it.row.name for it in as_known if sheet_of(it).dead]
        for reason, names in (("they are dead", mourned), ("each player is rewarded once", spare)):
            self.entries += [Entry(None, f"Not rewarded, as {reason}: {few(names)}.")] if names else []
        if unknown := sorted({row.name for row in dead} - {*mourned}):
            why = "they are dead, which this channel does not know"
            self.remarks.append(f"Not rewarded, as {why}: {few(unknown)}.")
        return list(paid.values())


@puts_back(_KIND)
async def _reopen(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    latest, *_ = await events.find(tx.connection, tx.guild_id)
    if str(latest.id) != made[0].key:
        raise Refusal(f"“{latest.name}” has started since, so the event before it cannot be reopened.")
    await events.save(tx.connection, replace(latest, end=None, unfinished=()))


@dataclass(slots=True)
class Status:
    event: Event | None
    matches: list[MatchRow]
    checks: list[Check]
    #: The Freak Fest characters in play, as they stand in any fight that has them.
    characters: list[Character]


async def status(tx: Transaction) -> Status:
    """Return as much as the caller may know."""
    rows, sight = await characters.find(tx.connection, tx.guild_id, kind=FREAK_FEST), tx.sight
    rows = [row for row in rows if is_approved(tx, row)]
    own = await roster.profiles(tx, [row for row in rows if row.owner_id == tx.caller.user_id])
    profiles = {it.row.id: it for it in (*await roster.profiles(tx, rows, sight), *own)}.values()
    going = await matches.open_on_server(tx.connection, tx.guild_id)
    return Status(
        await events.current(tx.connection, tx.guild_id),
        [it for it in going if sight.sees(it.channel_id, it.audience)],
        await check_queries.unfinished(tx),
        [profile.sheet for profile in profiles if isinstance(profile.sheet, Character)],
    )


async def forget(tx: Transaction, user_id: int, renamer: Renamer) -> None:
    """Take a user out of the events: their names, their openings, and the audiences that those keep."""
    await drafts.forget_confirmations(tx, user_id, renamer)
    for event in await events.find(tx.connection, tx.guild_id):
        before = codec.dump(event)
        if event.user_id == user_id:
            event.name, event.user_id = f"Event {event.id}", None
        event.name = renamer.text(event.name)
        if event.opening and event.opening.user_id == user_id:
            event.opening = None
        if event.opening:
            event.opening.text = renamer.text(event.opening.text)
        event.drafts = [it for it in event.drafts if it.user_id != user_id]
        for draft in event.drafts:
            draft.opening = draft.opening and renamer.text(draft.opening)
        kept: list[Opening | Release] = [*filter(None, [event.opening]), *event.releases]
        for it in kept:
            it.audience = without_user(it.audience, user_id)
        if codec.dump(event) != before:
            await events.save(tx.connection, event)
