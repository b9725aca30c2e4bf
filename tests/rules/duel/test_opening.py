import pytest

from rules.duel import Duel
from rules.edits import Remove
from rules.refusal import Refusal
from tests.rules.duel.ring import Ring, duel, sheet


def sums(match, seat):
    return {e.text: e.roll for e in match.entries if e.seat == seat and e.text.startswith("has ")}


def test_statistics_come_from_the_sheet_with_their_sums():
    ana = sheet("extra attack", level=9, dexterity=18, constitution=14, charisma=17, ac=19)
    match = duel(Ana=ana)
    vigor, dice = sums(match, "Ana").values()
    assert vigor.total == 4 + 14
    assert [(term.value, term.label) for term in dice.terms] == [
        (11, "Dueling (4 proficiency + 4 DEX + 3 CHA)"),
        (2, "Attack (2 Extra Attack)"),
        (4, "Defense (4 armour)"),
    ]
    assert "Dueling 11 (4 proficiency + 4 DEX + 3 CHA)" in match.seat("Ana").details


@pytest.mark.parametrize(("constitution", "vigor"), [(14, 5), (1, 1)])
def test_a_short_duel_counts_the_constitution_modifier(constitution, vigor):
    assert duel(Ana=sheet(constitution=constitution), options={"vigor": "modifier"}).vigor("Ana") == vigor


def test_dueling_is_at_least_one():
    feeble = sheet(strength=2, constitution=2, dexterity=2, intelligence=2, wisdom=2, charisma=2)
    assert sums(duel(Ben=feeble), "Ben")["has dice each round"].terms[0].value == 1


def test_one_side_cannot_duel_itself():
    match = Ring(red=["Ana"])
    match.edit(Remove("Ben", "leaves")).join("Cy", sheet(), side="red")
    with pytest.raises(Refusal, match="two sides"):
        match.begin()


def test_initiative_ties_go_to_dexterity_then_to_a_roll_off():
    match = Ring(Cy=sheet(dexterity=12)).begin(dice=[10, 10, 9, 4, 15])
    assert match.state.order == ["Cy", "Ben", "Ana"]


@pytest.mark.parametrize(("stare", "first_to_declare"), [(13, "Ana"), (12, "Ben")])
def test_winning_the_flinch_swaps_initiative_and_a_tie_does_not(stare, first_to_declare):
    match = Ring().begin(dice=[15, 5])
    assert match.waiting == ("Ben", "flinch")
    match.answer("flinch", skill="intimidate", dice=[stare, 10])  # Ana resists with Insight +2
    assert match.waiting == (first_to_declare, "maneuver")


def test_flinch_attempts_run_from_the_lowest_and_aim_only_upward():
    match = Ring(Cy="").begin(dice=[15, 10, 5])
    assert match.waiting == ("Cy", "flinch")
    match.answer("none")
    with pytest.raises(Refusal, match="Cy"):
        match.answer("flinch", target="Cy")


def test_a_latecomer_takes_their_place_by_initiative():
    match = duel().join("Cy", sheet(), dice=[2])
    assert match.waiting == ("Cy", "maneuver")


@pytest.mark.parametrize(
    ("written", "left"),
    [
        ("Rage (2)", "Rage 2"),
        ("rage", "Rage 3"),
        ("ki points: 4", "Ki 4"),
        ("stunning strike", "Ki 5"),
        ("spell slots 4 / 3", "slots 4/3"),
        ("spellcasting", "slots 4/3/2"),
        ("divine smite", "slots 4/2"),
        ("lay on hands", "Lay on Hands 25"),
        ("bardic inspiration 3d8", "Bardic Inspiration 3"),
        ("channel divinity 2/rest", "Channel Divinity 2"),
    ],
)
def test_counts_are_read_from_the_sheet_or_follow_from_the_level(written, left):
    assert f"Left: {left}" in duel(Ana=written).seat("Ana").details


def test_only_understood_features_are_reported():
    known = {
        "hunter’s mark",
        "sneak attack 3d6",
        "favoured enemy orcs",
        "patient defence",
        "metamagic: twinned",
    }
    assert (
        Duel().features(sheet(", ".join([*known, "con saves", "rage of the sea", "spell save dc 15"])))
        == known
    )


@pytest.mark.parametrize(
    "garbled",
    ["slots 4/x", "slots 99", "ki -3", "rage 2 3", "extra attack 50", "favored enemy", "wild shape 1/0"],
)
def test_a_garbled_feature_is_refused_with_an_example(garbled):
    with pytest.raises(Refusal, match="Write it like this"):
        Duel().features(sheet(garbled))
