"""Matches and their steps."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, bindparam, func, insert, literal, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import prepared
from bot.store.database import each, loaded
from bot.store.shards import Shards, among
from bot.store.tables import matches, servers, steps


@dataclass(slots=True)
class MatchRow:
    id: int
    guild_id: int
    channel_id: int
    open_in: int | None
    game: str
    last_step: int
    updated_at: float
    awaited_user: int | None = None
    awaits_moderator: bool = False
    deadline: float | None = None
    due: float | None = None
    posted: int = 0
    prompt_id: int | None = None
    prompt_text: str | None = None
    fault: str | None = None
    arrival: int = 0
    title: str = ""
    called_users: str = ""
    asked_at: float | None = None
    audience: str = ""


@dataclass(slots=True)
class StepRow:
    match_id: int
    number: int
    interaction_id: int | None
    user_id: int | None
    at: float
    announced: bool
    voids: int | None
    dice: str
    entries: str
    #: Left empty where only the log is read.
    snapshot: str = ""
    voids_to: int | None = None
    audience: str | None = None

    @property
    def voided(self) -> range:
        return range(self.voids, (self.voids_to or self.voids) + 1) if self.voids else range(0)


@dataclass(slots=True)
class Stored:
    """A match as it stands, with its server's settings: all that an action needs, from one query."""

    row: MatchRow
    snapshot: str
    settings: str | None


# These run on every action, so they are built once.
_STANDING = (
    select(matches, steps.c.snapshot, servers.c.settings)
    .join_from(matches, steps, (steps.c.match_id == matches.c.id) & (steps.c.number == matches.c.last_step))
    .outerjoin(servers, servers.c.guild_id == matches.c.guild_id)
    .where(matches.c.guild_id == bindparam("guild"))
)
_BY_ID = _STANDING.where(matches.c.id == bindparam("key"))
_LATEST_ID = (
    select(matches.c.id)
    .where(matches.c.channel_id == bindparam("key"))
    # Matches stored before arrivals were counted all have 0.
    .order_by(matches.c.arrival.desc(), matches.c.updated_at.desc(), matches.c.id.desc())
)
_OPEN = _STANDING.where(matches.c.open_in == bindparam("key"))
_LATEST = _STANDING.where(matches.c.id == _LATEST_ID.limit(1).correlate(None).scalar_subquery())
_APPEND = insert(steps)
_UPDATE = update(matches).where(matches.c.id == bindparam("match"))
_UNPOSTED = (
    select(matches, servers.c.settings, steps)
    .join_from(matches, steps, (steps.c.match_id == matches.c.id) & (steps.c.number > matches.c.posted))
    .outerjoin(servers, servers.c.guild_id == matches.c.guild_id)
    .where(matches.c.id == bindparam("key"), matches.c.guild_id == bindparam("guild"))
    .order_by(steps.c.number)
)
_LOG = select(*(literal("") if column.name == "snapshot" else column for column in steps.columns))
_UNLESS_MOVED = _UPDATE.where(matches.c.channel_id == bindparam("channel"))
_WIDTH = len(matches.columns)


async def by_id(connection: AsyncConnection, guild_id: int, match_id: int) -> Stored | None:
    return await _standing(connection, _BY_ID, guild_id, match_id)


async def open_in(connection: AsyncConnection, guild_id: int, channel_id: int) -> Stored | None:
    return await _standing(connection, _OPEN, guild_id, channel_id)


async def in_channel(connection: AsyncConnection, guild_id: int, channel_id: int) -> Stored | None:
    """The channel's open match, else its latest."""
    found = await open_in(connection, guild_id, channel_id)
    return found or await _standing(connection, _LATEST, guild_id, channel_id)


async def by_ids(connection: AsyncConnection, guild_id: int, match_ids: Collection[int]) -> list[Stored]:
    if not match_ids:
        return []
    rows = await connection.execute(_STANDING.where(matches.c.id.in_(match_ids)), {"guild": guild_id})
    return await each(lambda row: Stored(MatchRow(*row[:_WIDTH]), *row[_WIDTH:]), rows.all())


