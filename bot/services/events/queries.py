"""Stored events, and what was stored during one."""

from dataclasses import dataclass, field, replace

from sqlalchemy import ColumnElement, Table, func, insert, select, update

from bot.referee.server import Visit
from bot.store.tables import character_history, characters, checks, events, results
from rules import codec
from rules.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Mark:
    """A moment, with the latest id of each table then: several things can share one time."""

    at: float
    ids: dict[str, int]

    def precedes(self, table: Table) -> ColumnElement[bool]:
        """Picks the table's rows that came after it."""
        return (table.c.at > self.at) | ((table.c.at == self.at) & (table.c.id > self.ids[table.name]))


@dataclass(slots=True)
class Event:
    name: str
    start: Mark
    end: Mark | None = None
    #: Who named it. None once they have been forgotten.
    user_id: int | None = None
    id: int = 0
    #: The ids of the lines that rulings added to sheets' histories, by the channel where each was made.
    rulings: dict[int, list[int]] = field(default_factory=dict)

    def covers(self, table: Table) -> ColumnElement[bool]:
        since = self.start.precedes(table)
        return since & ~self.end.precedes(table) if self.end else since


@dataclass(frozen=True, slots=True)
class Line:
    """Of a sheet's history."""

    id: int
    character_id: int
    text: str


async def mark(visit: Visit) -> Mark:
    ids = {
        table.name: await visit.connection.scalar(select(func.max(table.c.id))) or 0
        for table in (results, checks, character_history)
    }
    return Mark(visit.now, ids)


async def add(visit: Visit, event: Event) -> None:
    values = _values(event) | {"guild_id": visit.guild_id}
    event.id = (await visit.connection.execute(insert(events).returning(events.c.id), values)).scalar_one()


async def save(visit: Visit, event: Event) -> None:
    which = events.c.guild_id == visit.guild_id, events.c.id == event.id
    await visit.connection.execute(update(events).where(*which).values(_values(event)))


async def find(visit: Visit, *conditions: ColumnElement[bool]) -> list[Event]:
    """The server's events, newest first."""
    query = (
        select(events).where(events.c.guild_id == visit.guild_id, *conditions).order_by(events.c.id.desc())
    )
    return [replace(codec.load(Event, row.state), id=row.id) for row in await visit.connection.execute(query)]


async def current(visit: Visit) -> Event | None:
    return next(iter(await find(visit, events.c.ended_at.is_(None))), None)


async def reopen(visit: Visit, event_id: int) -> None:
    latest, *_ = await find(visit)
    if latest.id != event_id:
        raise Refusal(f"“{latest.name}” has started since, so the event before it cannot be reopened.")
    await save(visit, replace(latest, end=None))


async def note_ruling(visit: Visit, line_ids: list[int]) -> None:
    """A history does not say where its lines were written, which a recap must know."""
    if event := await current(visit):
        event.rulings.setdefault(visit.caller.channel_id, []).extend(line_ids)
        await save(visit, event)
        await visit.note_thread()


async def matches_ended(visit: Visit, event: Event) -> list[int]:
    query = select(results.c.match_id).where(results.c.guild_id == visit.guild_id, event.covers(results))
    return list(await visit.connection.scalars(query))


async def history(visit: Visit, event: Event) -> list[Line]:
    """All that was written meanwhile, oldest first."""
    lines = character_history.c
    query = (
        select(lines.id, lines.character_id, lines.text)
        .join_from(character_history, characters)
        .where(characters.c.guild_id == visit.guild_id, event.covers(character_history))
    )
    return [Line(*row) for row in await visit.connection.execute(query.order_by(lines.id))]


def _values(event: Event) -> dict[str, object]:
    ended_at = event.end.at if event.end else None
    return {
        "name": event.name,
        "started_at": event.start.at,
        "ended_at": ended_at,
        "state": codec.dump(event),
    }
