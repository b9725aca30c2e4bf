"""Stored events: named spans of a server's time."""

from dataclasses import dataclass, field, replace

from sqlalchemy import ColumnElement, Table, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import checks, events, facts, passages, results
from rules import codec


@dataclass(frozen=True, slots=True)
class Mark:
    """A moment, with the latest id of each table then: several things can share one time."""

    at: float
    ids: dict[str, int]

    def precedes(self, table: Table) -> ColumnElement[bool]:
        """Return a condition for the table's rows that came after it."""
        return (table.c.at > self.at) | ((table.c.at == self.at) & (table.c.id > self.ids.get(table.name, 0)))


@dataclass(slots=True)
class Opening:
    """What a story begins with. It is for those who could read the channel in which it was written."""

    text: str
    user_id: int | None
    channel_id: int
    audience: str


@dataclass(slots=True)
class Release:
    """Parts of private scenes, by their keys, that a moderator has opened to the readers of a channel."""

    channel_id: int
    audience: str
    keys: list[str]


@dataclass(slots=True)
class Draft:
    """What a moderator has chosen in a preview, and not yet confirmed."""

    id: int
    user_id: int | None
    #: None leaves it as it is.
    opening: str | None = None
    #: By their keys: whether parts that the channel may see are told, and whether others are released to it.
    told: dict[str, bool] = field(default_factory=dict)
    released: dict[str, bool] = field(default_factory=dict)


@dataclass(slots=True)
class Event:
    name: str
    start: Mark
    end: Mark | None = None
    #: Who named it. None once they have been forgotten.
    user_id: int | None = None
    id: int = 0
    #: The matches that were being played as it ended, and so belong to it.
    unfinished: tuple[int, ...] = ()
    opening: Opening | None = None
    #: The keys of the parts of the scenes that its story leaves out.
    left_out: list[str] = field(default_factory=list)
    releases: list[Release] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    #: The ids of the passages that it was given after its end.
    added: list[int] = field(default_factory=list)

    def holds_passages(self) -> ColumnElement[bool]:
        return self.covers(passages) | passages.c.id.in_(self.added)

    def covers(self, table: Table) -> ColumnElement[bool]:
        since = self.start.precedes(table)
        return since & ~self.end.precedes(table) if self.end else since


async def mark(connection: AsyncConnection, now: float) -> Mark:
    tables = (results, checks, facts, passages)
    return Mark(now, {it.name: await connection.scalar(select(func.max(it.c.id))) or 0 for it in tables})


async def add(connection: AsyncConnection, guild_id: int, event: Event) -> None:
    values = _values(event) | {"guild_id": guild_id}
    event.id = (await connection.execute(insert(events).returning(events.c.id), values)).scalar_one()


async def save(connection: AsyncConnection, event: Event) -> None:
    await connection.execute(update(events).where(events.c.id == event.id).values(_values(event)))


async def find(connection: AsyncConnection, guild_id: int, *conditions: ColumnElement[bool]) -> list[Event]:
    """Return the server's events, newest first."""
    query = select(events).where(events.c.guild_id == guild_id, *conditions).order_by(events.c.id.desc())
    return [replace(codec.load(Event, row.state), id=row.id) for row in await connection.execute(query)]


async def current(connection: AsyncConnection, guild_id: int) -> Event | None:
    return next(iter(await find(connection, guild_id, events.c.ended_at.is_(None))), None)


def _values(event: Event) -> dict[str, object]:
    ended_at = event.end.at if event.end else None
    return {
        "name": event.name,
        "started_at": event.start.at,
        "ended_at": ended_at,
        "state": codec.dump(event),
    }
