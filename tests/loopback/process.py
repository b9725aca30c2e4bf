"""The real `dicewarden serve`, as a child process that knows no Discord but the mock."""

import asyncio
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


async def until(condition):
    """Wait for a condition, and give its value."""
    give_up = time.monotonic() + _PATIENCE
    while not (value := condition()):
        assert time.monotonic() < give_up, "it never happened"
        await asyncio.sleep(0.01)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Process:
    def __init__(self, discord, folder, program="from bot.cli import main; main()", **settings):
        self.folder, self.database, self._program = folder, folder / "dicewarden.db", program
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
        # Without cached bytecode, every start would compile every library again.
        unwanted = {*map(str.upper, Settings.model_fields), "PYTHONDONTWRITEBYTECODE"}
        environment = {name: value for name, value in os.environ.items() if name.upper() not in unwanted}
        environment |= {
            "PYTHONPATH": str(_ROOT),
            **{name: str(value) for name, value in self.settings.items()},
        }
        self.child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", self._program, "serve"),
            cwd=self.folder,
            env=environment,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._reading = asyncio.create_task(self._read(self.child.stdout))

    async def start(self):
        await self.spawn()
        await self.healthy()

    async def healthy(self):
        async with asyncio.timeout(_PATIENCE):
            while (await self.get("/health"))[0] != 200:
                assert self.child.returncode is None, self.log
                await asyncio.sleep(0.05)

    async def get(self, path):
        address = f"http://127.0.0.1:{self.settings['HEALTH_PORT']}{path}"
        try:
            async with aiohttp.request("GET", address) as response:
                return response.status, await response.text()
        except aiohttp.ClientError:
            return None, ""

    async def kill(self):
        if self.child.returncode is None:
            self.child.kill()
        await self.exit_code()

    async def exit_code(self):
        async with asyncio.timeout(_PATIENCE):
            await self._reading
            return await self.child.wait()

    def sql(self, statement, *parameters):
        with closing(sqlite3.connect(self.database, timeout=30)) as connection, connection:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(statement, parameters)]

    async def caught_up(self):
        await until(lambda: not self.sql("SELECT id FROM matches WHERE posted < last_step"))

    async def _read(self, output):
        while chunk := await output.read(65536):
            self.log += chunk.decode(errors="replace")
