"""The word for how hard an NPC is agrees with how fights against it go."""

from dataclasses import replace

from rules import codec
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character, Gear
from rules.freakfest.recruit import Recruit
from rules.game import Entrant, World
from rules.simulation import Study

GAME, WORLD = FreakFest(), World()
#: The least and the most of the fights that an armed and trained newcomer wins.
WINS = {"easy": (2 / 3, 1), "intermediate": (0.4, 0.85), "hard": (0.02, 0.45)}


def test_each_shipped_npcs_word_fits_a_newcomers_chances():
    sheet = Character("Ana", 3, 2, 1, ranks=("Self Defense",), inventory=[Gear("Baseball Bat")])
    newcomer, words = Entrant("Ana", GAME.recruit(codec.dump(sheet), WORLD)), set()
    for name, npc in GAME.npcs(WORLD).items():
        study = Study.of(GAME, [newcomer, Entrant(name, npc, npc=True)], {}, WORLD, wins_only=True)
        study.play(60)
        least, most = WINS[word := GAME.difficulty(npc)]
        assert least <= study.wins("Ana").value <= most, name
        words.add(word)
    assert words == WINS.keys()


def test_armour_and_more_actions_make_an_npc_harder():
    guard = GAME.npcs(WORLD)["Security Guard"]
    catalog = Catalog.of(WORLD)
    armoured = Recruit.npc(replace(catalog.npcs["securityguard"], armour=3), catalog, WORLD)
    assert GAME.difficulty(replace(guard, actions=2)) == GAME.difficulty(armoured) == "hard"
    assert GAME.difficulty(replace(armoured, actions=3)) == "legendary"
