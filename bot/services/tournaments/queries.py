"""Tournaments and their matches, as they are stored."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, bindparam, insert, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.services.tournaments.state import Fixture, Tournament
from bot.store.database import upsert
from bot.store.shards import Shards
from bot.store.tables import matches, tournament_matches, tournaments
from rules import codec

_each = tournament_matches.c
_UPDATE_FIXTURE = update(tournament_matches).where(
    _each.tournament_id == bindparam("of"), _each.pairing == bindparam("key")
)


@dataclass(slots=True)
class TournamentRow:
    id: int
    guild_id: int
    channel_id: int
    open_in: int | None
    at: float
    state: str
    audience: str = ""

    def load(self) -> Tournament:
        return codec.load(Tournament, self.state)


@dataclass(slots=True)
class FixtureRow:
    tournament_id: int
    #: A pairing's `next_key`.
    key: str
    thread_id: int | None
    match_id: int | None
    fixture: Fixture
    #: The channel of its match, while that is being played.
    open_in: int | None = None
    #: Why that channel cannot be written to.
    fault: str | None = None


async def add(connection: AsyncConnection, row: TournamentRow) -> None:
    values = {name: getattr(row, name) for name in TournamentRow.__slots__ if name != "id"}
    row.id = (await connection.execute(insert(tournaments).returning(tournaments.c.id), values)).scalar_one()


async def save(connection: AsyncConnection, row: TournamentRow, tournament: Tournament) -> None:
    row.state = codec.dump(tournament)
    changed = update(tournaments).where(tournaments.c.id == row.id)
    await connection.execute(changed.values(open_in=row.open_in, state=row.state))


async def by_id(connection: AsyncConnection, guild_id: int, tournament_id: int) -> TournamentRow | None:
    rows = await _rows(connection, tournaments.c.guild_id == guild_id, tournaments.c.id == tournament_id)
    return rows[0] if rows else None


async def in_channel(connection: AsyncConnection, guild_id: int, channel_id: int) -> TournamentRow | None:
    """The one that the channel has, or is a thread of: the open one, else the latest."""
    hosts = select(_each.tournament_id).where(_each.thread_id == channel_id)
    here = or_(tournaments.c.channel_id == channel_id, tournaments.c.id.in_(hosts))
    query = select(tournaments).where(tournaments.c.guild_id == guild_id, here)
    order = (tournaments.c.open_in.is_(None), tournaments.c.id.desc())
    found = (await connection.execute(query.order_by(*order).limit(1))).first()
    return TournamentRow(*found) if found else None


async def on_server(connection: AsyncConnection, guild_id: int, *, is_open: bool) -> list[TournamentRow]:
    wanted = tournaments.c.open_in.is_not(None) == is_open
    return await _rows(connection, tournaments.c.guild_id == guild_id, wanted)


async def all_open(connection: AsyncConnection, shards: Shards) -> list[tuple[int, int]]:
    """Server and tournament."""
    each = tournaments.c
    query = select(each.guild_id, each.id).where(shards.cover(each.guild_id), each.open_in.is_not(None))
    return [(guild_id, id_) for guild_id, id_ in await connection.execute(query)]


async def _rows(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> list[TournamentRow]:
    query = select(tournaments).where(*conditions).order_by(tournaments.c.id)
    return [TournamentRow(*row) for row in await connection.execute(query)]


async def fixtures(
    connection: AsyncConnection, tournament_id: int, keys: Sequence[str] | None = None
) -> list[FixtureRow]:
    its = _each.tournament_id == tournament_id
    return await _fixtures(connection, its if keys is None else its & _each.pairing.in_(keys))


async def fixture_of(connection: AsyncConnection, match_id: int) -> FixtureRow | None:
    return next(iter(await _fixtures(connection, _each.match_id == match_id)), None)


async def _fixtures(connection: AsyncConnection, condition: ColumnElement[bool]) -> list[FixtureRow]:
    of_match = (matches.c.open_in, matches.c.fault)
    query = select(tournament_matches, *of_match).outerjoin_from(tournament_matches, matches).where(condition)
    rows = (await connection.execute(query)).all()
    # A round robin has up to 2,016, which load far faster as one list.
    loaded = codec.load_list(Fixture, f"[{','.join(row[4] for row in rows)}]")
    return [
        FixtureRow(id_, key, thread_id, match_id, fixture, open_in, fault)
        for (id_, key, thread_id, match_id, _, open_in, fault), fixture in zip(rows, loaded, strict=True)
    ]


async def save_fixture(connection: AsyncConnection, row: FixtureRow) -> None:
    values = {"tournament_id": row.tournament_id, "pairing": row.key, "state": codec.dump(row.fixture)}
    values |= {"thread_id": row.thread_id, "match_id": row.match_id}
    await upsert(connection, tournament_matches, values)


async def save_states(connection: AsyncConnection, rows: Sequence[FixtureRow]) -> None:
    values = [{"of": it.tournament_id, "key": it.key, "state": codec.dump(it.fixture)} for it in rows]
    if values:
        await connection.execute(_UPDATE_FIXTURE, values)


async def set_aside(connection: AsyncConnection, *rows: FixtureRow) -> None:
    """Free their pairings for other matches. Their threads still belong to the tournament."""
    if values := [{"of": row.tournament_id, "key": row.key, "off": f"off {row.match_id}"} for row in rows]:
        await connection.execute(_UPDATE_FIXTURE.values(pairing=bindparam("off")), values)
