"""What people type for other rollers gives what they meant, or is refused with our spelling."""

import pytest

from rules.dice import DiceError, roll
from rules.dice.knacks import Stat
from rules.dice.odds import odds
from tests.support.dice import ScriptedDie

STATS = {
    **{"str": 3, "dex": -1, "con": 2, "prof": 3, "con save": 5, "initiative": -1},
    **{"athletics": 6, "perception": 4, "sleight of hand": 7},
    **{"strength": 3, "wis": 1, "dexterity": -1, "intimidation": 0},
    **{"level": 5, "rogue level": 5, "int": 0, "cha": Stat(1, in_check=1)},
}
SAVED = {"sword": "1d8+str", "big swing": "1d20+7 # to hit", "scores": "2x 2d6", "spot": "perception adv"}
SAVED |= {"hit": "1d20+5>=15", "guidance": "1d4", "curse": "-1d4", "old": "8d6 half"}
NAMES = {"stats": STATS.get, "saved": SAVED.get}


def rolled(typed, *faces):
    die = ScriptedDie(*faces)
    result = roll(typed, die, **NAMES)
    assert not die.faces
    return result


@pytest.mark.parametrize(
    ("typed", "faces", "total", "label"),
    [
        ("1d8 slashing + 2d6 fire", [5, 2, 3], 10, ""),
        ("1d8slashing+2d6fire", [5, 2, 3], 10, ""),
        ("1d8 (slashing) + 2d6 (fire) # smite", [5, 2, 3], 10, "smite"),
        ("(1d8 slashing + 2d6 fire)*2", [5, 2, 3], 20, ""),
        ("1d8 slashing +3 fire", [5], 8, ""),
        ("1d8 slashing + str", [5], 8, ""),
        ("1d20+5 attack - 1d4 bane", [10, 3], 12, ""),
        ("1d20 stealth +5", [10], 15, ""),
        ("2d6 fire / 2", [6, 3], 4, ""),
        ("1d20+5 stealth adv", [5, 18], 23, "stealth"),
        ("1d20+5 stealth (dis)", [5, 18], 10, "stealth"),
        ("1d20+5 sneak with advantage past him", [5, 18], 23, "sneak past him"),
        ("1d20+5 adv + 1d4", [5, 18, 2], 25, ""),
        ("1d20ro1 adv", [5, 18], 18, ""),
        ("2d20 adv", [5, 18], 18, ""),
        ("2d20kh1 adv", [5, 18], 18, ""),
        ("athletics", [10], 16, ""),
        ("perception adv", [5, 18], 22, ""),
        ("dis perception", [5, 18], 9, ""),
        ("con save", [10], 15, ""),
        ("initiative", [10], 9, ""),
        ("athletics+1d4 guidance", [10, 2], 18, "guidance"),
        ("athletics>=16", [10], 1, ""),
        ("str+1d20", [10], 13, ""),
        ("1d20+sleight of hand", [10], 17, ""),
        ("1d20+con save vs poison", [10], 15, "vs poison"),
        ("sword", [5], 8, "sword"),
        ("sword*2", [5], 16, "sword"),
        ("2x sword", [5, 1], 12, "sword"),
        ("Big Swing adv at the orc", [5, 18], 25, "Big Swing · to hit · at the orc"),
        ("scores", [1, 2, 3, 4], 10, "scores"),
        ("spot+1", [5, 18], 23, "spot"),
        ("Strength (Athletics)", [10], 16, ""),
        ("Strength (Athletics) check adv", [5, 18], 24, "check"),
        ("wis perception check", [10], 14, "check"),
        ("dex: sleight of hand + 1d4", [10, 2], 19, ""),
        ("athletics (str)", [10], 16, "(str)"),
        ("1d20+dex+prof sleight of hand", [10], 12, "sleight of hand"),
        ("1d20+5-sword", [10, 1], 11, "sword"),
        ("1d20+5 disad", [5, 18], 10, ""),
        ("1d20+5 adv.", [5, 18], 23, ""),
        ("1d20 adv, to hit", [5, 18], 18, "to hit"),
        ("1d20+5 Stealth Dis", [5, 18], 10, "Stealth"),
        ("1d20+5 axe, advantage", [5, 18], 23, "axe"),
        ("1d20+5 get past with advantage", [5, 18], 23, "get past"),
        ("1d20+5 [adv] adv", [5, 18], 23, ""),
        ("2d20kh1 highest", [5, 18], 18, "highest"),
        ("2d6 take the high ground", [1, 2], 3, "take the high ground"),
        ("2d6 to gain advantage", [1, 2], 3, "to gain advantage"),
        ("2d6 (p)", [1, 2], 3, "(p)"),
        ("2d6/2 half", [2, 2], 2, "half"),
        ("1d8 half-orc", [2], 2, "half-orc"),
        ("3 fire", [], 3, "fire"),
        ("347/4", [], 86, ""),
        ("1d4 + con save", [10, 2], 17, ""),
        ("1d4 + con save adv", [5, 18, 2], 25, ""),
        ("guidance + perception", [10, 2], 16, "guidance"),
        ("2+athletics", [10], 18, ""),
        ("1d4+perception>=16", [10, 2], 1, ""),
        ("1d20+spot", [5, 18], 22, "spot"),
        ("prof+str", [10], 16, ""),
        ("str+1d8", [5], 8, ""),
        ("1d4+dex", [3], 2, ""),
        ("(8+prof+wis)", [], 12, ""),
        *((typed, [8], 1, "hit") for typed in ("hit+2", "2+hit")),
        ("hit+2", [7], 0, "hit"),
        ("hit-1d4", [10, 1], 0, "hit"),
        ("hit+guidance adv", [2, 8, 2], 1, "hit · guidance"),
        ("hit+hit", [10, 20], 2, "hit"),
        ("(hit+2)*sword", [8, 5], 8, "hit · sword"),
        ("1d20 [adv]", [5, 18], 18, ""),
        ("1d20+5 [Disadvantage]", [5, 18], 10, ""),
        ("2d6 [adv]", [1, 2], 3, ""),
        ("(1d20, 1d20)kh1 [adv]", [5, 18], 18, ""),
        ("2d20k1", [5, 18], 18, ""),
        ("4d6e6k2", [2, 3, 4, 5], 9, ""),
        ("(1d4, 1d6)k1", [2, 5], 5, ""),
        ("4d6d1", [2, 3, 4, 5], 12, ""),
        ("2d6>=7", [3, 4], 1, ""),
        ("2d6 dex save for half", [3, 4], 7, "dex save for half"),
        ("1d20+5 crit", [10], 15, "crit"),
        ("1d20+str+2 athletics", [10], 15, "athletics"),
        ("1d20 (dex)-1 (rust) + 1d4", [10, 2], 11, ""),
        ("1d20+3*2", [10], 16, ""),
        ("1d20+prof*2", [10], 16, ""),
        ("2d6*2+3*2", [1, 2], 12, ""),
        ("1d10+level/2", [4], 6, ""),
        ("1d100 50%", [40], 40, "50%"),
        ("2d6 dex save 1/2", [3, 4], 7, "dex save 1/2"),
        ("(10+perception) [passive]", [], 14, ""),
    ],
)
def test_it_gives_what_was_meant(typed, faces, total, label):
    result = rolled(typed, *faces)
    assert (result.total, result.label) == (total, label)


