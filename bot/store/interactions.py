"""The interactions that have written something."""

from sqlalchemy import insert, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import prepared
from bot.store.tables import interactions

_ADD = insert(interactions)


class AlreadyHandled(Exception):
    """Discord sent the same interaction twice."""


async def add(connection: AsyncConnection, id_: int, guild_id: int, user_id: int | None, names: str) -> None:
    try:
        await prepared.run(
            connection,
            _ADD,
            {"interaction_id": id_, "guild_id": guild_id, "user_id": user_id, "names": names},
        )
    except IntegrityError as error:
        raise AlreadyHandled from error


async def has(connection: AsyncConnection, id_: int) -> bool:
    return (
        await connection.scalar(select(interactions.c.names).where(interactions.c.interaction_id == id_))
        is not None
    )


async def names_of(connection: AsyncConnection, user_id: int) -> set[str]:
    """Return every name that a user has gone by, on any server."""
    found = await connection.scalars(
        select(interactions.c.names).where(interactions.c.user_id == user_id).distinct()
    )
    return {name for names in found for name in names.splitlines() if name}
