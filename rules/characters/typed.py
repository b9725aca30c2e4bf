"""Classes, skills and saves as people type them: `paladin 6, sorcerer 2`, `stealth expertise`, `wis +7`."""

import re
from difflib import get_close_matches

from rules.characters.classes import CLASSES, Rules
from rules.names import NAME_LIMIT, clean_name, find, fold, list_items, listing, plain_minus
from rules.refusal import Refusal
from rules.sheet import ABILITY_WORDS, SKILLS, Ability, ClassLevels, Size, Training

_SHORT = {
    "barb": "barbarian",
    "pally": "paladin",
    "sorc": "sorcerer",
    "sorceror": "sorcerer",
    "wiz": "wizard",
}
_CLASS_WORDS = {name: name for name in CLASSES} | _SHORT
#: The subclasses whose name alone says the class.
_SUBCLASSES = {
    "artificer": "alchemist, armorer, artillerist, battle smith",
    "barbarian": "berserker, totem, zealot",
    "bard": "glamour, lore, swords, valor",
    "cleric": "life, light, tempest, trickery",
    "druid": "land, moon, spores",
    "fighter": "battle master, cavalier, champion, eldritch knight, samurai",
    "monk": "four elements, kensei, open hand",
    "paladin": "ancients, devotion, vengeance",
    "ranger": "beast master, gloom stalker, hunter",
    "rogue": "arcane trickster, assassin, swashbuckler, thief",
    "sorcerer": "divine soul, draconic",
    "warlock": "archfey, fiend, great old one, hexblade",
    "wizard": "abjuration, abjurer, bladesinging, divination, diviner, evocation, evoker, illusionist",
}
_CLASS_OF = {subclass: name for name, listed in _SUBCLASSES.items() for subclass in listed.split(", ")}
_RESPELLED = {"valour": "valor", "armourer": "armorer", "bladesinger": "bladesinging"} | {
    subclass.replace(" ", ""): subclass for subclass in _CLASS_OF
}
#: A blood hunter or a monster hunter is no ranger.
_OTHER_HUNTER = re.compile(r"(?<=\w )(?<!\bthe )hunter\b")
_BETWEEN = re.compile(r"[,;/+&|\n]|\band\b")
#: A subclass that follows its level, as in "warlock 2 (fiend)".
_AFTER_THE_LEVEL = re.compile(r"(?<![0-9])([0-9]++) *+(\([^()]*+\))")
_WORD = re.compile(r"((?:(?<!\w)-)?[0-9]+(?:\.[0-9]+)?)(?:st|nd|rd|th)?|([^\W\d_]+)")
_FILLER = ("level", "levels", "lvl", "lv")
_EXAMPLE = "Write it like this: paladin 6, sorcerer 2"
_HIGHEST = 30
_SMALL = "halfling|gnome|goblin|kobold|fairy"
_SPECIES = re.compile(
    r"\b(?:(?:lightfoot|stout|rock|forest|deep|hill|mountain|high|wood|dark|variant|half)[ -]?)?"
    rf"(?:({_SMALL})|human|elf|drow|dwarf|orc|tiefling|dragonborn|goliath|aasimar|tabaxi|warforged)\b",
    re.IGNORECASE,
)


def read_rules(typed: str) -> Rules:
    known = dict.fromkeys(("2014", "5e", "5.1"), Rules.OF_2014) | dict.fromkeys(
        ("2024", "5.5e", "5.2"), Rules.OF_2024
    )
    if fold(typed) not in known:
        raise Refusal(f"There are no rules “{typed[:60]}”. Choose 2014 or 2024.")
    return known[fold(typed)]


def species_size(classes: str) -> Size | None:
    """Return the size of a species that stands with the class, as in `halfling rogue 3`."""
    found = _SPECIES.search(classes)
    return (Size.SMALL if found[1] else Size.MEDIUM) if found else None


def species_remarks(classes: str) -> list[str]:
    """Return what to say of a species that stands with the class."""
    found = _SPECIES.search(classes)
    remark = "sets only the size. Give what else it adds in the scores, skills, features and bonuses."
    return [f"The species, {found[0].lower()}, {remark}"] if found else []


