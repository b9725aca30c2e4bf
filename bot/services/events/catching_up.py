"""What a player has missed since they last acted, as far as they may know."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, func, select

from bot.referee import history
from bot.referee.history import Missed
from bot.referee.match import Match
from bot.referee.match_action import MatchReader
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.checks import queries as check_queries
from bot.services.checks.state import Check
from bot.services.events import falls
from bot.services.events.falls import Fall
from bot.services.rooms.report import Deed
from bot.services.whereabouts import company
from bot.store import characters, events, facts, matches, results, tables
from bot.store.facts import Fact, Kind
from bot.store.matches import MatchRow
from rules import codec
from rules.freakfest import FreakFest
from rules.freakfest.character import Character
from rules.names import fold

#: Of the player's matches, and of those in which anyone fell. No screen has room for more.
_MOST_MATCHES = 10
#: How many absences in which nothing happened one press of Earlier passes over.
_MOST_PASSED = 10


@dataclass(slots=True)
class CatchUp:
    #: When they last acted, or 0.
    since: float = 0
    awaiting: list[MatchRow] = field(default_factory=list)
    to_roll: list[Check] = field(default_factory=list)
    matches: list[tuple[MatchRow, Missed]] = field(default_factory=list)
    #: What was done to their characters outside matches. One that they could not see has no `why` or channel.
    facts: list[Fact] = field(default_factory=list)
    #: What others did in their characters' rooms, and what was unlocked anywhere, with who did it.
    in_rooms: list[tuple[str, Fact]] = field(default_factory=list)
    #: The checks that were rolled for them.
    rolled: list[Check] = field(default_factory=list)
    #: Each with the channel and the message to link to.
    falls: list[tuple[Fall, int, int | None]] = field(default_factory=list)
    #: The match and the user of each stand-in who has played for them.
    stand_ins: set[tuple[int, int | None]] = field(default_factory=set)
    is_event_going: bool = False

    @property
    def has_news(self) -> bool:
        in_matches = any(it.happened or it.played_for_them for _, it in self.matches)
        return bool(in_matches or self.facts or self.in_rooms or self.rolled or self.falls)


async def earlier(tx: Transaction, until: float) -> tuple[CatchUp, float]:
    """Return the latest absence before a time in which anything happened, and when that ended."""
    found = await catch_up(tx, until)
    for _ in range(_MOST_PASSED):
        if found.has_news or not found.since:
            break
        found = await catch_up(tx, until := found.since)
    found.awaiting, found.to_roll = [], []
    return found, until


async def catch_up(tx: Transaction, until: float = math.inf) -> CatchUp:
    user_id, found, until = tx.caller.user_id or 0, CatchUp(), min(until, tx.now + 1)
    found.is_event_going = await events.current(tx.connection, tx.guild_id) is not None
    found.awaiting = await matches.awaiting(tx.connection, tx.guild_id, user_id, moderator=False)
    for match_id in await _own_matches(tx, user_id):
        loaded = await tx.load_match(match_id)
        if loaded and (loaded.match.played_by(user_id) or loaded.match.own_seat(user_id)):
            found.matches.append((loaded.row, await history.missed(MatchReader(tx, loaded), until)))
    rows = [row for row in await characters.find(tx.connection, tx.guild_id, owner_id=user_id) if not row.npc]
    own = [row.id for row in rows]
    each, checks = tables.facts.c, tables.checks.c
    deeds = select(func.max(each.id), func.max(each.at)).where(
        each.character_id.in_(own), each.user_id == user_id, each.at < until
    )
    last_id, last_at = (
        await tx.connection.execute(deeds.where(each.kind.in_([Kind.DEED, Kind.CREATED, Kind.ROOM])))
    ).one()
    found.since = max([last_at or 0, *(missed.since for _, missed in found.matches)])
    theirs = checks.state.contains(str(user_id)), checks.is_open | (checks.at >= found.since)
    made = [it for it in await check_queries.find(tx, *theirs, checks.at <= until) if not it.undone]
    profiles = await roster.profiles(tx, rows, tx.sight)
    down = {it.row.id for it in profiles if isinstance(it.sheet, Character) and it.sheet.health <= 0}
    _take_checks(found, made, user_id, down, until)
    found.matches = [it for it in found.matches if it[0].open_in or it[0].updated_at >= found.since]
    found.stand_ins = await _stand_ins(tx, found.matches, user_id)
    # A check's wounds are dated back to its call, which may have come before the player last acted.
    late = (each.at >= found.since) | each.reversal_id.in_([it.reversal_id or 0 for it in found.rolled])
    lately = facts.STANDING, late, each.at <= until, each.id > (last_id or 0), each.match_id.is_(None)
    for fact in await facts.find(tx.connection, tx.guild_id, *lately, each.character_id.in_(own)):
        # Where their own last move in a fight took them is no news.
        is_own = fact.user_id == user_id or (
            fact.kind is Kind.ROOM and not fact.user_id and fact.at == found.since
        )
        if fact.text and not is_own and fact.kind not in (Kind.UNDO, Kind.FIGHT):
            if not tx.sight.sees(fact.channel_id, fact.audience):
                fact.why, fact.channel_id = "", 0
            found.facts.append(fact)
    found.in_rooms = await _in_rooms(tx, own, lately)
    wounds = await facts.find(tx.connection, tx.guild_id, *lately, each.effect.contains('"fell":'))
    found.falls = [*await _falls_by(tx, wounds), *await _falls_in_fights(tx, found.since, until)]
    return found


async def _in_rooms(
    tx: Transaction, own: list[int], lately: Sequence[ColumnElement[bool]]
) -> list[tuple[str, Fact]]:
    rooms = {room for id_, room in (await company.rooms_by_character(tx)).items() if id_ in own}
    if not rooms:
        return []
    others = tables.facts.c.kind == Kind.ROOM, tables.facts.c.character_id.not_in(own)
    seen = [
        it
        for it in await facts.find(tx.connection, tx.guild_id, *lately, *others)
        if it.effect.deed == Deed.UNLOCKED or fold(it.effect.room) in rooms
        if tx.sight.sees(it.channel_id, it.audience)
    ]
    rows = await characters.find(tx.connection, tx.guild_id, ids={it.character_id for it in seen})
    names = {row.id: row.name for row in rows}
    return [(names[it.character_id], it) for it in seen]


async def _stand_ins(
    tx: Transaction, some: list[tuple[MatchRow, Missed]], user_id: int
) -> set[tuple[int, int | None]]:
    found = set[tuple[int, int | None]]()
    for row, missed in some:
        for actor, number in {it.user_id: it.number for it in missed.played_for_them if it.user_id}.items():
            match = codec.load(Match, (await matches.step(tx.connection, row.id, number)).snapshot)
            if (seat := match.own_seat(user_id)) and match.orders[seat.name].stand_in == actor:
                found.add((row.id, actor))
    return found


def _take_checks(found: CatchUp, made: list[Check], user_id: int, down: set[int], until: float) -> None:
    """Rolling is acting too. Nobody waits for a character who is `down`."""
    own = [(check, part) for check in made for part in check.everyone if part.user_id == user_id]
    acted = (check.at for check, part in own if part.roll and not part.by_proxy and check.at < until)
    found.since = max([found.since, *acted])
    found.to_roll = [
        check
        for check in made
        if any(it.user_id == user_id and it.character_id not in down for it in check.awaited)
    ]
    rolled = {
        check.id: check for check, part in own if part.roll and part.by_proxy and check.at >= found.since
    }
    found.rolled = list(rolled.values())


async def _own_matches(tx: Transaction, user_id: int) -> list[int]:
    """Return the latest that they have finished, and the open ones that they may have a seat in."""
    its, steps = tables.matches.c, tables.steps.c
    latest = tables.matches.join(tables.steps, (steps.match_id == its.id) & (steps.number == its.last_step))
    going = select(its.id).select_from(latest).where(its.guild_id == tx.guild_id, its.open_in.is_not(None))
    going = going.where(steps.snapshot.contains(str(user_id))).order_by(its.updated_at.desc())
    finished = sorted(await results.matches_of(tx.connection, tx.guild_id, user_id))
    return [*await tx.connection.scalars(going.limit(3 * _MOST_MATCHES)), *finished[-_MOST_MATCHES:]]


async def _falls_by(tx: Transaction, wounds: list[Fact]) -> list[tuple[Fall, int, int | None]]:
    seen = [it for it in wounds if it.effect.fell and tx.sight.sees(it.channel_id, it.audience)]
    rows = await characters.find(tx.connection, tx.guild_id, ids={it.character_id for it in seen})
    checks = await check_queries.find(tx, tables.checks.c.at.in_({it.at for it in seen}))
    names, known = (
        {row.id: row.name for row in rows},
        [it for it in checks if tx.sight.sees(it.channel_id, it.audience)],
    )
    return [(falls.of_wound(it, names[it.character_id], known), it.channel_id, None) for it in seen]


async def _falls_in_fights(tx: Transaction, since: float, until: float) -> list[tuple[Fall, int, int | None]]:
    """Only a fight that holds sheets, or has left a result, can have felled anyone for good."""
    its, sheets = tables.matches.c, tables.characters.c
    ended = await results.find(
        tx.connection, tx.guild_id, game=FreakFest.key, during=tables.results.c.at >= since
    )
    holding = select(sheets.held_by).where(sheets.guild_id == tx.guild_id, sheets.held_by.is_not(None))
    real = its.id.in_([it.match_id for it in ended]) | its.id.in_(holding)
    query = select(its.id, its.channel_id, its.audience).where(
        real, its.game == FreakFest.key, its.updated_at >= since
    )
    rows = await tx.connection.execute(query.order_by(its.updated_at, its.id))
    found: list[tuple[Fall, int, int | None]] = []
    for match_id in [it.id for it in rows if tx.sight.sees(it.channel_id, it.audience)][-5 * _MOST_MATCHES :]:
        if loaded := await tx.load_match(match_id):
            worst = {fall.name: fall for fall in await falls.in_fight(tx, loaded, tx.sight, (since, until))}
            found += [(fall, loaded.row.channel_id, loaded.row.prompt_id) for fall in worst.values()]
    return found
