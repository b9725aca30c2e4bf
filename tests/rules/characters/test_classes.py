import pytest

from rules.characters.build import WORKED_IN
from rules.characters.choices import class_remarks
from rules.characters.classes import CLASSES
from rules.characters.features import Feature
from rules.characters.typed import read_classes, read_trained_skills
from rules.duel.kit import read_kit
from rules.faceoff.competitor import Competitor, Trait, features_used
from rules.refusal import Refusal
from rules.sheet import Ability, Training, saves_named
from tests.rules.characters import builds


def made(typed, **given):
    return builds.made(typed, **given).sheet()


@pytest.mark.parametrize(
    ("typed", "slots"),
    [
        ("wizard 1", [2]),
        ("cleric 9", [4, 3, 3, 3, 1]),
        ("bard 20", [4, 3, 3, 3, 3, 2, 2, 1, 1]),
        ("paladin 1", []),
        ("paladin 5", [4, 2]),
        ("ranger 17", [4, 3, 3, 3, 1]),
        ("artificer 1", [2]),
        ("fighter 7", []),
        ("eldritch knight 7", [4, 2]),
        ("paladin 6, sorcerer 2", [4, 3, 2]),
        ("paladin 5, ranger 3", [4, 2]),
        ("paladin 5, fighter 3", [4, 2]),
        ("warlock 1", [1]),
        ("warlock 5", [0, 0, 2]),
        ("warlock 17", [0, 0, 0, 0, 4]),
        ("sorcerer 3, warlock 3", [4, 4]),
    ],
)
def test_spell_slots(typed, slots):
    assert read_kit(made(typed)).slots == slots


def test_in_2024_half_casters_round_up_together():
    assert read_kit(made("paladin 5, ranger 3", rules="2024")).slots == [4, 3, 2]


@pytest.mark.parametrize(
    ("typed", "feature", "count"),
    [
        ("barbarian 3, fighter 9", Feature.RAGE, 3),
        ("barbarian 8", Feature.BRUTAL_CRITICAL, None),
        ("fighter 11", Feature.FIGHTER_EXTRA_ATTACK, 2),
        ("fighter 4, paladin 4", Feature.EXTRA_ATTACK, None),
        ("monk 1", Feature.KI, None),
        ("monk 4, rogue 6", Feature.KI, 4),
        ("paladin 6, sorcerer 12", Feature.LAY_ON_HANDS, 30),
        ("paladin 6, sorcerer 12", Feature.AURA, 10),
        ("paladin 3, cleric 6", Feature.CHANNEL_DIVINITY, 2),
        ("warlock 2, bard 9", Feature.ELDRITCH_BLAST, 3),
        ("college of valour bard 6", Feature.EXTRA_ATTACK, 1),
    ],
)
def test_a_feature_is_counted_by_the_levels_in_its_class(typed, feature, count):
    assert read_kit(made(typed)).features.get(feature) == count


def test_dice_and_forms_go_by_class_level():
    bard = read_kit(made("bard 5, fighter 10", charisma=18))
    assert (bard.features[Feature.BARDIC_INSPIRATION], bard.inspiration_dice) == (4, 2)
    assert [read_kit(made(typed)).wild_vigor for typed in ("druid 2", "druid 8", "moon druid 9")] == [1, 2, 3]


@pytest.mark.parametrize("name", CLASSES)
def test_a_game_reads_all_that_a_class_gives_at_every_level(name):
    for level in range(1, 31):
        sheet = made(f"{name} {level}")
        read = {*read_kit(sheet).understood, *features_used(sheet), *WORKED_IN}
        assert [
            feature for feature in sheet.features if feature not in read and not saves_named(feature)
        ] == []


def test_only_the_first_class_gives_saves():
    sheet = made("paladin 6, sorcerer 2", constitution=14, charisma=18)
    assert [sheet.save(ability) for ability in Ability] == [4, 4, 6, 4, 7, 11]
    assert Competitor.of(made("monk")).traits == (Trait.HARD_HITTER, Trait.GRACEFUL_SAVE)


def test_a_fixed_save_stands_and_is_no_proficiency():
    sheet = made(None, dexterity=17, saves="dex +9")
    assert (sheet.stat("dex save").value, Competitor.of(sheet).traits) == (9, ())
    assert [term.value for term in Competitor.of(sheet).save(Ability.DEX)] == [9]
    assert Competitor.of(made(None, saves="dex, dex +9")).traits == (Trait.GRACEFUL_SAVE,)