def read_classes(typed: str, level: int | None = None, usual_level: int = 1) -> tuple[ClassLevels, ...]:
    """`level` is the character's, if it was given too. A lone class with no number has `usual_level`."""
    texts = _BETWEEN.split(_AFTER_THE_LEVEL.sub(r"\2 \1", _SPECIES.sub("", typed.lower())))
    parts = [part for text in texts for part in _runs(_words(text))]
    if not parts:
        raise _unknown(typed)
    read = [_class(part) for part in parts]
    names = [name for name, _, _ in read]
    if twice := next((name for name in CLASSES if names.count(name) > 1), None):
        raise Refusal(f"The class {twice} is there twice. Give it once, with all its levels.")
    given = [levels for _, levels, _ in read if levels]
    rest = (level or usual_level) - sum(given)
    if len(given) < len(read) and len(read) > 1 and (len(read) - len(given) > 1 or not level or rest < 1):
        raise Refusal(f"With several classes, each needs its level. {_EXAMPLE}")
    if len(given) == len(read) and level is not None and rest:
        raise Refusal(
            f"The classes come to level {sum(given)}, not {level}. Leave level out, and it follows."
        )
    return tuple(ClassLevels(name, levels or rest, subclass) for name, levels, subclass in read)


def _words(text: str) -> list[str]:
    return [
        number or _RESPELLED.get(word, word) for number, word in _WORD.findall(text) if word not in _FILLER
    ]


def _runs(words: list[str]) -> list[list[str]]:
    """`paladin 6 sorcerer 2` needs no comma."""
    numbers = [index for index, word in enumerate(words) if word[-1].isdecimal()]
    if len(numbers) < 2:
        return [words] if words else []
    cuts = numbers[1:] if numbers[0] == 0 else [index + 1 for index in numbers[:-1]]
    return [words[start:stop] for start, stop in zip([0, *cuts], [*cuts, len(words)], strict=True)]


def _class(words: list[str]) -> tuple[str, int | None, str]:
    """The class, its levels and its subclass."""
    number = next((word for word in words if word[-1].isdecimal()), None)
    if number and not (number.isdecimal() and 1 <= int(number) <= _HIGHEST):
        raise Refusal(f"A class’s level must be from 1 to {_HIGHEST}, not {number[:9]}.")
    names = {_CLASS_WORDS[word] for word in words if word in _CLASS_WORDS}
    others = [word for word in words if word != number and word not in _CLASS_WORDS]
    subclass = " ".join(others)
    named = _OTHER_HUNTER.sub("", subclass)
    implied = {name for known, name in _CLASS_OF.items() if f" {known} " in f" {named} "}
    misspelled = any(get_close_matches(word, CLASSES.keys() - names, cutoff=0.8) for word in others)
    if len(names) > 1 or (names and misspelled):
        raise Refusal(f"“{' '.join(words)[:60]}” seems to name two classes. {_EXAMPLE}")
    if names and implied and not names & implied:
        raise Refusal(f"“{subclass[:60]}” is a subclass of the {min(implied)}, not of the {min(names)}.")
    if len(names or implied) != 1 or len(subclass) > NAME_LIMIT:
        raise _unknown(" ".join(word for word in words if word != number) or " ".join(words))
    return min(names or implied), int(number) if number else None, subclass


def _unknown(typed: str) -> Refusal:
    near = get_close_matches(typed[:60], [*CLASSES, *_CLASS_OF], n=1, cutoff=0.75)
    advice = f"Did you mean {near[0]}?" if near else f"Choose {listing(CLASSES, 'or')}."
    return Refusal(
        f"There is no D&D class “{typed[:60]}”. {advice} "
        "For another class, leave it out and write its features."
    )


INITIATIVE = "initiative"
#: What games roll by themselves. Martial is a house rule of duels.
_KNOWN = {fold(name): name for name in (*SKILLS, "martial", INITIATIVE)}
_EXPERTISE = re.compile(r"\b(?:expertise|expert)\b(?: in\b)?|(?<![a-z])[x×] ?2\b|\b2 ?[x×](?![a-z])")
_PROFICIENT = re.compile(r"\b(?:proficient|proficiency|prof|trained)\b(?: in\b)?")
#: For a list's item, whose spaces are single. All that follows the name is bounded, which keeps it linear.
_NUMBERED = re.compile(r"([^0-9]*[^\W\d_]\"?) ?[:=]? ?\(?([+-]? ?[0-9]{1,3})\)?")
_JOINED = re.compile(r"(?:^| )and |[&/]| \+ (?=[^0-9])")
_SAVE = re.compile(r"([a-z]+)(?: saves?| saving throws?)? ?[:=]? ?([+-]? ?[0-9]{1,2})?")


