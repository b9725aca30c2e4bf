"""The real `dicewarden serve`, as a child process that knows no Discord but the mock."""

import asyncio
import multiprocessing
import os
import socket
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import aiohttp

from bot.settings import Settings
from tests.loopback.api import TOKEN

_ROOT = Path(__file__).parents[2]
_PATIENCE = 90
SERVE = "from bot.cli import main; main()"
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "bot.cli", "bot.hosting.process", "bot.hosting.health"])


async def until(condition):
    """Wait for a condition, and give its value."""
    give_up = time.monotonic() + _PATIENCE
    while True:
        asked = time.monotonic()
        if value := condition():
            return value
        assert asked < give_up, "it never happened"
        # One that opens the database would otherwise take a core from the process that it waits for.
        await asyncio.sleep(0.01 + 10 * (time.monotonic() - asked))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _serve(folder, environment, output, program):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment, PYTHONPATH=str(_ROOT))
    with output:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(output.fileno(), stream.fileno())
    if program:
        os.execv(sys.executable, [sys.executable, "-c", program, "serve"])
    sys.argv = ["dicewarden", "serve"]
    exec(SERVE)


class Process:
    def __init__(self, discord, folder, program=None, **settings):
        """Given a `program`, it is a new interpreter. Otherwise it is forked, with its imports done."""
        self.folder, self.database, self.program = folder, folder / "dicewarden.db", program
        self.settings = {
            "DISCORD_TOKEN": TOKEN,
            "DISCORD_API_URL": discord.api_url,
            "DISCORD_GATEWAY_URL": discord.gateway_url,
            "DATABASE_URL": f"sqlite:///{self.database}",
            "COMMANDS_PER_MINUTE": 0,
            "HEALTH_PORT": free_port(),
            **settings,
        }
        self.child, self.log = None, ""

    async def __aenter__(self):
        return self

    async def __aexit__(self, failure, *_):
        if self.child:
            await self.kill()
        if failure:
            print(self.log[-6000:])

    async def spawn(self):
        unwanted = set(map(str.upper, Settings.model_fields))
        environment = {name: value for name, value in os.environ.items() if name.upper() not in unwanted}
        environment |= {name: str(value) for name, value in self.settings.items()}
        output, end = _FORKS.Pipe(duplex=False)
        self.child = _FORKS.Process(target=_serve, args=(self.folder, environment, end, self.program))
        with end:
            self.child.start()
        self._reading = asyncio.create_task(self._read(output))

    async def start(self):
        await self.spawn()
        await self.healthy()

    async def healthy(self):
        async with asyncio.timeout(_PATIENCE):
            while (await self.get("/health"))[0] != 200:
                assert self.child.is_alive(), self.log
                await asyncio.sleep(0.05)

    async def get(self, path):
        address = f"http://127.0.0.1:{self.settings['HEALTH_PORT']}{path}"
        try:
            async with aiohttp.request("GET", address) as response:
                return response.status, await response.text()
        except aiohttp.ClientError:
            return None, ""

    async def kill(self):
        self.child.kill()
        await self.exit_code()

    async def exit_code(self):
        await until(lambda: self._reading.done() and not self.child.is_alive())
        return self.child.exitcode

    def sql(self, statement, *parameters):
        with closing(sqlite3.connect(self.database, timeout=30)) as connection, connection:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(statement, parameters)]

    async def caught_up(self):
        await until(lambda: not self.sql("SELECT id FROM matches WHERE posted < last_step"))

    async def _read(self, output):
        reader = asyncio.StreamReader()
        protocol = asyncio.StreamReaderProtocol(reader)
        await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, output)
        while chunk := await reader.read(65536):
            self.log += chunk.decode(errors="replace")
