"""/odds, /faceoff odds and /mod simulate."""

import re

import discord
import pytest
from pytest import approx

from bot.cogs import simulations
from bot.demo.reading import parts
from tests.support.server import said, shown


@pytest.fixture(autouse=True)
def short_simulations(monkeypatch, server):
    # The worker gives way to everything else on a busy machine.
    server.env.settle_timeout = 60
    monkeypatch.setattr(simulations, "QUICK", 0.3)
    monkeypatch.setattr(simulations, "PRECISE", 0.3)
    monkeypatch.setattr(simulations, "PRECISE", 0.3)


async def alt_text(result):
    """The description of the one chart, which must be attached."""
    (message,) = shown(result)
    (gallery,) = parts(message, discord.MediaGalleryComponent)
    assert (await message.attachments[0].read()).startswith(b"\x89PNG")
    return gallery.items[0].description


def chance(text, label):
    """A percentage and its margin, in points."""
    return tuple(map(float, re.search(rf"{label}: ([\d.]+)% ± ([\d.]+)", text).groups()))


async def test_dice_odds_are_exact_private_and_charted(server):
    result = await server.ana.slash(server.channel, "odds", dice="2d20kh1", target=10)
    assert result.ephemeral
    assert "10 or more: 79.75%" in said(result)
    assert "Exact" in said(result)
    assert "79.75%" in await alt_text(result)

    await server.dnd_sheet(server.ana, dexterity=18)
    result = await server.ana.slash(server.channel, "odds", dice="1d20+dex", share=True)
    assert not result.ephemeral
    assert "Mean 14.5 · from 5 to 24" in said(result)
    assert server.die.rolled == []


async def test_simulated_dice_odds_say_so_and_hold_their_margin(server):
    text = said(await server.ana.slash(server.channel, "odds", dice="1d1000000", target=500_001))
    value, margin = chance(text, "500001 or more")
    assert "Simulated from" in text
    assert value == approx(50, abs=margin)


async def test_bad_questions_are_refused(server):
    assert "too many dice" in said(await server.ana.slash(server.channel, "odds", dice="5000d6"))
    assert "no Face Off NPC" in await server.refused(server.ana, "faceoff odds", npc="Nobody")
    assert "not both" in await server.refused(server.ana, "faceoff odds", npc="Pronk", opponent=server.ben)


async def test_faceoff_odds_use_the_sheets_and_ignore_size(server):
    await server.dnd_sheet(server.ben, "*Wisp*", strength=1, constitution=1)
    result = await server.slash(server.ana, "faceoff odds", opponent=server.ben)
    assert result.ephemeral
    assert "Ana (stock sheet) against *Wisp*" in said(result)
    value, margin = chance(said(result), "Chance of winning")
    assert value + margin > 90

    text = said(await server.slash(server.ben, "faceoff odds", npc="thurais"))
    assert chance(text, "Chance of winning")[0] < 5
    assert "Simulated from" in text
    assert server.die.rolled == []


async def test_faceoff_odds_follow_the_house_rules(server, monkeypatch):
    # Whoever strikes first all but always wins.
    monkeypatch.setattr(simulations, "PRECISE", 50)
    for player in (server.ana, server.ben):
        await server.dnd_sheet(player, strength=30, constitution=1)
    await server.slash(server.mod, "setup", house_rules="first: them")
    text = said(await server.slash(server.ana, "faceoff odds", opponent=server.ben))
    value, margin = chance(text, "Chance of winning")
    assert value < 15 and margin <= 1


async def test_faceoff_odds_chart_the_whole_roster(server):
    result = await server.slash(server.ana, "faceoff odds")
    assert len(re.findall(r"\d%", await alt_text(result))) == 26
    assert "precise: True" in said(result)


@pytest.mark.parametrize(
    ("game", "npc"), [("freakfest", "Rowdy Fan"), ("duel", "Squire Tamsin"), ("olympics", None)]
)
async def test_a_moderator_simulates_a_lobby_and_leaves_it_as_it_was(server, game, npc):
    await server.freak_sheet(server.ana)
    await server.slash(server.mod, f"{game} start")
    await server.slash(server.ana, "match join")
    if npc:
        await server.slash(server.mod, "mod add", npc=npc)
    before = await server.export()
    result = await server.slash(server.mod, "mod simulate")
    assert result.ephemeral
    assert re.search(r"Mean length: [\d.]+ rounds ±", said(result))
    assert re.search(r"Ana: drops [\d.]+% ±", said(result))
    assert await server.export() == before
    assert server.die.rolled == []


async def test_only_a_moderator_simulates_and_only_a_lobby_with_a_contest(server):
    assert "no match" in await server.refused(server.mod, "mod simulate")
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben)
    assert "Only a moderator" in await server.refused(server.ana, "mod simulate")
    assert "at least 2" in await server.refused(server.mod, "mod simulate")
    await server.click(server.ben, "Accept")
    assert "has begun" in await server.refused(server.mod, "mod simulate")


async def test_a_moderator_in_a_duel_cannot_simulate_its_hidden_npcs(server):
    await server.slash(server.ana, "duel start")
    await server.slash(server.mod, "match join")
    await server.slash(server.mod, "mod add", npc="Korga", hidden=True)
    assert "hidden" in await server.refused(server.mod, "mod simulate")
