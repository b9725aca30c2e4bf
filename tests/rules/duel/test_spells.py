import pytest

from rules.asks import Answer
from rules.refusal import Refusal
from tests.rules.duel.lineups import FEATURES
from tests.rules.duel.ring import duel, move, pair

SORCERER = "slots 4/3/1, twinned spell, empowered spell, heightened spell"


def cast(spell, **others):
    return duel(Ana=SORCERER, **others).play(Ana=move(offense=0, using=spell))


@pytest.mark.parametrize(
    ("spell", "dice"),
    [
        ("spell 3 hostile", {"Ben": 3}),
        ("spell level 2 Cy", {"Cy": 2}),
        ("cantrip", {}),
        ("cantrip empowered", {"Ben": 2}),
        ("spell 3 empowered", {"Ben": 3 + 2}),
        ("spell 2 twinned Ben Di", {"Ben": 2, "Di": 2}),
        ("spell 3 hostile area 1 dex twinned", {"Ben": 3, "Cy": 3, "Di": 3}),
        ("spell 3 20ft radius", {"Ben": 3, "Cy": 3, "Di": 3}),
        ("spell 1 cone 15", {"Ben": 1, "Cy": 1}),
        ("spell 1 line 59", {"Ben": 1, "Cy": 1}),
        ("spell 1 cube 5", {"Ben": 1}),
    ],
)
def test_a_hostile_spell_puts_its_level_in_dice_on_each_target(spell, dice):
    assert cast(spell, Cy="", Di="").offense("Ana") == dice


def test_a_heightened_spell_takes_two_defence_dice_from_its_target():
    assert cast("spell 1 heightened").defense("Ben") == [11 - 2]


@pytest.mark.parametrize(
    ("features", "bonus"), [("danger sense", 2), ("evasion", 2), ("danger sense, evasion", 4)]
)
def test_danger_sense_and_evasion_meet_only_dexterity_saves(features, bonus):
    assert cast("spell 1 dex", Ben=features).defense("Ben") == [11 + bonus]
    assert cast("spell 1", Ben=features).defense("Ben") == [11]


@pytest.mark.parametrize(
    ("spell", "ana", "cy"),
    [("spell 2 friendly", 2, 0), ("spell 2 friendly Cy", 0, 2), ("spell 3 friendly radius 10", 3, 3)],
)
def test_a_friendly_spell_gives_its_level_in_defence(spell, ana, cy):
    match = pair(Ana=SORCERER).play(Ana=move(offense=0, using=spell), Ben=move(targets=["Ana", "Cy"]))
    assert (match.defense("Ana"), match.defense("Cy")) == ([11 + ana], [11 + cy])


@pytest.mark.parametrize("spell", ["hex", "hunter's mark"])
def test_a_mark_adds_one_die_against_one_foe_for_the_whole_duel(spell):
    match, both = duel(Ana=f"{spell}, slots 2", Cy=""), ["Ben", "Cy"]
    assert match.play(Ana=move(targets=both, using=spell)).offense("Ana") == {"Ben": 3, "Cy": 2}
    assert match.play(Ana=move(targets=both)).offense("Ana") == {"Ben": 3, "Cy": 2}
    assert match.play(Ana=move(targets=both, using=f"{spell} Cy")).offense("Ana") == {"Ben": 2, "Cy": 3}
    assert "Left: slots 0" in match.seat("Ana").details


@pytest.mark.parametrize(
    ("using", "reason"),
    [
        (["spell 4"], "level 4, and you have 0 left"),
        (["spell 3", "smite 3"], "2 slots of level 3"),
        (["spell 1", "spell 2"], "one spell a round"),
        (["spell 1 Ana Ben"], "reaches 1 duelist, not 2"),
        (["spell 1 heightened"], "Heightened Spell is not on your sheet"),
        (["spell 1 friendly Ana"], "you or an ally"),
        (["spell 1 sparkly"], "“sparkly”"),
        (["spell area 2"], "Give a spell its level"),
    ],
)
def test_an_impossible_spell_is_refused(using, reason):
    with pytest.raises(Refusal, match=reason):
        duel(Cy="slots 4/3/1, divine smite").answer("attack", using=using)


def test_every_ready_made_ability_is_legal_and_the_list_fits_two_selects():
    ask = pair(Cy=", ".join(FEATURES)).ask
    (using,) = [field for field in ask.option("attack").fields if field.name == "using"]
    assert 25 < len(using.choices) <= 50
    for choice in using.choices:
        assert "\nUsing " in ask.preview(Answer.of("attack", using=choice.value))


@pytest.mark.parametrize(
    ("targets", "using", "dice"),
    [
        ("Ben", "eldritch blast on Cy", {"Ben": 4, "Cy": 2}),
        ("Ben, Cy", "eldritch blast on Cy", {"Ben": 2, "Cy": 2 + 2}),
        ("Ben, Cy", "eldritch blast", {"Ben": 3, "Cy": 3}),
        ("Ben", "hex twinned", {"Ben": 4 + 1}),
        ("Ben, Cy", "hex twinned", {"Ben": 2 + 1, "Cy": 2 + 1}),
        ("Ben, Cy", "hunter's mark twinned on Cy and Ben", {"Ben": 2 + 1, "Cy": 2 + 1}),
    ],
)
def test_a_named_spell_goes_where_it_is_aimed(targets, using, dice):
    match = duel(Ana="eldritch blast, hex, hunter's mark, twinned spell", Cy="")
    assert match.play(Ana=move(targets=targets, using=using)).offense("Ana") == dice


@pytest.mark.parametrize(
    ("using", "reason"),
    [("hex twinned", "Twinned Spell is not on your sheet"), ("hex Ana Ben", "reaches 1 duelist")],
)
def test_a_mark_needs_twinned_spell_to_reach_two(using, reason):
    with pytest.raises(Refusal, match=reason):
        duel(Cy="hex").answer("attack", using=using)
