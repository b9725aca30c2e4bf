import pytest

from tests.loopback.api import MockDiscord
from tests.loopback.process import Process
from tests.loopback.table import GUILDS
from tests.support.templates import migrated


@pytest.fixture
async def discord():
    async with MockDiscord(GUILDS) as mock:
        yield mock


@pytest.fixture
async def bot(discord, tmp_path):
    """The process, not yet started. Its log is shown if the test fails."""
    async with Process(discord, tmp_path) as process:
        migrated(process.settings["DATABASE_URL"])
        yield process
        print(process.log[-6000:])
