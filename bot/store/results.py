"""How finished matches came out."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from sqlalchemy import ColumnElement, bindparam, case, delete, exists, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import loaded
from bot.store.tables import matches, placings, results, steps, tournament_matches

#: The fate of someone who lost a tournament's match without playing in it.
FORFEITED = "forfeited"
#: Release 1.1 stored them as having left. They are the players who have no step of their own.
_NEVER_CAME = (
    (placings.c.fate == "left")
    & ~placings.c.won
    & (placings.c.medal == "")
    & placings.c.user_id.is_not(None)
    & exists().where(tournament_matches.c.match_id == results.c.match_id)
    & ~exists().where(steps.c.match_id == results.c.match_id, steps.c.user_id == placings.c.user_id)
)
_FATE = case((_NEVER_CAME, FORFEITED), else_=placings.c.fate)


@dataclass(slots=True)
class Placing:
    name: str
    #: None for an NPC, and for a player who has been forgotten.
    user_id: int | None
    character_id: int | None
    #: The name that an NPC has on its roster. None for a player.
    npc: str | None
    side: str
    place: int
    won: bool
    fate: str
    medal: str = ""


@dataclass(slots=True)
class Result:
    id: int
    match_id: int
    guild_id: int
    channel_id: int
    game: str
    title: str
    at: float
    rounds: int
    placings: list[Placing] = field(default_factory=list)
    #: Its match's.
    audience: str = ""

    @property
    def winners(self) -> list[str]:
        return [placing.name for placing in self.placings if placing.won]


async def add(connection: AsyncConnection, result: Result) -> None:
    values = {column.name: getattr(result, column.name) for column in results.columns if column.name != "id"}
    result.id = (await connection.execute(insert(results).returning(results.c.id), values)).scalar_one()
    seats = [asdict(it) | {"result_id": result.id, "number": n} for n, it in enumerate(result.placings)]
    if seats:
        await connection.execute(insert(placings), seats)


async def void(connection: AsyncConnection, *match_ids: int) -> None:
    await connection.execute(delete(results).where(results.c.match_id.in_(match_ids)))


async def strip_medals(connection: AsyncConnection, match_id: int) -> None:
    its = select(results.c.id).where(results.c.match_id == match_id).scalar_subquery()
    await connection.execute(update(placings).where(placings.c.result_id == its).values(medal=""))


async def set_medals(connection: AsyncConnection, medals: Collection[tuple[int, int, str]]) -> None:
    """Each is a match, the number of a seat in it, and the medal that the seat now has, or ""."""
    its = select(results.c.id).where(results.c.match_id == bindparam("match")).scalar_subquery()
    changed = update(placings).where(placings.c.result_id == its, placings.c.number == bindparam("seat"))
    if values := [{"match": match_id, "seat": seat, "medal": medal} for match_id, seat, medal in medals]:
        await connection.execute(changed, values)


async def characters_of(connection: AsyncConnection, user_id: int) -> set[int]:
    """Those with which the user has finished a match."""
    theirs = (placings.c.user_id == user_id, placings.c.character_id.is_not(None))
    return set(await connection.scalars(select(placings.c.character_id).where(*theirs).distinct()))


async def matches_of(connection: AsyncConnection, guild_id: int, user_id: int) -> set[int]:
    """Those that the user has finished."""
    query = select(results.c.match_id).join_from(results, placings)
    return set(
        await connection.scalars(query.where(results.c.guild_id == guild_id, placings.c.user_id == user_id))
    )


async def find(
    connection: AsyncConnection,
    guild_id: int,
    *,
    game: str | None = None,
    character_id: int | None = None,
    during: ColumnElement[bool] | None = None,
    with_players: bool = False,
) -> list[Result]:
    """The server's results in the order in which they came, narrowed by whatever is given."""
    wanted: list[ColumnElement[bool]] = [results.c.guild_id == guild_id]
    if game is not None:
        wanted.append(results.c.game == game)
    if during is not None:
        wanted.append(during)
    if character_id is not None:
        theirs = select(placings.c.result_id).where(placings.c.character_id == character_id)
        wanted.append(results.c.id.in_(theirs.correlate(None)))
    if with_players:
        seat = placings.alias()
        wanted.append(exists().where(seat.c.result_id == results.c.id, seat.c.user_id.is_not(None)))
    seats = (_FATE if column is placings.c.fate else column for column in placings.columns)
    query = select(results, *seats, matches.c.audience).join_from(results, placings).join(matches)
    found: dict[int, Result] = {}
    width = len(results.columns)

    def take(row: Any) -> None:
        if row[0] not in found:
            found[row[0]] = replace(Result(*row[:width]), audience=row[-1])
        found[row[0]].placings.append(Placing(*row[width + 2 : -1]))

    await loaded(connection, query.where(*wanted).order_by(results.c.id, placings.c.number), take)
    return list(found.values())
