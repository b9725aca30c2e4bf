"""PostgreSQL's connections go silent, as behind a firewall that has forgotten them."""

import asyncio
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

import pytest
from sqlalchemy import make_url, select

from bot.chat.clock import Clock
from bot.hosting import health
from bot.store.database import DATABASE_FAULTS
from bot.store.shards import Shards
from tests.support.desk import Desk


@asynccontextmanager
async def relay(url):
    """The database's address by way of a local relay, and an event that is set while bytes get through."""
    url, flowing, writers = make_url(url), asyncio.Event(), []

    async def pass_on(reader, writer):
        writers.append(writer)
        with suppress(OSError):
            while data := await reader.read(65536):
                if flowing.is_set():
                    writer.write(data)
        writer.close()

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(url.host, url.port)
        await asyncio.gather(pass_on(reader, far_writer), pass_on(far_reader, writer))

    flowing.set()
    server = await asyncio.start_server(connect, "127.0.0.1", 0)
    yield url.set(port=server.sockets[0].getsockname()[1]).render_as_string(hide_password=False), flowing
    server.close()
    for writer in writers:
        writer.close()


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr("bot.store.database.PATIENCE", 1.0)
    monkeypatch.setattr(health, "_PATIENCE", 0.5)


@pytest.mark.parametrize("in_transaction", [False, True])
async def test_a_call_fails_and_the_next_works_once_the_database_is_back(postgres_url, die, in_transaction):
    async with relay(postgres_url) as (url, flowing), Desk(url, die) as desk:
        await desk.face_off()

        async def write():
            if not in_transaction:
                flowing.clear()
            async with desk.database.write(1) as connection:
                flowing.clear()
                await connection.execute(select(1))

        # Not a measure of speed: without the timeouts, this never ends.
        done, _ = await asyncio.wait([asyncio.create_task(write())], timeout=30)
        assert isinstance(done.pop().exception(), DATABASE_FAULTS)

        flowing.set()
        assert (await desk.loaded()).ask.seat == "Ana"


async def test_health_says_that_the_database_is_failing(postgres_url, die):
    async with relay(postgres_url) as (url, flowing), Desk(url, die) as desk:
        clock = Clock(desk.referee, Shards(), lambda action: None)
        clock.counting = True
        bot = SimpleNamespace(stopping=False, online=True, clock=clock)
        assert await health._status(bot) == "ok"

        flowing.clear()

        assert await health._status(bot) == "the database is failing"
        assert not await clock.check()
