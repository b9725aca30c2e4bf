"""One monster, in every form that it may come in."""

import re

import pytest

from rules.sheet import Ability, Size
from tests.bot.services.imports.dnd.samples import ABILITIES, HOUND, built, monster, opened, scores
from tests.bot.services.imports.files import read, refusal
from tests.rules.characters.builds import edit

TABLE = "STR DEX CON INT WIS CHA\n18 (+4) 13 (+1) 16 (+3) 5 (−3) 12 (+1) 7 (−2)"
OF_2024 = """Bog Hound
Large Monstrosity, Unaligned
AC 14\t\t  Initiative +1 (11)
HP 68 (8d10 + 24)
MOD SAVE   MOD SAVE   MOD SAVE
Str 18 +4 +4   Dex 13 +1 +1   Con 16 +3 +6
Int 5 −3 −3   Wis 12 +1 +1   Cha 7 −2 +1
Skills Percep-
tion +4, Sleight of
Hand +4
CR 5 (XP 1,800; PB +3)
Howl. Wisdom
Saving Throw: DC 12, against a door that has
AC 10 and little else.
"""
MARKDOWN = """___
> ## Bog Hound
>*Large monstrosity, unaligned*
> ___
> - **Armor Class** 14 (natural armor)
> - **Hit Points:** 68 (8d10 + 24)
>
>|STR|DEX|CON|INT|WIS|CHA|
>|:---:|:---:|:---:|:---:|:---:|:---:|
>|18 (+4)|13 (+1)|16 (+3)|5 (&minus;3)|12 (+1)|7 (-2)|
> - **Saving Throws** :: Constitution +6, Charisma +1
> - **Skills** [Perception](/skills#perception) +4, Sleight of Hand +4
> - **Challenge** 5 (1,800 XP)
"""
PAIRS = zip(TABLE.split()[:6], re.findall(r"\d+ \(.*?\)", TABLE), strict=True)
BONUSES = {"saving-throw-con": 6, "saving-throw-cha": 1, "skill-perception": 4, "skill-sleight-of-hand": 4}
FORMS = {
    "2014": HOUND,
    "2024": OF_2024,
    "small capitals": OF_2024.replace("Str", "S tr").replace("Wis ", "W IS "),
    "markdown": MARKDOWN,
    "web page": "Monsters\nSign in\n" + HOUND.replace(TABLE, "\n".join(map("\n".join, PAIRS))),
    "one line": HOUND.replace("\n", " "),
    "windows": HOUND.replace("\n", "\r\n\r\n").replace(" ", "\xa0"),
    "5e-database": monster(
        armor_class=[{"type": "natural", "value": 12}, {"type": "armor", "value": 14}],
        proficiencies=[{"value": value, "proficiency": {"index": key}} for key, value in BONUSES.items()],
    ),
    "open5e 1": monster(
        challenge_rating="5",
        strength_save=None,
        constitution_save=6,
        charisma_save=1,
        perception=4,
        skills={"sleight_of_hand": 4},
    ),
    "open5e 2": {
        "results": [
            {
                "name": "Bog Hound",
                "size": {"name": "Large"},
                "type": {"name": "Monstrosity"},
                "armor_class": 14,
                "hit_points": 68,
                "challenge_rating": 5.0,
                "ability_scores": {name: monster()[name] for name in ABILITIES},
                "saving_throws": {"constitution": 6, "charisma": 1},
                "skill_bonuses": {"perception": 4, "sleight_of_hand": 4},
            }
        ]
    },
    "spreadsheet": "name,cr,size,type,ac,hp,str,dex,con,intel,wis,cha,str_save,con_save,wis_save,cha_save,"
    "perception,stealth,sleight_of_hand,features\n"
    "Bog Hound,5,Large,Monstrosity,14 (hide),68 (8d10 + 24),18 (+4),13,16,5,12,7,4,6,0,1,4,NA,4,NA",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_figures(form):
    sheet, warnings = opened(FORMS[form])
    assert (sheet.name, sheet.level, sheet.ac, sheet.hp, sheet.size) == ("Bog Hound", 5, 14, 68, Size.LARGE)
    assert scores(sheet) == (18, 13, 16, 5, 12, 7)
    assert sheet.save_bonuses() == {"constitution": 6, "charisma": 1}
    assert sheet.skill_bonuses() == {"perception": 4, "sleight of hand": 4}
    assert ("type monstrosity" in sheet.features, warnings) == (True, "")


@pytest.mark.parametrize(
    ("words", "feature"),
    [
        ("Multiattack. It makes three attacks: one with its bite and two with its paws.", "extra attack 2"),
        (
            "Multiattack. It makes one Bite attack and three Paw attacks and uses Howl twice.",
            "extra attack 3",
        ),
        ("Multiattack. It makes two Bite attacks or four Spit attacks.", "extra attack 1"),
        (
            "Multiattack. It makes four attacks with its paws, uses Howl, and makes one Bite.",
            "extra attack 4",
        ),
        ("Multiattack. It makes two attacks, only one of which can be a bite.", "extra attack 1"),
        ("Multiattack. It makes two attacks, each one with a different paw.", "extra attack 1"),
        ("Multiattack. It makes three attacks—one with its bite and two with its paws.", "extra attack 2"),
        ("Multiattack. It makes two attacks with its paws or tail and one with its bite.", "extra attack 2"),
        ("Multiattack. It makes two Paw attacks against one target.", "extra attack 1"),
        ("Spellcasting. It has:\n1st level (4 slots): mud\n2nd level (2 slots): more mud", "slots 4/2"),
        ("Multiattack.It makes three Root attacks.", "extra attack 2"),
        ("Sneak Attack (1/Turn). It bites harder.", "sneak attack"),
    ],
)
def test_traits_that_a_game_reads(words, feature):
    assert feature in opened(OF_2024 + words)[0].features


@pytest.mark.parametrize(
    ("rating", "proficiency"), [("0", 2), ("1/8", 2), ("½", 2), ("4", 2), ("5", 3), ("17", 6), ("30", 9)]
)
def test_the_challenge_rating_gives_the_proficiency_bonus(rating, proficiency):
    assert opened(HOUND.replace("Challenge 5", f"Challenge {rating}"))[0].proficiency == proficiency


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("Large", "Medium or Small", "Two sizes"),
        ("Challenge 5", "", "No challenge rating"),
        ("Large monstrosity, unaligned\n", "", "No size"),
        ("13 (+1)", "13 (+3)", "DEX 13 is written with +3"),
        ("Perception +4,", "Perception lots,", "“Perception lots"),
        ("Con +6", "Luck +6", "“luck” is unclear"),
        ("Armor Class 14", "Armor Class 14 + PB", "without “+ PB"),
        ("its paws.", "its paws. If both hit, it can make one tail attack.", "a further attack"),
        ("Challenge 5", "Challenge 1 5", "No challenge rating"),
        ("three attacks", "as many attacks as it has heads", "Multiattack"),
    ],
)
def test_nothing_is_guessed_in_silence(old, new, warning):
    assert warning in opened(HOUND.replace(old, new))[1]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Hit Points 68", "", "no Hit Points"),
        ("68 (8d10 + 24)", "8d10 + 24", "no Hit Points"),
        (" 7 (−2)", "", "no set of six scores"),
        ("Bog Hound\n", "", "no name"),
        ("18 (+4)", "48 (+19)", "Strength must be from 1 to 30"),
    ],
)
def test_a_stat_block_with_a_part_missing_is_refused(old, new, cause):
    assert cause in refusal(HOUND.replace(old, new))


