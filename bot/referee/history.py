"""A match's history, as one viewer may read it."""

import asyncio
import math
from collections.abc import AsyncGenerator, Collection, Iterable
from contextlib import aclosing
from dataclasses import dataclass, replace

from bot.referee.match_action import MatchReader
from bot.store import matches
from rules import codec
from rules.entries import Entry, Tone
from rules.initiative import INITIATIVE
from rules.names import named_in

#: How many steps are fetched at once, and how many `since_last_move` looks back over.
_BATCH = 25
#: How many steps `missed` looks back over.
_MOST_MISSED = 200


@dataclass(slots=True)
class Chapter:
    """What one action, and the automatic play after it, did."""

    number: int
    at: float
    voided: bool
    entries: list[Entry]
    #: Whose action it was.
    user_id: int | None = None


async def chapters(reader: MatchReader) -> list[Chapter]:
    """All of them, decoded off the event loop."""
    steps = await matches.log(reader.tx.connection, reader.loaded.row.id)
    voided = {number for step in steps for number in step.voided}
    return await asyncio.to_thread(lambda: list(_read(reader, steps, voided)))


async def chapters_from(reader: MatchReader, start: int, *, backwards: bool) -> AsyncGenerator[Chapter, None]:
    """From the step `start` on or back. Each costs the same, however long the match."""
    while steps := await _batch(reader, start, _BATCH, backwards):
        for chapter in _read(reader, steps, await _voided(reader, steps)):
            yield chapter
        start = steps[-1].number + (-1 if backwards else 1)


async def since_last_move(reader: MatchReader) -> list[Entry]:
    """All that came of the caller's last move, and what has lately happened to their seats."""
    seats, everyone = reader.viewer.seats, [seat.name for seat in reader.match.seats]
    if not seats:
        return []
    last_move = min(reader.match.orders[seat].last_move for seat in seats)
    latest = await _batch(reader, reader.loaded.row.last_step, 2 * _BATCH, backwards=True)
    steps = [step for step in reversed(latest) if step.number >= last_move]
    if last_move and steps and steps[0].number > last_move:
        steps[:0] = [step for step in await _batch(reader, last_move, 1) if step.number == last_move]
    read = [
        (entry, chapter.number == last_move or bool(seats & _about(entry, everyone)))
        for chapter in _read(reader, steps, await _voided(reader, steps))
        if not chapter.voided
        for entry in chapter.entries
        if entry.tone is not Tone.PROSE
    ]
    exchanges = {entry.told.exchange for entry, theirs in read if theirs and entry.told} - {""}
    return [entry for entry, theirs in read if theirs or (entry.told and entry.told.exchange in exchanges)]


@dataclass(slots=True)
class Missed:
    """What a match has held for the caller's seats since the caller last played in it."""

    #: When that was, or 0.
    since: float
    #: Each holds one exchange, and is of the step in which that began.
    happened: list[Chapter]
    #: What their seats did without them: by the bot, a plan or a stand-in.
    played_for_them: list[Chapter]


async def missed(reader: MatchReader, until: float = math.inf) -> Missed:
    """With `until`, it is of the absence that ended then."""
    user_id, everyone = reader.user_id, [seat.name for seat in reader.match.seats]
    seats = reader.viewer.seats | {
        it.name for it in reader.match.seats if it.user_id == user_id and not it.npc
    }
    found, later = Missed(0, [], []), list[Chapter]()
    async with aclosing(chapters_from(reader, reader.loaded.row.last_step, backwards=True)) as earlier:
        async for chapter in earlier:
            if chapter.at > until or (chapter.at == until and chapter.user_id == user_id):
                continue
            # Saying that one is back, or away, is not playing.
            told = [it for it in chapter.entries if it.tone is not Tone.PROSE and not it.passing]
            is_own = chapter.user_id == user_id
            if is_own and not chapter.voided and any(it.tone is not Tone.CLOCK for it in told):
                found.since = chapter.at
                break
            later += [] if chapter.voided or is_own else [replace(chapter, entries=_news_in(told))]
            if len(later) == _MOST_MISSED:
                break
    exchanges: dict[object, Chapter] = {}
    for index, (step, entry) in enumerate((one, it) for one in reversed(later) for it in one.entries):
        key = (entry.told and entry.told.exchange) or index
        exchanges.setdefault(key, replace(step, entries=[])).entries.append(entry)
    exchanges.pop(INITIATIVE, None)
    for exchange in exchanges.values():
        if any(seats & _about(entry, everyone) for entry in exchange.entries):
            first = exchange.entries[0]
            is_theirs = first.tone is Tone.CLOCK or _is_doing_of(first, seats)
            (found.played_for_them if is_theirs else found.happened).append(exchange)
    return found


def _news_in(entries: list[Entry]) -> list[Entry]:
    """Return them without what only repeats: a call for the moderators, and a closing summary's ledger."""
    ends = (
        n + 2 for n, it in enumerate(entries) if it.tone is Tone.HEADING and it.text.startswith("Summary")
    )
    return [it for it in entries[: next(ends, None)] if not it.on_board]


def _is_doing_of(entry: Entry, seats: Collection[str]) -> bool:
    """Return whether an exchange that begins with an entry is a move of one of the seats."""
    return (
        entry.seat in seats and not entry.change and entry.tone not in (Tone.RULING, Tone.RESULT, Tone.DOWN)
    )


async def _batch(
    reader: MatchReader, start: int, most: int, backwards: bool = False
) -> list[matches.StepRow]:
    return await matches.log_from(
        reader.tx.connection, reader.loaded.row.id, start, most, backwards=backwards
    )


async def _voided(reader: MatchReader, steps: list[matches.StepRow]) -> set[int]:
    numbers = [step.number for step in steps] or [0]
    return await matches.voided(reader.tx.connection, reader.loaded.row.id, min(numbers), max(numbers))


def _read(
    reader: MatchReader, steps: Iterable[matches.StepRow], voided: Collection[int | None]
) -> Iterable[Chapter]:
    viewer, sight = reader.viewer, reader.tx.sight
    for step in steps:
        is_own = step.user_id is not None and step.user_id == sight.user_id
        if not (step.audience is None or is_own or sight.sees(0, step.audience)):
            continue
        if entries := reader.loaded.visible(codec.load_list(Entry, step.entries), viewer):
            yield Chapter(step.number, step.at, step.number in voided, entries, step.user_id)


def _about(entry: Entry, seats: list[str]) -> set[str | None]:
    named = named_in(f"{entry.text} {entry.outcome}", seats)
    return {entry.seat, entry.change.seat if entry.change else None, *(entry.audience or ()), *named}