async def _standing(connection: AsyncConnection, query: Any, guild_id: int, key: int) -> Stored | None:
    rows = await prepared.run(connection, query, {"guild": guild_id, "key": key})
    return Stored(MatchRow(*rows[0][:_WIDTH]), *rows[0][_WIDTH:]) if rows else None


async def create(
    connection: AsyncConnection, guild_id: int, channel_id: int, game: str, now: float, *, aside: bool = False
) -> MatchRow:
    """A match that is played `aside` does not take the channel, or become its latest."""
    row = MatchRow(0, guild_id, channel_id, None if aside else channel_id, game, last_step=0, updated_at=now)
    row.arrival = -1 if aside else await next_arrival(connection, channel_id)
    values = {column.name: getattr(row, column.name) for column in matches.columns if column.name != "id"}
    row.id = (await connection.execute(insert(matches).values(values).returning(matches.c.id))).scalar_one()
    return row


async def next_arrival(connection: AsyncConnection, channel_id: int) -> int:
    latest = select(func.max(matches.c.arrival)).where(matches.c.channel_id == channel_id)
    return (await connection.scalar(latest) or 0) + 1


async def append(connection: AsyncConnection, step: StepRow) -> None:
    await prepared.run(connection, _APPEND, {name: getattr(step, name) for name in StepRow.__slots__})


async def change(connection: AsyncConnection, match_id: int, **values: object) -> None:
    await prepared.run(connection, _UPDATE, {"match": match_id, **values})


async def fix_audience(connection: AsyncConnection, row: MatchRow) -> None:
    """Have a match's steps so far keep the audience that it has now."""
    so_far = update(steps).where(steps.c.match_id == row.id, steps.c.audience.is_(None))
    await connection.execute(so_far.values(audience=row.audience))


async def mark_posted(connection: AsyncConnection, rows: Sequence[MatchRow]) -> None:
    """Note what each match's channel has been told, unless the match has moved to another meanwhile."""
    told = ("posted", "prompt_id", "prompt_text")
    values = [{"match": it.id, "channel": it.channel_id} | {n: getattr(it, n) for n in told} for it in rows]
    await prepared.run_many(connection, _UNLESS_MOVED, values)


async def note_fault(connection: AsyncConnection, row: MatchRow, fault: str) -> bool:
    """Note why a match's channel takes no post, and stop its clock. Return False if it has moved since."""
    values = {"match": row.id, "channel": row.channel_id, "fault": fault, "deadline": None, "due": None}
    return bool((await connection.execute(_UNLESS_MOVED, values)).rowcount)


async def save(connection: AsyncConnection, row: MatchRow, stored: MatchRow) -> None:
    """Write only what differs from the stored row, since naming a column rewrites its indexes."""
    differing = (name for name in MatchRow.__slots__ if getattr(row, name) != getattr(stored, name))
    await change(connection, row.id, **{name: getattr(row, name) for name in differing})


async def step(connection: AsyncConnection, match_id: int, number: int) -> StepRow:
    query = select(steps).where(steps.c.match_id == match_id, steps.c.number == number)
    return StepRow(*(await connection.execute(query)).one())


async def log(
    connection: AsyncConnection, match_id: int, first: int = 1, last: int = 2**31 - 1
) -> list[StepRow]:
    """Return steps in order, without their snapshots."""
    query = _LOG.where(steps.c.match_id == match_id, steps.c.number.between(first, last))
    return await loaded(connection, query.order_by(steps.c.number), lambda row: StepRow(*row))


async def log_from(
    connection: AsyncConnection, match_id: int, start: int, most: int, *, backwards: bool
) -> list[StepRow]:
    """A few steps that said something, from the one numbered `start` on or back, without their snapshots."""
    number = steps.c.number
    query = _LOG.where(
        steps.c.match_id == match_id,
        number <= start if backwards else number >= start,
        steps.c.entries != "[]",
    )
    rows = await connection.execute(query.order_by(number.desc() if backwards else number).limit(most))
    return [StepRow(*row) for row in rows]


