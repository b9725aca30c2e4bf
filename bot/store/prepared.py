"""Statements that run on every action. On SQLite they are compiled once, and go straight to the driver.

Through SQLAlchemy each would cross to the driver's thread three times, which costs more than the work does.
"""

import sqlite3
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Delete, Insert, Select, Update
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete
_SQLITE = sqlite.dialect()


async def run(connection: AsyncConnection, statement: Statement, values: Mapping[str, Any]) -> Sequence[Any]:
    """Execute a statement that is a module's constant, and return its rows."""
    if connection.dialect.name != "sqlite":
        result = await connection.execute(statement, values)
        return result.all() if result.returns_rows else []
    sql, parameters, readers = _compiled(statement, tuple(values))
    bound = [write(values.get(name, fixed)) for name, fixed, write in parameters]
    driver: Any = (await connection.get_raw_connection()).driver_connection
    try:
        rows = await driver.execute_fetchall(sql, bound)
    except sqlite3.Error as error:
        raise DBAPIError.instance(sql, None, error, sqlite3.Error) from error
    return [[read(value) for read, value in zip(readers, row, strict=True)] for row in rows]


async def run_many(
    connection: AsyncConnection, statement: Statement, rows: Sequence[Mapping[str, Any]]
) -> None:
    """Like `run`, once for each of some rows that have the same names."""
    if connection.dialect.name != "sqlite":
        await connection.execute(statement, rows) if rows else None
    elif rows:
        sql, parameters, _ = _compiled(statement, tuple(rows[0]))
        bound = [[write(row.get(name, fixed)) for name, fixed, write in parameters] for row in rows]
        driver: Any = (await connection.get_raw_connection()).driver_connection
        try:
            # A cursor that is left open resets its statement when it is collected, even under its next user.
            await (await driver.executemany(sql, bound)).close()
        except sqlite3.Error as error:
            raise DBAPIError.instance(sql, None, error, sqlite3.Error) from error


@cache
def _compiled(statement: Statement, names: tuple[str, ...]) -> tuple[str, list[Any], list[Any]]:
    """Return the SQL, each parameter's name, fixed value and writer, and each column's reader."""
    compiled: Any = statement.compile(dialect=_SQLITE, column_keys=names)
    binds = ((name, compiled.binds[name]) for name in compiled.positiontup)
    columns = statement.exported_columns
    return (
        str(compiled),
        [(name, it.value, it.type.bind_processor(_SQLITE) or _as_it_is) for name, it in binds],
        [it.type.result_processor(_SQLITE, None) or _as_it_is for it in columns],
    )


def _as_it_is(value: object) -> object:
    return value