@pytest.mark.parametrize(
    "label",
    [
        "with my +1 sword",
        "press the advantage",
        "rounds 2-3",
        "vs AC 15",
        "dc15",
        "I <3 you",
        "max damage",
        "half cover",
        "3/4 cover",
        "attack 1/2",
        "a quick look",
        "plan a",
        "low",
        "advice",
        "@d20 :d20:",
    ],
)
def test_other_words_stay_a_label(label):
    result = rolled(f"1d20+5 {label}", 10)
    assert (result.total, result.label) == (15, label)


@pytest.mark.parametrize("label", ["adv", "+ 2d6 fire", "k3", "x 2", "drop lowest", "; 1d8"])
def test_anything_after_a_hash_is_a_label(label):
    assert (rolled(f"2d20 # {label}", 3, 4).total, rolled(f"2d20 stab # {label}", 3, 4).total) == (7, 7)


@pytest.mark.parametrize(
    ("typed", "spelling"),
    [
        ("1d20+3 d6 bless", "3+d6"),
        ("4#d12", "4x d12"),
        ("4 3d6", "4x 3d6"),
        ("6 2d4", "6x 2d4"),
        ("3cod ! sneak", "“cod” makes no sense"),
        ("4d6 k3", "4d6kh3"),
        ("4d6 d1", "4d6dl1"),
        ("4d6 p", "4d6dl1"),
        ("2d20 kh + 3", "2d20kh1 + 3"),
        ("4d6 stats kh3", "4d6kh3"),
        ("1d8 e8 + 1d6 e6", "1d8e8"),
        ("2d6 reroll 1s", "2d6ro1"),
        ("1d20+3 t12", "1d20+3>=12"),
        ("1d8 x 2", "1d8*2"),
        ("1d20 plus 5", "1d20+5"),
        ("1d20+2; 1d8+2", "and then “1d8+2”"),
        ("1d20+2 1d8+2", "and then “1d8+2”"),
        ("1d20+2 and 1d8+2", "and then “1d8+2”"),
        ("4d10>=7!", "4d10!cs>=7"),
        ("3d6 !", "3d6!"),
        ("1d20+7 longsword +1", "1d20+7+1"),
        ("2d6 adv", "needs a plain d20"),
        ("1d20 adv dis", "cancel out"),
        ("1+scores", "must come first"),
        ("Strength (Intimidation)", "strength+prof [intimidation]"),
        *((f"1d20+5{dash}Perception", "# Perception") for dash in (" — ", "—", " - ", " -- ", " · ", " / ")),
        ("1d20 - con save vs poison", "# con save"),
        ("1d20+5 - sword", "-sword"),
        *((f"2d20 {words}", "2d20kh1") for words in ("take highest", "highest", "pick higher", "(best)")),
        *((f"2d20 {words}", "2d20kl1") for words in ("lowest", "low", "attack, use the worse roll")),
        ("1d20 best of 2", "2d20kh1"),
        ("4d6 top 3", "4d6kh3"),
        ("2d6+3 (x2)", "(2d6+3)*2"),
        ("athletics x3", "3x athletics"),
        ("1d20+5 to gain advantage", "“advantage” may be part of the roll"),
        ("1d20+5 the enemy has advantage", "“advantage” may be part of the roll"),
        ("1d20+5 height advantage", "“advantage” may be part of the roll"),
        ("1d20+5 give Ben adv", "“adv” may be part of the roll"),
        ("1d20+5 attack against Dis", "“dis” may be part of the roll"),
        ("1d20+5 Dis pater", "“dis” may be part of the roll"),
        ("1d20 dis-engage", "“dis” may be part of the roll"),
        ("3#1d20+5", "3x 1d20+5"),
        ("1d20 minus 1", "1d20-1"),
        ("3d6+2!", "3d6!+2"),
        ("1d20+5 adv!", "“1d20+5 adv”"),
        ("athletics -b 1d4", "athletics + 1d4"),
        ("1d20+5 -rr 3", "3x 1d20+5"),
        ("1d20+5 to hit -dc 15", "1d20+5 to hit >= 15"),
        ("save con", "“con save”"),
        ("check athletics", "“athletics”"),
        ("death save", "1d20>=10"),
        ("1d20+dexterityMod", "“1d20+dexterity”"),
        ("fire bolt 1d20+5", "1d20+5 # fire bolt"),
    ],
)
def test_it_is_refused_with_our_spelling_by_rolls_and_odds(typed, spelling):
    for read in (lambda: rolled(typed), lambda: odds(typed, **NAMES)):
        with pytest.raises(DiceError) as refusal:
            read()
        assert spelling in str(refusal.value)


