import re

import pytest

from bot.services.dice import luck
from tests.support.server import Server, said, shown


@pytest.fixture(autouse=True)
def patience(server):
    # The worker gives way to everything else on a busy machine.
    server.env.settle_timeout = 60


async def counted(server, actor, **options):
    """How many rolls /luck reports, by die size."""
    text = said(await server.slash(actor, "luck", **options))
    return {
        int(sides): int(rolls.replace(",", ""))
        for sides, rolls in re.findall(r"d(\d+), ([\d,]+) rolls?", text)
    }


async def test_fair_dice_pass_and_a_loaded_die_is_caught(server):
    await server.ana.slash(server.channel, "roll", dice="600d6")
    server.die.load(*[1, 2, 3, 4, 5, 6, 6, 6] * 75)
    await server.ben.slash(server.channel, "roll", dice="600d6")
    result = await server.slash(server.ana, "luck")
    assert result.ephemeral
    assert "consistent with fair dice" in said(result)
    assert (await shown(result)[0].attachments[0].read()).startswith(b"\x89PNG")
    assert "do not look fair" in said(await server.slash(server.ana, "luck", player=server.ben))
    assert await counted(server, server.mod, everyone=True) == {6: 1200}


async def test_small_samples_are_not_judged(server):
    assert "No dice are on record" in said(await server.slash(server.ana, "luck"))
    await server.ana.slash(server.channel, "roll", dice="9d20")
    assert "too few to judge" in said(await server.slash(server.ana, "luck"))


async def test_a_match_counts_each_players_own_dice_even_when_undone(server):
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben, first="me")
    await server.click(server.ben, "Accept")
    await server.click(server.ana, "Strike")
    await server.click(server.mod, "Undo", await server.slash(server.mod, "mod undo", reason="Misclick"))
    await server.click(server.ana, "Strike")
    assert await counted(server, server.ana) == {20: 2}
    assert await counted(server, server.ben) == {20: 2}
    assert await counted(server, server.mod) == {}


async def test_secret_dice_npcs_dice_and_other_servers_never_count(server):
    await server.ana.slash(server.channel, "roll", dice="3d8", secret=True)
    await server.slash(server.ana, "faceoff challenge", npc="Trent", first="me")
    await server.slash(server.mod, "mod check", seat="Ana", stat="wisdom", blind=True)
    await server.click(server.ana, "Roll")
    await server.click(server.ana, "Strike")
    assert len(server.die.rolled) >= 6
    assert await counted(server, server.mod, everyone=True) == {20: 1}
    assert await counted(server, server.ana) == {20: 1}

    elsewhere = Server(server.env, server.url, server.die, "Elsewhere")
    await server.env.settle()
    assert await counted(elsewhere, elsewhere.mod, everyone=True) == {}


async def test_a_long_record_is_read_from_the_newest_and_says_so(server, monkeypatch):
    monkeypatch.setattr(luck, "MOST_DICE", 2)
    monkeypatch.setattr("bot.services.dice.luck._ROLLS_PER_PAGE", 1)
    for dice in ("d4", "d6", "d8"):
        await server.ana.slash(server.channel, "roll", dice=dice)
    assert await counted(server, server.ana) == {6: 1, 8: 1}
    assert "Only about the latest" in said(await server.slash(server.ana, "luck"))