def test_a_file_may_hold_several():
    blocks = OF_2024 + MARKDOWN.replace("Bog", "Fen") + HOUND.replace("Bog", "Huge")
    assert [sheet.name for sheet in read(blocks)] == ["Bog Hound", "Fen Hound", "Huge Hound"]
    assert [sheet.name for sheet in read([monster("Imp"), monster("Elk")])] == ["Imp", "Elk"]
    sheet, warnings = opened([monster(), monster(hit_points=1)])
    assert (sheet.hp, "only the first" in warnings) == (68, True)


@pytest.mark.parametrize(
    "table",
    [
        "STR DEX CON INT WIS CHA\n18 (+4) 1 3 (+1) 16 (+3) 5 (-3) 12 (+1) 7 (-2)",
        "STR DEX CON INT WIS CHA\n18 (+4) 13 (+1) 16 (+3) 5 (-3) 12 (+1) 1 7 (+3)",
        "STR DEX CON INT WIS CHA\n18 1 3 16 5 12 7",
        "STR DEX CON INT WIS CHA\n18 1 3 16 5 12 7\n+4 +1 +3 -3 +1 -2",
        "Str 18 +4 +4 Dex 1 5 +2 +2 Con 16 +3 +6\nInt 5 -3 -3 Wis 12 +1 +1 Cha 7 -2 +1",
    ],
)
def test_a_score_that_a_space_has_split_is_refused(table):
    assert "more than six scores" in refusal(HOUND.replace(TABLE, table))