def test_words_between_terms_are_notes():
    assert rolled("1d8 Slashing + 2d6 fire", 5, 2, 3).expression == "1d8 [Slashing] + 2d6 [fire]"


def test_a_comparison_names_its_sum_and_outcome():
    result = rolled("1d20+7>=15", 2)
    assert (result.total, "9, a failure" in str(result)) == (0, True)


def test_a_negative_stat_is_subtracted():
    assert [rolled(typed, 9).expression for typed in ("1d20+dex", "dex")] == ["1d20 - 1 [dex]"] * 2


@pytest.mark.parametrize(
    ("typed", "faces", "text"),
    [
        ("1d20+-1", [9], "1d20 (9) - 1 = 8"),
        ("1d20--1", [9], "1d20 (9) + 1 = 10"),
        ("1d20++1", [9], "1d20 (9) + 1 = 10"),
        ("1d20+-dex", [9], "1d20 (9) + 1 [dex] = 10"),
        ("1d20+dex*2", [9], "1d20 (9) - 1 [dex] * 2 = 7"),
        ("1d20+curse", [9, 2], "curse: 1d20 (9) - 1d4 (2) = 7"),
        ("2d6/2", [3, 4], "2d6 (3, 4) / 2 = 3.5, which counts as 3"),
    ],
)
def test_a_sum_adds_up_as_it_is_written(typed, faces, text):
    assert str(rolled(typed, *faces)) == text


def test_an_amount_needs_no_dice():
    assert [roll(typed, amount=True).total for typed in ("+5", "20+5")] == [5, 25]


def test_odds_read_the_same_text_the_same_way():
    assert odds("1d8 slashing + 2d6 fire").mean == pytest.approx(11.5)
    assert odds("spot", **NAMES).at_least(14) == pytest.approx(1 - 0.45**2)
    assert odds("2d20k1").at_least(11) == pytest.approx(0.75)
    assert odds("hit+2", **NAMES).at_least(1) == pytest.approx(0.65)


def test_saved_rolls_cannot_multiply_the_length_of_a_roll():
    with pytest.raises(DiceError, match="500 characters"):
        roll("a+a", saved={"a": "1+" * 200 + "1"}.get)