def read_trained_skills(text: str) -> list[tuple[str, int | Training]]:
    """Read `athletics, stealth expertise, bluff +4`. A bare name is proficient, and a number is the bonus."""
    items = list_items(plain_minus(text.lower()).replace("|", ","))
    return [skill for item in items if item != "none" for skill in _skills_in(item[:200])]


def _skills_in(item: str) -> list[tuple[str, int | Training]]:
    """Only known skills are joined by `and`, as a homemade one may have that in its name."""
    parts = [part.strip() for part in _JOINED.split(item) if part.strip()]
    if not (parts and find(_bare(re.sub("[-+:=0-9]", " ", _EXPERTISE.sub("", parts[0]))), _KNOWN.values())):
        return [_skill(item)]
    if (lead := _EXPERTISE.match(item)) and lead[0].endswith(" in"):
        parts = [f"expertise {part}" for part in parts]
    return [_skill(part) for part in parts]


def _bare(item: str) -> str:
    return _PROFICIENT.sub("", _EXPERTISE.sub("", item)).strip(" :()")


def _skill(item: str) -> tuple[str, int | Training]:
    name = _bare(item)
    if numbered := _NUMBERED.fullmatch(name):
        if name != item.strip(" :()"):
            raise Refusal(f"Give “{item[:60]}” either its whole bonus or a word such as expertise, not both.")
        return read_skill_name(numbered[1]), int(numbered[2].replace(" ", ""))
    if name and (skill := read_skill_name(name)) in (*SKILLS, "martial"):
        return skill, Training.EXPERTISE if _EXPERTISE.search(item) else Training.PROFICIENT
    raise Refusal(
        f"The skill “{item[:60]}” is unclear. "
        "Write skills as: athletics, stealth expertise, rope use +4. A homemade one needs its bonus."
    )


def read_skill_name(typed: str) -> str:
    """Return a known skill in full, or a homemade one. One that is like a known skill must be in quotes."""
    name = typed.strip('"“”')
    # "int" begins a skill's name, but means the ability.
    if name != typed or name in ABILITY_WORDS:
        return clean_name(name)
    if known := find(name, _KNOWN.values()):
        return known
    if likely := likely_skills(name):
        raise Refusal(
            f"There is no skill “{name[:60]}”. Did you mean {listing(likely, 'or')}? "
            "For a homemade skill of that name, put it in quotation marks."
        )
    return clean_name(name)


def written_skill(name: str) -> str:
    """Return a skill's name as `read_skill_name` takes it."""
    is_doubtful = find(name, _KNOWN.values()) or likely_skills(name) or _JOINED.search(name)
    return f'"{name}"' if is_doubtful and name not in (*_KNOWN.values(), *ABILITY_WORDS) else name


def likely_skills(name: str) -> list[str]:
    """Return the known skills for which this name may be a slip."""
    key = fold(name)[:60]
    near = [known for known in _KNOWN if known.startswith(key)] or get_close_matches(key, _KNOWN, 1, 0.8)
    return [_KNOWN[known] for known in near]


def skill_warning(skill: str) -> str | None:
    """Return what to say of a skill that no game rolls by itself."""
    if fold(skill) in _KNOWN or skill in list(Ability):
        return None
    likely = listing(likely_skills(skill), "or")
    advice = f"Did you mean {likely}?" if likely else "It counts only where a roll or an event names it."
    return f"No game knows the skill “{skill}”. {advice}"


def read_saves(text: str) -> list[tuple[Ability, int | None]]:
    """Read `con, wis +7`. None is proficient."""
    saves = []
    for item in list_items(re.sub(r"\band\b|[&/|]", ",", plain_minus(text.lower()))):
        match = _SAVE.fullmatch(item)
        if match and match[1] in ABILITY_WORDS:
            saves.append((ABILITY_WORDS[match[1]], int(match[2].replace(" ", "")) if match[2] else None))
        elif item != "none":
            raise Refusal(f"The save “{item[:60]}” is unclear. Write saves as: con, wis +7")
    return saves
