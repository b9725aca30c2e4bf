"""Thirty combatants with the longest and most Markdown-laden names stay within Discord's limits."""

import pytest

from bot.views.cards import Card
from tests.bot.cogs.freakfest.season import give
from tests.support.limits import assert_card_fits
from tests.support.server import said


def awkward(number):
    return f"{number:02}*_~|`[]<\\@".ljust(22, "*") + "🎃" * 10


@pytest.fixture
def drawn(monkeypatch):
    """Every card that the bot turns into a message."""
    cards, view = [], Card.view
    monkeypatch.setattr(Card, "view", lambda card: cards.append(card) or view(card))
    return cards


async def test_thirty_combatants_fit_through_a_whole_round(server, drawn):
    mod, ana, weapon = server.mod, server.ana, awkward(99)
    await server.slash(mod, "mod weapon", name=weapon, kind="thrown", damage="1d4+1", targets=10)
    await server.freak_sheet(ana, awkward(0), dexterity=30, **{"class": "Jock"})
    for rank in ("Self Defense", "Brawler 01", "Brawler 02", "Target Practice", "Gun Range Training"):
        await server.slash(mod, "mod sheet", character=awkward(0), change="add rank", what=rank)
    await give(server, awkward(0), weapon, "Pistol", "Bandage")
    await server.slash(mod, "freakfest start")
    await server.slash(ana, "match join", side=awkward(50))
    for number in range(1, 30):
        await server.slash(
            mod, "mod add", npc="Masked Slasher", name=awkward(number), side=awkward(50 + number)
        )
    await server.slash(mod, "match begin")
    assert await server.waiting() == (awkward(0), "action")

    prompt = server.public()[-1]
    for label in ("Grapple", "Use item", "Hand over", "Drop", "Other", "Odds"):
        assert (await server.click(ana, label, prompt)).ephemeral
    panel = await server.click(ana, "Attack", prompt)
    await server.pick(ana, panel, "target", *map(awkward, range(1, 26)))
    await server.pick(ana, panel, "target", awkward(29))
    assert len(await server.suggestions(ana, "freakfest attack", "target")) == 25
    targets = ", ".join(map(awkward, range(1, 11)))
    await server.slash(
        ana, "freakfest attack", target=targets, weapon=weapon, post="*" * 4000, dice=[12, 1] * 10
    )
    await server.slash(ana, "match auto", mode="reactions")
    assert "Round 2" in said(await server.slash(ana, "match status"))
    for command in ("match log", "character show", "character history"):
        await server.slash(ana, command)
    await server.slash(mod, "mod end")

    assert len(drawn) > 60
    for card in list(drawn):
        assert_card_fits(card)
