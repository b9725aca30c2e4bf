import pytest

from rules import codec
from rules.characters.beginning import usual_ac, usual_hp
from rules.characters.classes import CLASSES
from rules.characters.deriving import class_remarks, derive
from rules.characters.features import Feature
from rules.characters.typed import read_classes, read_trained_skills
from rules.duel.kit import read_kit
from rules.faceoff.competitor import Competitor, Trait, features_used
from rules.refusal import Refusal
from rules.sheet import Ability, Sheet, Training, saves_named


def made(typed, **given):
    classes = read_classes(typed)
    sheet = Sheet("Ana", level=sum(taken.levels for taken in classes), classes=classes, **given)
    derive(sheet)
    return sheet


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
        read = {*read_kit(sheet).understood, *features_used(sheet)}
        assert [
            feature for feature in sheet.features if feature not in read and not saves_named(feature)
        ] == []
        assert codec.load(Sheet, codec.dump(sheet)) == sheet


def test_only_the_first_class_gives_saves():
    sheet = made("paladin 6, sorcerer 2", constitution=14, charisma=18)
    assert [sheet.save(ability) for ability in Ability] == [0, 0, 2, 0, 3, 7]
    assert Competitor.of(made("monk")).traits == (Trait.HARD_HITTER, Trait.GRACEFUL_SAVE)


def test_a_whole_save_bonus_stands_and_shows_proficiency():
    sheet = Sheet("Imp", dexterity=17, saves={"dexterity": 9, "constitution": 1})
    derive(sheet)
    assert (sheet.stat("dex save").value, Competitor.of(sheet).traits) == (9, (Trait.GRACEFUL_SAVE,))
    assert [term.value for term in Competitor.of(sheet).save(Ability.DEX)] == [9]


def test_features_and_trained_skills_follow_the_level_and_written_ones_stay():
    training = {"athletics": Training.PROFICIENT, "stealth": Training.EXPERTISE}
    sheet = made("barbarian 4", dexterity=14, training=training, skills={"bluff": 4}, features=("rages 9",))
    sheet.level = 9
    derive(sheet)
    kit = read_kit(sheet).features
    assert (kit[Feature.RAGE], Feature.BRUTAL_CRITICAL in kit) == (9, True)
    assert [sheet.skill(name) for name in ("athletics", "stealth", "deception")] == [4, 10, 4]


def test_usual_armor_and_hit_points():
    sheet = made("barbarian 2, wizard 1", dexterity=14, constitution=16)
    assert (usual_ac(sheet), usual_hp(sheet)) == (15, 15 + 10 + 7)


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


def test_skills_as_people_type_them():
    read = read_trained_skills("Athletics, expertise in stealth, sleight of hand (expertise), bluff +1")
    assert [(name, repr(value)) for name, value in read.items()] == [
        ("athletics", repr(Training.PROFICIENT)),
        ("stealth", repr(Training.EXPERTISE)),
        ("sleight of hand", repr(Training.EXPERTISE)),
        ("bluff", "1"),
    ]
    for unclear in ("preception", "rope use", "expertise", "stealth expertise +7"):
        with pytest.raises(Refusal):
            read_trained_skills(unclear)


@pytest.mark.parametrize(
    ("name", "level", "words"), [("bard", 9, "Jack of All Trades (+2)"), ("barbarian", 20, "without limit")]
)
def test_what_a_sheet_cannot_show_is_remarked_on(name, level, words):
    sheet = Sheet("A", level=level, classes=read_classes(name, level))
    derive(sheet)
    assert words in class_remarks(sheet)[0]
