"""The Odds button, in every game."""

import re

import pytest

from rules.game import World
from rules.registry import GAMES
from tests.support.server import said


async def begin(server, game, npc=None):
    """Play up to Ana's first main choice."""
    npc = npc or next(iter(GAMES[game].npcs(World())))
    if game == "faceoff":
        await server.slash(server.ana, "faceoff challenge", npc=npc, first="me")
        return
    await server.slash(server.mod, f"{game} start")
    await server.slash(server.ana, "match join")
    await server.slash(server.mod, "mod add", npc=npc)
    await server.slash(server.mod, "match begin", dice=(20, 1))
    while (await server.waiting())[1] not in ("action", "maneuver", "check"):
        await server.slash(server.mod, "mod skip")


@pytest.mark.parametrize("hidden", [False, True], ids=["open", "hidden"])
@pytest.mark.parametrize("game", GAMES)
async def test_the_chooser_sees_exact_odds_in_private_and_nothing_is_rolled(server, game, hidden):
    await server.slash(server.mod, "setup", hide_npcs=hidden)
    await server.freak_sheet(server.ana)
    await begin(server, game)
    before, rolled = await server.export(), len(server.die.rolled)
    result = await server.click(server.ana, "Odds")
    assert result.ephemeral
    assert re.search(r"\d%", said(result))
    assert (await server.export(), len(server.die.rolled)) == (before, rolled)
    assert "%" not in said(await server.click(server.ben, "Odds"))


async def test_a_strikes_odds_are_those_of_the_table(server):
    # Between equal modifiers, 55 of the 400 pairs of dice differ by 10 or more. Faces 2 to 4 total 7 or less.
    await begin(server, "faceoff", "Lonaghan")
    text = said(await server.click(server.ana, "Odds"))
    assert "Critical Hit 13.75%" in text
    assert "1 foul 15%" in text


@pytest.mark.parametrize(
    ("game", "npcs"),
    [
        ("faceoff", ("Trent", "Pronk")),
        ("duel", ("Squire Tamsin", "Korga")),
        ("freakfest", ("Rowdy Fan", "Masked Slasher")),
    ],
)
async def test_the_odds_are_the_same_whoever_the_hidden_npc_is(server, game, npcs):
    await server.slash(server.mod, "setup", hide_npcs=True)
    await server.freak_sheet(server.ana)
    figures = []
    for npc in npcs:
        await begin(server, game, npc)
        figures.append(re.findall(r"[\d.]+%", said(await server.click(server.ana, "Odds"))))
        await server.slash(server.mod, "mod end")
    assert figures[0] == figures[1] != []
