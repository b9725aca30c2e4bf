"""Throwaway databases on the PostgreSQL server that TEST_POSTGRES_URL names."""

import asyncio
import os
import uuid
from contextlib import contextmanager

import asyncpg
from sqlalchemy import make_url

SERVER = os.environ.get("TEST_POSTGRES_URL")


@contextmanager
def fresh_database():
    name = f"dicewarden_test_{uuid.uuid4().hex}"
    _execute(f"CREATE DATABASE {name}")
    try:
        yield make_url(SERVER).set(database=name).render_as_string(hide_password=False)
    finally:
        _execute(f"DROP DATABASE {name} WITH (FORCE)")


def _execute(statement):
    async def run():
        connection = await asyncpg.connect(SERVER.replace("+asyncpg", ""))
        try:
            await connection.execute(statement)
        finally:
            await connection.close()

    # A loop of its own, which leaves the test's in place.
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(run())
