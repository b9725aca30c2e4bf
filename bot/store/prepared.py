"""Statements that run often. On SQLite they are compiled once, and go straight to the driver.

Through SQLAlchemy each would cross to the driver's thread three times, which costs more than the work does.
"""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import Delete, Insert, Select, Update
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete
_Convert = Callable[[Any], object]
_SQLITE = sqlite.dialect()


async def run(connection: AsyncConnection, statement: Statement, values: Mapping[str, Any]) -> Sequence[Any]:
    """Execute a statement that is built once, and return its rows."""
    if connection.dialect.name != "sqlite":
        result = await connection.execute(statement, values)
        return result.all() if result.returns_rows else []
    compiled = _compiled(statement, tuple(values))
    with _driver_of(connection, compiled.sql) as driver:
        rows = await driver.execute_fetchall(compiled.sql, compiled.bind(values))
    return [[read(value) for read, value in zip(compiled.readers, row, strict=True)] for row in rows]


async def run_many(
    connection: AsyncConnection, statement: Statement, rows: Sequence[Mapping[str, Any]]
) -> None:
    """Like `run`, once for each of some rows that have the same names."""
    if len(rows) == 1:
        await run(connection, statement, rows[0])
    elif rows and connection.dialect.name != "sqlite":
        await connection.execute(statement, rows)
    elif rows:
        compiled = _compiled(statement, tuple(rows[0]))
        with _driver_of(connection, compiled.sql) as driver:
            # A cursor that is left open resets its statement when it is collected, even under its next user.
            await (await driver.executemany(compiled.sql, [*map(compiled.bind, rows)])).close()


@contextmanager
def _driver_of(connection: AsyncConnection, sql: str) -> Iterator[Any]:
    """Give the driver's own connection, and raise its errors as SQLAlchemy would."""
    assert connection.sync_connection
    try:
        yield connection.sync_connection.connection.driver_connection
    except sqlite3.Error as error:
        raise DBAPIError.instance(sql, None, error, sqlite3.Error) from error


@dataclass(frozen=True, slots=True)
class _Compiled:
    sql: str
    #: Each parameter's name, fixed value and writer.
    parameters: list[tuple[str, object, _Convert]]
    #: For each column.
    readers: list[_Convert]

    def bind(self, values: Mapping[str, Any]) -> list[object]:
        return [write(values.get(name, fixed)) for name, fixed, write in self.parameters]


@cache
def _compiled(statement: Statement, names: tuple[str, ...]) -> _Compiled:
    compiled: Any = statement.compile(dialect=_SQLITE, column_keys=names)
    binds = ((name, compiled.binds[name]) for name in compiled.positiontup)
    columns = statement.exported_columns
    return _Compiled(
        str(compiled),
        [(name, it.value, it.type.bind_processor(_SQLITE) or _as_it_is) for name, it in binds],
        [it.type.result_processor(_SQLITE, None) or _as_it_is for it in columns],
    )


def _as_it_is(value: object) -> object:
    return value