@pytest.mark.parametrize(
    "between",
    ["Legacy\nThis doesn’t reflect the latest rules and lore. Learn More", "It smells of wet peat."],
)
def test_a_line_under_the_name_is_not_the_name(between):
    assert opened(HOUND.replace("Bog Hound", f"Bog Hound\n{between}"))[0].name == "Bog Hound"


@pytest.mark.parametrize("heading", ["Bog Hound      CR 5 Soldier", "Bog Hound (CR 5)", "Bog Hound\nCR 5"])
def test_a_rating_beside_the_name_is_no_part_of_it(heading):
    sheet, _ = opened(HOUND.replace("Challenge 5 (1,800 XP)", "").replace("Bog Hound", heading))
    assert (sheet.name, sheet.level) == ("Bog Hound", 5)


def test_a_monsters_figures_follow_its_scores():
    sheet = edit(built(HOUND)[0], dexterity=15, constitution=18, wisdom=14).sheet()
    assert (sheet.ac, sheet.hp, sheet.save(Ability.CON), sheet.skill("perception")) == (15, 76, 7, 5)


HERO = """{}
Armor Class 18 (chain mail, shield)
Hit Points 67 (7d10 + 21)
STR DEX CON INT WIS CHA
18 (+4) 12 (+1) 16 (+3) 10 (+0) 12 (+1) 8 (-1)
Saving Throws Str +8, Dex +2, Con +7
"""


@pytest.mark.parametrize(
    "heading",
    [
        "Osk\nLevel 7 Fighter",
        "Osk, Level 7 Fighter\nMedium humanoid, neutral",
        "Osk\nMedium humanoid (human), 7th-level fighter",
        "Osk\nMedium humanoid, neutral\nClass: Fighter 7",
        "Osk\nLevel 7 Hill Dwarf Fighter",
    ],
)
def test_a_stat_block_with_a_class_is_of_that_class(heading):
    build, warnings = built(HERO.format(heading))
    assert (build.name, str(*build.classes), build.sheet().hp, "challenge" in warnings) == (
        "Osk",
        "fighter 7",
        67,
        False,
    )
    sheet = edit(build, level=9).sheet()
    assert (sheet.ac, sheet.hp, sheet.save(Ability.STR), sheet.proficient_in(Ability.DEX)) == (
        18,
        85,
        9,
        False,
    )


def test_a_number_in_a_name_is_no_level():
    assert built(HOUND.replace("Bog Hound", "Cult Warlock 2"))[0].classes == ()


@pytest.mark.parametrize(
    ("tool", "file"),
    [
        ("5e.tools", {"monster": [{"name": "Imp", "str": 6, "hp": {"average": 10}}]}),
        ("5e.tools", {"name": "Imp", "type": "fiend", "str": 6, "hp": {"average": 10}}),
        ("Improved Initiative", {"Name": "Imp", "HP": {"Value": 10}, "Abilities": {"Str": 6}}),
        ("Tetra-cube", {"name": "Imp", "hitDice": 3, "strPoints": 6}),
    ],
)
def test_another_tools_monster_is_refused_with_what_to_do(tool, file):
    assert re.search(f"{tool}.*Paste the stat block", refusal(file))
