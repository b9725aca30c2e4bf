"""What every test would otherwise pay for again."""

import asyncio
import gc
import os
import pickle
from functools import partial
from types import SimpleNamespace
from weakref import WeakKeyDictionary

import pytest
import simcord
from discord import app_commands

from bot.lab import charts
from bot.lab.lab import Lab
from bot.store import database, direct

_settle, _track = simcord.Env._settle_internal, simcord._runtime._track_callback
_is_parked, _asleep = simcord.env._is_parked, WeakKeyDictionary()


async def _until_idle(patience):
    """Wait until the loop has nothing to run. Meanwhile it asks the system for no events."""
    loop = asyncio.get_running_loop()
    if "select" in vars(loop._selector):
        return
    idle = loop.create_future()

    def select(timeout):
        if not loop._ready:
            idle.set_result(None)
        return []

    loop._selector.select = select
    try:
        async with asyncio.timeout(patience):
            await idle
    finally:
        del loop._selector.select


def _waits_of(env):
    tasks = [task._fut_waiter for task in env._work.tasks if not task.done()]
    timers = simcord._settlement._active_callbacks(env._settlement_state())
    return tasks, [*timers], [*env._work.executors], env._real_advance_task, env._virtual_time


async def _settle_once_idle(env, **options):
    """After an act simcord would examine every task each time that one ends, or else after 50 ms.

    Here it looks once they are all asleep, and only if something waits that did not the last time.
    """
    await _until_idle(options.get("timeout") or env.settle_timeout)
    if not options.get("dispatch") or _waits_of(env) != getattr(env, "settled_waits", None):
        await _settle(env, **options | {"idle": 0.005})
        env.settled_waits = _waits_of(env)


def _track_timers(work, original, callback, args, *, when, context, **rest):
    """It would also keep a record of each callback that is ready, though none outlasts `_until_idle`."""
    if when is None:
        return original(callback, *args, context=context)
    return _track(work, original, callback, args, when=when, context=context, **rest)


def _is_still_parked(state, task, deadline):
    """And it would work out again why a task sleeps that has not woken since."""
    wait = task._fut_waiter, state.virtual_time
    if _asleep.get(task) != wait and _is_parked(state, task, deadline):
        _asleep[task] = wait
    return _asleep.get(task) == wait


simcord.Env._settle_internal, simcord._runtime._track_callback = _settle_once_idle, _track_timers
simcord.env._is_parked = _is_still_parked


def _copied(payload):
    return pickle.loads(pickle.dumps(payload))


# It copies each payload several times over, which pickle does eight times as fast as `deepcopy`.
simcord.components.deepcopy = simcord.results.deepcopy = simcord.backend.serializers.deepcopy = _copied
simcord.gateway.copy = simcord.http.router.copy = SimpleNamespace(deepcopy=_copied)


_to_dict, _described = app_commands.Command.to_dict, {}


def _described_once(command, tree):
    key = command.callback, command.qualified_name
    return _described.get(key) or _described.setdefault(key, _to_dict(command, tree))


app_commands.Command.to_dict = _described_once
# Of Discord's answer to a sync the bot reads only the ids.
app_commands.models.app_command_option_factory = lambda parent, data, *, state=None: None


class _CompiledOnce(dict):
    """SQLAlchemy's cache of statements, keyed by the kind of database and not by one engine's dialect."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


_STATEMENTS = {"compiled_cache": _CompiledOnce()}


async def _on_the_loop(function, *args, **options):
    if asyncio.get_running_loop()._ready and function.__name__ not in ("cursor", "fetchall", "close"):
        await asyncio.sleep(0)
    return function(*args, **options)


@pytest.fixture
def without_threads(monkeypatch):
    """Run SQLite on the event loop. Each statement still lets other tasks run first.

    aiosqlite crosses to its thread and back four times for one.
    The tests of the store, of races and of the real process keep their threads.
    """
    prepare = database._prepare_sqlite

    def prepare_for_the_loop(connection, record):
        prepare(connection, record)
        connection.driver_connection._execute = _on_the_loop

    monkeypatch.setattr(database, "_prepare_sqlite", prepare_for_the_loop)


@pytest.fixture(scope="session")
def worker_lab():
    # By now every module and test is loaded, and each full collection would walk them all.
    gc.freeze()
    gc.set_threshold(50_000)
    lab = Lab()
    if "PYTEST_XDIST_WORKER" in os.environ:
        # It gives way to other processes, so among busy ones its first chart could outlast a test's patience.
        asyncio.run(lab.run(charts.prepare))
    yield lab
    asyncio.run(lab.close())


@pytest.fixture(autouse=True)
def economies(worker_lab, monkeypatch):
    """One worker process and one cache of statements for all bots, and no waiting for the disk."""

    class Borrowing(Lab):
        def _exchange(self, job):
            return worker_lab._queue.submit(worker_lab._exchange, job).result()

    monkeypatch.setattr("bot.cogs.base.Lab", Borrowing)
    for module in (database, direct):
        engine = partial(module.create_async_engine, execution_options=_STATEMENTS)
        monkeypatch.setattr(module, "create_async_engine", engine)
    monkeypatch.setattr(database, "PRAGMAS", (*database.PRAGMAS, "synchronous=OFF"))
