"""How an encounter reads."""

import re

import pytest

from bot.views.entries import story
from bot.views.text import unescape
from rules.edits import Call, Damage, End
from rules.freakfest.catalog import Catalog, Item
from rules.freakfest.rulings import wrapped
from rules.freakfest.telling import EXPLANATIONS
from tests.bot.cogs.freakfest.season import fight as start_fight
from tests.rules.freakfest.fights import ana, ben, cleo, encounter
from tests.support.server import plain


def lines(entries):
    return unescape("\n".join(story(entries))).replace("**", "").splitlines()


def since_initiative(fight):
    return lines(fight.entries)[3:]


def test_an_attack_its_dodge_and_its_damage_are_one_line():
    fight = encounter(ana(gear=["Machete"], ranks=("Self Defense",)), ben(dexterity=2))
    fight.attack("Ben", "Machete", dice=[14, 3])
    assert lines(fight.latest)[0] == "🎲 Ana attacks Ben with Machete for 5 unless dodged"
    assert since_initiative(fight.answer("dodge", dice=[4])) == [
        "💥 Ana hits Ben with Machete for 5 · 20 → 15",
        "-# attack d20 14 − 1 Self Defense = 13 · damage d6 3 + 2 Machete = 5 · "
        "dodge (needs 14+) d20 4 + 2 DEX = 6",
    ]


def test_the_health_on_each_line_follows_from_the_one_before():
    fight = encounter(ana(gear=["Gun"]), ben(gear=["Club"]), cleo(), sides=["Red", "Red", "Blue"])
    fight.attack("Cleo", "Gun", dice=[12]).attack("Cleo", "Club", dice=[12]).answer("dodge", dice=[2])
    assert re.findall(r"\d+ → \d+", "\n".join(since_initiative(fight))) == ["20 → 19", "19 → 14"]


def test_a_hit_from_an_earlier_message_is_told_before_the_one_that_lands_after_it():
    fight = encounter(ana(gear=["Club"]), ben(gear=["Club"]), cleo(), sides=["Red", "Red", "Blue"])
    fight.attack("Cleo", "Club", dice=[12])
    posted = len(fight.entries)
    fight.attack("Cleo", "Club", dice=[12]).answer("none")
    assert re.findall(r"\d+ → \d+", "\n".join(lines(fight.entries[posted:]))) == ["20 → 15", "15 → 10"]


def test_a_hit_that_there_was_no_reaction_left_for_says_so():
    fight = encounter(ana(gear=["Gun"]), ben(gear=["Club"]), cleo(), sides=["Red", "Red", "Blue"])
    fight.attack("Cleo", "Gun", dice=[12]).attack("Cleo", "Club", dice=[12]).answer("dodge", dice=[2])
    gun, club = since_initiative(fight)[1::2]
    assert gun.endswith("no dodge: one reaction a turn") and "no dodge" not in club


def test_how_to_get_a_dropped_weapon_back_is_in_the_small_print():
    fight = encounter(ana(gear=["Club"]), ben()).attack("Ben", "Club", dice=[5])
    assert re.fullmatch("-# attack .* · a moderator can .* /mod sheet change:recover", lines(fight.latest)[1])


@pytest.mark.parametrize(
    ("weapon", "dice", "line"),
    [
        ("Club", [8], "💨 Ana misses Ben with Club"),
        ("Club", [5], "⚠️ Ana misses Ben and drops Club"),
        ("Club", [1], "⚠️ Ana’s Club breaks and hurts them for 5 · 20 → 15"),
        ("Gun", [1], "⚠️ Ana’s Gun backfires and hurts them for 6 · 20 → 14 · it is broken"),
        (None, [5, 2], "⚠️ Ana misses Ben unarmed, and is hurt for 2 · 20 → 18"),
    ],
)
def test_a_miss_and_what_it_costs_are_one_line(weapon, dice, line):
    fight = encounter(ana(gear=["Club", "Gun"]), ben()).attack("Ben", weapon, dice=dice)
    assert since_initiative(fight)[::2] == [line]


def test_a_nerds_struck_out_die_is_called_disadvantage():
    fight = encounter(ana(class_name="Nerd"), ben()).answer("grapple", target="Ben", dice=[15, 4])
    assert lines(fight.latest)[1] == "-# grapple at disadvantage from Nerd (needs 10+) d20 4 ~~15~~"
    assert "disadvantage" in fight.board().key[-1]


def test_the_summary_names_no_secret_and_no_figure_of_an_npc():
    fight = encounter(ana(gear=["Club", "Salve"], health=9), ben(base=77), cleo(), npcs=["Ben"])
    for item in Item("Rope"), Item("Black Key", secret=True):
        fight.edit(Call("Ana", "give", wrapped(item, Catalog())))
    fight.answer("use", item="Salve").answer("pass").answer("pass").attack("Ben", "Club", dice=[12])
    assert lines(fight.edit(Damage("Cleo", 30), End(), dice=[1]).latest)[-7:] == [
        "Summary of 2 rounds",
        "No side has won.",
        "Standing: Ana (13/20), Ben (Peak)",
        "Dead: Cleo",
        "Damage dealt: 5 by Ana",
        "Gained: Ana’s Rope",
        "Lost or used up: Ana’s Salve",
    ]


def test_every_kind_of_ask_is_explained():
    asked = {
        "action",
        "reaction",
        "force",
        "warning",
        "chase",
        "verdict",
        "last hit",
        "lull",
        "roll",
        "reroll",
    }
    assert asked == EXPLANATIONS.keys()
    fight = encounter(ana(), ben())
    assert "d20 − 3" in fight.game.explain(fight.ask)


async def test_a_player_is_called_when_their_character_dies(server):
    for player in server.ana, server.ben:
        await server.freak_sheet(player)
    await start_fight(server, server.ana, server.ben)
    before = len(server.public())
    await server.slash(server.mod, "mod damage", targets="Ben", amount="30")
    told = "\n".join(map(plain, server.public()[before:]))
    assert "20 → −10, Dead" in told and f"<@{server.ben.id}>, this concerns you" in told


def test_a_sum_adds_up_from_left_to_right_and_nobody_is_hurt_for_nothing():
    fight = encounter(ana(strength=6, gear=["Club"]), ben()).attack("Ben", "Club", dice=[20])
    assert "5 Club + 6 STR + 6 STR again = 17" in lines(fight.latest)[1]
    fight = encounter(ana(class_name="Jock"), ben()).attack("Ben", dice=[2, 1])
    assert "Ana misses Ben and shrugs off the self-damage" in lines(fight.latest)[0]
