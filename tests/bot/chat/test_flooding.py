import pytest

from bot.client import create_bot
from tests.support.scenes import face_off
from tests.support.server import said


@pytest.fixture
def simcord_bot(database_url, die):
    return create_bot(database_url, die=die, commands_per_minute=6)


async def test_a_flood_is_slowed_until_its_time_has_passed_and_nobody_else_is(server):
    for _ in range(6):
        assert "Slow down" not in said(await server.slash(server.ana, "help"))
    assert "Try again in 10 seconds" in await server.refused(server.ana, "help")
    assert "Slow down" not in said(await server.slash(server.ben, "help"))

    await server.env.advance_time(10)
    assert "Slow down" not in said(await server.slash(server.ana, "help"))


async def test_quick_play_is_no_flood(server):
    await face_off(server)
    for player in (server.ana, server.ben) * 8:
        assert "Slow down" not in said(await server.slash(player, "match status"))
        await server.click(player, "Strike", dice=[10, 10])

    looks = [said(await server.slash(server.ana, "match status")) for _ in range(8)]
    assert "Slow down" in looks[-1]