def test_features_and_trained_skills_follow_the_level_and_written_ones_stay():
    build = builds.made(
        "barbarian 4", dexterity=14, skills="athletics, stealth x2, bluff +4", features="rages 9"
    )
    sheet = builds.edit(build, level=9).sheet()
    kit = read_kit(sheet).features
    assert (kit[Feature.RAGE], Feature.BRUTAL_CRITICAL in kit) == (9, True)
    assert [sheet.skill(name) for name in ("athletics", "stealth", "deception")] == [4, 10, 4]


@pytest.mark.parametrize(
    ("typed", "level", "read"),
    [
        ("Fighter", 5, "fighter 5"),
        ("5th-level Wizard", None, "wizard 5"),
        ("Paladin 6 / Sorc 2", 8, "paladin 6, sorcerer 2"),
        ("paladin6 sorcerer2", None, "paladin 6, sorcerer 2"),
        ("paladin, sorcerer 2", 8, "paladin 6, sorcerer 2"),
        ("fighter (Battlemaster) 3", None, "fighter 3 (battle master)"),
        ("hexblade 2", None, "warlock 2 (hexblade)"),
        ("war cleric 2", None, "cleric 2 (war)"),
        ("warlock 2 (fiend) bard 3 (lore)", None, "warlock 2 (fiend), bard 3 (lore)"),
        ("fighter-5", None, "fighter 5"),
    ],
)
def test_classes_as_people_type_them(typed, level, read):
    assert ", ".join(map(str, read_classes(typed, level))) == read


@pytest.mark.parametrize(
    ("typed", "level", "why"),
    [
        ("figter", None, "Did you mean fighter"),
        ("blood hunter 5", None, "no D&D class “blood hunter”"),
        ("paladin sorcerer", 8, "two classes"),
        ("paladin 6 sorcerr", None, "two classes"),
        ("paladin, sorcerer", 8, "each needs its level"),
        ("eldritch knight wizard", None, "subclass of the fighter"),
        ("fighter 2, fighter 3", None, "twice"),
        ("fighter 5", 3, "level 5, not 3"),
        ("fighter 0", None, "from 1 to 30"),
        ("7", None, "no D&D class"),
    ],
)
def test_a_class_in_doubt_is_refused(typed, level, why):
    with pytest.raises(Refusal, match=why):
        read_classes(typed, level)


ONCE, TWICE = Training


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Athletics, expertise in stealth, bluff +1", {"athletics": ONCE, "stealth": TWICE, "bluff": 1}),
        ("sleight of hand (expertise)", {"sleight of hand": TWICE}),
        ("stealth and perception", {"stealth": ONCE, "perception": ONCE}),
        ("arcana, history, and nature", {"arcana": ONCE, "history": ONCE, "nature": ONCE}),
        ("stealth +3 & perception +1", {"stealth": 3, "perception": 1}),
        ("expertise in stealth and insight", {"stealth": TWICE, "insight": TWICE}),
        ("Stealth|Deception", {"stealth": ONCE, "deception": ONCE}),
        ("stealth x2, insight (×2), 2x arcana", {"stealth": TWICE, "insight": TWICE, "arcana": TWICE}),
        ("acro +3, stealth (+5)", {"acrobatics": 3, "stealth": 5}),
        ('song and dance +2, "preception" +4', {"song and dance": 2, "preception": 4}),
    ],
)
def test_skills_as_people_type_them(typed, read):
    assert repr(dict(read_trained_skills(typed))) == repr(read)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("preception", "Did you mean perception"),
        ("preception +4", "Did you mean perception"),
        ("per +4", "Did you mean perception, performance or persuasion"),
        ("rope use", "needs its bonus"),
        ("expertise", "unclear"),
        ("stealth x3", "Did you mean stealth"),
        ("stealth expertise +7", "not both"),
    ],
)
def test_a_skill_in_doubt_is_refused(typed, why):
    with pytest.raises(Refusal, match=why):
        read_trained_skills(typed)


@pytest.mark.parametrize(
    ("typed", "words"),
    [("sorcerer 3", "Metamagic"), ("fighter", "Defense"), ("barbarian 20", "without limit")],
)
def test_what_a_sheet_leaves_to_its_player_is_remarked_on(typed, words):
    assert words in class_remarks(builds.made(typed))[0]
