import logging
import os
import shutil

import pytest

from bot.client import create_bot
from tests.support import postgres
from tests.support.dice import seeded_die
from tests.support.economies import economies, without_threads, worker_lab  # noqa: F401
from tests.support.server import Server
from tests.support.templates import migrated

_MEMORY = "/dev/shm"


def pytest_configure(config):
    # Each simulated server makes and deletes several files, which costs less in memory.
    if os.access(_MEMORY, os.W_OK) and shutil.disk_usage(_MEMORY).free > 2**31:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", _MEMORY)
    config.addinivalue_line("markers", "logs_errors: the test provokes a fault that is logged as an error")
    config.addinivalue_line("markers", "slow: left out of the quick run, `scripts/test -m 'not slow'`")


def pytest_xdist_auto_num_workers():
    """One more than the cores, as many tests wait for a process or a socket."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_modifyitems(items):
    """Slow is whatever uses a file, a database or a simulated server, and the random play of `contract`."""
    for item in items:
        if {"database_url", "sqlite_url", "tmp_path"} & set(
            item.fixturenames
        ) or "contract" in item.path.parts:
            item.add_marker("slow")


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite+aiosqlite:///{tmp_path / 'dicewarden.db'}"


@pytest.fixture
def postgres_url():
    if not postgres.SERVER:
        pytest.skip("needs PostgreSQL: run .ci/postgres, or set TEST_POSTGRES_URL")
    with postgres.fresh_database() as url:
        yield url


@pytest.fixture
def database_url(request):
    """An empty database: on PostgreSQL if TEST_POSTGRES_URL is set, else an SQLite file."""
    return request.getfixturevalue("postgres_url" if postgres.SERVER else "sqlite_url")


@pytest.fixture
def die():
    return seeded_die(1)


@pytest.fixture
def simcord_bot(database_url, die, without_threads):  # noqa: F811
    # The simulated clock stands still, so every test would look like a flood.
    return create_bot(migrated(database_url), die=die, commands_per_minute=0)


@pytest.fixture
async def server(simcord_env, database_url, die, caplog, request):
    """The bot in a simulated server. Any error that it logs fails the test."""
    simcord_env.settle_timeout = 9
    server = Server(simcord_env, database_url, die)
    await simcord_env.settle()
    yield server
    await simcord_env.bot.close()
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert bool(errors) == bool(request.node.get_closest_marker("logs_errors")), errors
