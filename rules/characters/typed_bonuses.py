"""Skills and saves as people type them: a bare name is proficient, and a number is the whole bonus."""

import re

from rules.names import find, list_items, plain_minus
from rules.refusal import Refusal
from rules.sheet import ABILITY_WORDS, SKILLS, Ability, Training, read_skills, suggest_skill

_EXPERTISE = re.compile(r"\b(?:expertise|expert)\b(?: in\b)?")
_PROFICIENT = re.compile(r"\b(?:proficient|proficiency|prof|trained)\b(?: in\b)?")
_SAVE = re.compile(r"([a-z]+)(?: saves?| saving throws?)? ?[:=]? ?([+-]? ?[0-9]{1,2})?")


def read_trained_skills(text: str) -> dict[str, int | Training]:
    """From `athletics, stealth expertise, bluff +4`."""
    skills: dict[str, int | Training] = {}
    for item in list_items(text.lower()):
        if any(map(str.isdecimal, item)):
            if _EXPERTISE.search(item) or _PROFICIENT.search(item):
                raise Refusal(
                    f"Give “{item[:60]}” either its whole bonus or a word such as expertise, not both."
                )
            skills |= read_skills(item)
        elif item != "none":
            training = Training.EXPERTISE if _EXPERTISE.search(item) else Training.PROFICIENT
            skills[_known_skill(item)] = training
    return skills


def _known_skill(item: str) -> str:
    name = _PROFICIENT.sub("", _EXPERTISE.sub("", item)).strip(" :()")
    # "int" begins a skill's name, but means the ability.
    if name not in ABILITY_WORDS and (skill := find(name, [*SKILLS, "martial"])):
        return skill
    likely = suggest_skill(name)
    raise Refusal(
        f"The skill “{item[:60]}” is unclear. {f'Did you mean {likely}? ' if likely in SKILLS else ''}"
        "Write skills as: athletics, stealth expertise, rope use +4. A homemade one needs its bonus."
    )


def read_saves(text: str) -> dict[Ability, int | None]:
    """From `con, wis +7`. None is proficient."""
    saves: dict[Ability, int | None] = {}
    for item in list_items(plain_minus(text.lower())):
        match = _SAVE.fullmatch(item)
        if match and match[1] in ABILITY_WORDS:
            saves[ABILITY_WORDS[match[1]]] = int(match[2].replace(" ", "")) if match[2] else None
        elif item != "none":
            raise Refusal(f"The save “{item[:60]}” is unclear. Write saves as: con, wis +7")
    return saves
