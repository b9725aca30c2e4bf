"""Skills as each edition names them, and as a sheet gives them."""

import re
from difflib import get_close_matches
from enum import StrEnum

from rules.knacks import Knack
from rules.names import find, fold
from rules.refusal import Refusal
from rules.sheet import STATS, Ability, Sheet

_FIFTH_NAMES = {
    "Endurance": "Constitution",
    "Heal": "Medicine",
    "Bluff": "Deception",
    "Intimidate": "Intimidation",
}
_FOURTH_NAMES = {fifth: fourth for fourth, fifth in _FIFTH_NAMES.items()}
_ABILITIES = {ability.title(): ability for ability in Ability}
_LONGEST = 24
_WORDS = re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*")

KNOWN_SKILLS = tuple(stat.title().replace(" Of ", " of ") for stat in STATS)


class Edition(StrEnum):
    FOURTH = "4e"
    FIFTH = "5e"

    def term(self, skill: str) -> str:
        """This edition's name for a skill of either."""
        return (_FIFTH_NAMES if self is Edition.FIFTH else _FOURTH_NAMES).get(skill, skill)

    @property
    def surge(self) -> str:
        """What an athlete spends before the start."""
        return "Hit Die" if self is Edition.FIFTH else "healing surge"

    @property
    def surge_skills(self) -> tuple[str, ...]:
        return self.term("Endurance"), self.term("Heal")

    @property
    def tricks(self) -> tuple[str, ...]:
        """The skills that can assist or distract in any event."""
        return self.term("Bluff"), self.term("Intimidate"), "Perception", "Stealth"


def read_skill(typed: str, edition: Edition) -> str:
    """A skill's name from a moderator's text. It may be a homemade one, but not a slip for a known one."""
    text = " ".join(typed.split())
    if len(text) > _LONGEST or not _WORDS.fullmatch(text):
        raise Refusal(f"“{text[:60]}” is no name for a skill. Use words, with {_LONGEST} characters at most.")
    known = find(text, KNOWN_SKILLS)
    if known:
        return edition.term(known)
    pieces = re.split(" (?:and|or) ", text.lower())
    if len(pieces) > 1 and set(map(fold, pieces)) & set(map(fold, KNOWN_SKILLS)):
        raise Refusal(f"“{text}” is more than one skill. Name one at a time.")
    by_key = {fold(skill): skill for skill in KNOWN_SKILLS}
    near = [key for key in by_key if key.startswith(fold(text))]
    near = near or get_close_matches(fold(text), by_key, cutoff=0.8)
    if near:
        raise Refusal(f"There is no skill “{text}”. Did you mean {edition.term(by_key[near[0]])}?")
    return text.capitalize()


def other_name(skill: str) -> str | None:
    """What the other edition calls a skill, if they differ."""
    return _FIFTH_NAMES.get(skill) or _FOURTH_NAMES.get(skill)


def skill_bonus(sheet: Sheet, skill: str) -> int:
    """The bonus written under either edition's name, else the ability's modifier."""
    for name in filter(None, (skill, other_name(skill))):
        if (written := sheet.trained(name)) is not None:
            return written
    return sheet.ability_check(_ABILITIES[skill]) if skill in _ABILITIES else sheet.skill(skill)


def skill_knack(sheet: Sheet, skill: str) -> Knack:
    """Return what bends the roll that `skill_bonus` is for."""
    other = other_name(skill)
    return sheet.knack(
        other if other and sheet.trained(skill) is None and sheet.trained(other) is not None else skill
    )
