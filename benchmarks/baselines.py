"""The least that an action could cost: one read, one insert and one update in a durable transaction."""

import sqlite3
from pathlib import Path

from sqlalchemy import Column, Integer, MetaData, Table, Text, bindparam, insert, select, update

from bot.store.database import Database

_metadata = MetaData()
_games = Table("games", _metadata, Column("id", Integer, primary_key=True), Column("state", Text))
_moves = Table("moves", _metadata, Column("id", Integer, primary_key=True), Column("state", Text))
_READ = select(_games.c.state).where(_games.c.id == bindparam("game"))
_INSERT = insert(_moves)
_UPDATE = update(_games).where(_games.c.id == bindparam("game"))
_GAMES = 50


class BareSqlAlchemy:
    """On the bot's own engine settings, with its statements built beforehand."""

    def __init__(self, file: Path) -> None:
        self.database = Database(f"sqlite:///{file}")

    async def prepare(self) -> None:
        async with self.database.write() as connection:
            await connection.run_sync(_metadata.create_all)
            await connection.execute(insert(_games), [{"id": game, "state": "0"} for game in range(_GAMES)])

    async def act(self, game: int = 0) -> None:
        async with self.database.write() as connection:
            state = str(int((await connection.execute(_READ, {"game": game})).scalar_one()) + 1)
            await connection.execute(_INSERT, {"state": state})
            await connection.execute(_UPDATE, {"game": game, "state": state})


class RawSqlite:
    def __init__(self, file: Path) -> None:
        self.connection = sqlite3.connect(file, isolation_level=None)
        self.connection.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
            "CREATE TABLE games (id INTEGER PRIMARY KEY, state TEXT);"
            "CREATE TABLE moves (id INTEGER PRIMARY KEY, state TEXT);"
        )
        self.connection.executemany("INSERT INTO games VALUES (?, '0')", [(game,) for game in range(_GAMES)])

    async def act(self, game: int = 0) -> None:
        run = self.connection.execute
        run("BEGIN IMMEDIATE")
        state = str(int(run("SELECT state FROM games WHERE id = ?", (game,)).fetchone()[0]) + 1)
        run("INSERT INTO moves (state) VALUES (?)", (state,))
        run("UPDATE games SET state = ? WHERE id = ?", (state, game))
        run("COMMIT")
