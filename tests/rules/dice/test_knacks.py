"""What a sheet's features do to a check."""

import pickle

import pytest

from bot.lab.jobs import dice_odds
from bot.services.characters.roster import modifiers
from bot.store.characters import CharacterRow
from rules import codec, dice
from rules.names import fold
from tests.rules.characters.builds import made

ROGUE = made("rogue 11", dexterity=14, skills="stealth expertise")
BARD, BARBARIAN = made("bard 5", strength=8), made("barbarian 18", strength=20)
#: Her own aura is down while she is unconscious, and so adds nothing to a death save.
WARDED = made("paladin 6", charisma=14, constitution=14, saves="con", bonuses="saves +1")


def stats(build):
    return modifiers(CharacterRow(1, 1, 1, "dnd", "Ana", "ana", True, True, codec.dump(build)))


@pytest.mark.parametrize(
    ("build", "typed", "faces", "total"),
    [
        (ROGUE, "stealth", [2], 20),
        (ROGUE, "stealth", [15], 25),
        (ROGUE, "1d20+stealth+1d4", [2, 3], 23),
        (ROGUE, "Dexterity (Stealth) dis", [18, 2], 20),
        (ROGUE, "stealth>=20", [2], 1),
        (ROGUE, "sneak", [2], 20),
        (ROGUE, "acrobatics", [2], 4),
        (ROGUE, "dex save", [2], 8),
        (BARD, "athletics", [10], 10),
        (BARD, "str", [10], 10),
        (BARD, "1d20+str", [10], 9),
        (BARD, "1d20+str check", [10], 10),
        (BARD, "str check to lift the gate", [10], 10),
        (BARD, "1d20+str+prof check", [10], 12),
        (BARD, "1d20+dex rapier", [10], 10),
        (BARBARIAN, "1d20+str greataxe", [2], 7),
        (BARBARIAN, "1d20+str+1 melee", [2], 8),
        (BARBARIAN, "1d20+str+prof nature's wrath", [2], 13),
        (BARBARIAN, "cleave", [2], 10),
        (BARBARIAN, "str+prof", [2], 13),
        (BARBARIAN, "1d20+str+prof athletics", [2], 20),
        (BARBARIAN, "1d20+str+prof (intimidation)", [2], 20),
        (BARBARIAN, "1d20+str+prof save", [2], 13),
        (made("barbarian 18", strength=20, rules="2024"), "1d20+str+prof save", [2], 20),
        (BARBARIAN, "1d20+dex+2 initiative", [3, 17], 19),
        (ROGUE, "1d20+dex+prof stealth", [2], 16),
        (ROGUE, "1d20+dex+prof stealth attack", [2], 8),
        (WARDED, "concentration", [10], 18),
        (WARDED, "con concentration", [10], 18),
        (WARDED, "1d20+death save", [10], 11),
        (WARDED, "death save", [9], 1),
        (WARDED, "death saving throw", [8], 0),
        (made("monk 14"), "1d20+death save", [10], 15),
        (made(bonuses="saves advantage"), "death save", [2, 10], 1),
        (ROGUE, "1d20 death save", [10], 10),
        (made(bonuses="advantage on dex checks"), "stealth", [2, 10], 10),
        (BARD, "1d20+str+prof", [10], 12),
        (BARD, "1d20+str # attack", [10], 9),
        (BARD, "1d8+str", [5], 4),
        (made("paladin 6", charisma=14), "wis save", [10], 15),
        (BARBARIAN, "initiative", [3, 17], 17),
        (BARBARIAN, "init adv", [3, 17], 17),
        (BARBARIAN, "init dis", [3], 3),
        (BARBARIAN, "athletics", [2], 20),
        (BARBARIAN, "str+1", [19], 25),
        (BARBARIAN, "str>=20", [2], 1),
        (BARBARIAN, "1d12+str", [2], 7),
    ],
)
def test_a_roll(build, typed, faces, total):
    known, left = stats(build), list(faces)
    rolled = dice.roll(
        typed,
        lambda sides: left.pop(0),
        stats=lambda name: known.get(fold(name)),
        saved={"sneak": "stealth", "cleave": "1d20+str+3"}.get,
    )
    assert (rolled.total, left) == (total, [])


@pytest.mark.parametrize(("build", "typed", "least"), [(ROGUE, "stealth", 0.5), (BARBARIAN, "str", 0.75)])
def test_the_odds_have_it_too(build, typed, least):
    chances = dice_odds(typed, pickle.loads(pickle.dumps(stats(build)))).chances
    assert (min(chances), chances[20]) == (20, pytest.approx(least))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1d20+con concentration", "1d20+concentration"),
        ("1d20 concentration", "1d20+concentration"),
        ("1d20>=10 death save", "1d20+death save>=10"),
    ],
)
def test_a_save_that_is_only_a_label_is_refused(typed, meant):
    with pytest.raises(dice.DiceError) as refusal:
        dice.roll(typed, stats=lambda name: stats(WARDED).get(fold(name)))
    assert refusal.value.suggestions[0].roll == meant