async def voided(connection: AsyncConnection, match_id: int, first: int, last: int) -> set[int]:
    """The steps from `first` to `last` that have been undone."""
    # SQLite uses the index of undos only if the query repeats its condition.
    start, end = steps.c.voids, func.coalesce(steps.c.voids_to, steps.c.voids)
    undos = select(start, end).where(steps.c.match_id == match_id, start.is_not(None))
    spans = await connection.execute(undos.where(start <= last, end >= first))
    return {number for low, high in spans for number in range(max(low, first), min(high, last) + 1)}


async def unposted(connection: AsyncConnection, guild_id: int, match_id: int) -> list[tuple[Stored, StepRow]]:
    """The steps that the channel has yet to hear of, each with the match as it left it."""
    rows = await connection.execute(_UNPOSTED, {"guild": guild_id, "key": match_id})
    return [
        (Stored(MatchRow(*row[:_WIDTH]), row.snapshot, row.settings), StepRow(*row[_WIDTH + 1 :]))
        for row in rows
    ]


async def open_on_server(connection: AsyncConnection, guild_id: int) -> list[MatchRow]:
    return await _rows(connection, matches.c.guild_id == guild_id, matches.c.open_in.is_not(None))


async def latest_on_server(
    connection: AsyncConnection, guild_id: int, most: int, *, finished: bool
) -> list[MatchRow]:
    """Newest first: the finished ones, or all."""
    query = select(matches).where(matches.c.guild_id == guild_id).order_by(matches.c.id.desc()).limit(most)
    rows = await connection.execute(query.where(matches.c.open_in.is_(None)) if finished else query)
    return [MatchRow(*row) for row in rows]


async def count_open(connection: AsyncConnection, guild_id: int) -> int:
    query = select(func.count()).where(matches.c.guild_id == guild_id, matches.c.open_in.is_not(None))
    return (await connection.execute(query)).scalar_one()


async def awaiting(
    connection: AsyncConnection, guild_id: int, user_id: int, moderator: bool
) -> list[MatchRow]:
    called = matches.c.called_users.contains(f",{user_id},")
    mine = or_(
        matches.c.awaited_user == user_id, called, *([matches.c.awaits_moderator] if moderator else [])
    )
    return await _rows(connection, matches.c.guild_id == guild_id, matches.c.open_in.is_not(None), mine)


async def open_naming(connection: AsyncConnection, guild_id: int, user_id: int) -> list[int]:
    """Return the ids of the open matches that have a user's id anywhere in them."""
    naming = matches.c.open_in.is_not(None), steps.c.snapshot.contains(str(user_id))
    query = _STANDING.with_only_columns(matches.c.id).where(*naming).order_by(matches.c.id)
    return list(await connection.scalars(query, {"guild": guild_id}))


async def needing_moderators(connection: AsyncConnection, guild_id: int) -> list[MatchRow]:
    needy = matches.c.awaits_moderator | matches.c.fault.is_not(None)
    return await _rows(connection, matches.c.guild_id == guild_id, matches.c.open_in.is_not(None), needy)


async def behind(connection: AsyncConnection, servers: Shards | int) -> list[MatchRow]:
    """Return the matches with steps that were stored and never told."""
    return await _rows(connection, among(servers, matches.c.guild_id), matches.c.posted < matches.c.last_step)


async def _rows(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> list[MatchRow]:
    rows: Sequence[Any] = (await connection.execute(select(matches).where(*conditions).order_by("id"))).all()
    return [MatchRow(*row) for row in rows]


async def reword(connection: AsyncConnection, match_id: int, number: int, entries: str) -> None:
    """Replace a step's entries, as when a post in it is struck."""
    which = steps.c.match_id == match_id, steps.c.number == number
    await connection.execute(update(steps).where(*which).values(entries=entries))
