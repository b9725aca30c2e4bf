"""Looks over a whole database, for the host."""

from collections.abc import AsyncIterator

from sqlalchemy import Connection, select, union
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.matches import MatchRow, Stored, by_id
from bot.store.shards import Shards
from bot.store.tables import matches, metadata, servers


async def open_matches(connection: AsyncConnection) -> AsyncIterator[tuple[MatchRow, Stored | None]]:
    """Every server's, each with its latest step unless that is missing."""
    query = select(matches).where(matches.c.open_in.is_not(None)).order_by(matches.c.id)
    for row in (await connection.execute(query)).all():
        yield MatchRow(*row), await by_id(connection, row.guild_id, row.id)


async def stored_servers(connection: AsyncConnection, shards: Shards, only: int | None = None) -> list[int]:
    """These shards' servers of which anything at all is stored."""
    columns = [table.c.guild_id for table in metadata.sorted_tables if "guild_id" in table.c]
    query = union(*(select(id_).where(shards.cover(id_) if only is None else id_ == only) for id_ in columns))
    return [guild_id for guild_id in await connection.scalars(query) if guild_id]


async def settings_holding(connection: AsyncConnection, text: str, only: int | None = None) -> dict[int, str]:
    """The stored settings that have this text in them, by server."""
    query = select(servers).where(servers.c.settings.contains(text, autoescape=True)).order_by("guild_id")
    rows = await connection.execute(query if only is None else query.where(servers.c.guild_id == only))
    return {row.guild_id: row.settings for row in rows}


async def schema_differences(connection: AsyncConnection) -> list[object]:
    """How the tables differ from this release's. Other applications' tables are no difference."""
    # The serving process uses this module too, and Alembic would take 12 MB of it for good.
    from alembic.autogenerate import compare_metadata
    from alembic.runtime.migration import MigrationContext

    def compare(sync: Connection) -> list[object]:
        def ours(name: str | None, kind: str, _parents: object) -> bool:
            return kind != "table" or name in metadata.tables

        return list(compare_metadata(MigrationContext.configure(sync, opts={"include_name": ours}), metadata))

    return await connection.run_sync(compare)
