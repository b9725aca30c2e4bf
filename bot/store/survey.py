"""Looks over a whole database, for the host."""

from collections.abc import AsyncIterator

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import Connection, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.matches import MatchRow, Stored, by_id
from bot.store.tables import matches, metadata


async def open_matches(connection: AsyncConnection) -> AsyncIterator[tuple[MatchRow, Stored | None]]:
    """Every server's, each with its latest step unless that is missing."""
    query = select(matches).where(matches.c.open_in.is_not(None)).order_by(matches.c.id)
    for row in (await connection.execute(query)).all():
        yield MatchRow(*row), await by_id(connection, row.guild_id, row.id)


async def schema_differences(connection: AsyncConnection) -> list[object]:
    """How the tables differ from this release's. Other applications' tables are no difference."""

    def compare(sync: Connection) -> list[object]:
        def ours(name: str | None, kind: str, _parents: object) -> bool:
            return kind != "table" or name in metadata.tables

        return list(compare_metadata(MigrationContext.configure(sync, opts={"include_name": ours}), metadata))

    return await connection.run_sync(compare)
