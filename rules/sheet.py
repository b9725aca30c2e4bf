"""The D&D sheet that Face Off, Dueling and the Olympics read."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import IntEnum, StrEnum

from rules import codec
from rules.entries import Term
from rules.names import clean_name, find, fold, list_items, pick, plain_minus
from rules.refusal import Refusal


class Ability(StrEnum):
    STR = "strength"
    DEX = "dexterity"
    CON = "constitution"
    INT = "intelligence"
    WIS = "wisdom"
    CHA = "charisma"


class Size(IntEnum):
    TINY = 1
    SMALL = 2
    MEDIUM = 3
    LARGE = 4
    HUGE = 5
    GARGANTUAN = 6

    @classmethod
    def named(cls, typed: str) -> "Size":
        return cls[pick(typed, [size.name.lower() for size in cls], "size").upper()]


_SKILLS_BY_ABILITY = {
    Ability.STR: "athletics",
    Ability.DEX: "acrobatics, sleight of hand, stealth, thievery",
    Ability.CON: "endurance",
    Ability.INT: "arcana, history, investigation, nature, religion",
    Ability.WIS: "animal handling, dungeoneering, heal, insight, medicine, perception, survival",
    Ability.CHA: "bluff, deception, diplomacy, intimidate, intimidation, performance, persuasion, streetwise",
}
#: The skills of the fourth and fifth editions, with the ability that an untrained one falls back on.
SKILLS = {skill: ability for ability, skills in _SKILLS_BY_ABILITY.items() for skill in skills.split(", ")}
_SAME_SKILL = {"bluff": "deception", "intimidate": "intimidation", "heal": "medicine"}
_SAME_SKILL |= {newer: older for older, newer in _SAME_SKILL.items()}
#: For a list's item, whose spaces are single. All that follows the name is bounded, which keeps it linear.
_SKILL = re.compile(r"(?P<name>[^0-9]*[^\W\d_]) ?[:=]? ?(?P<bonus>[+-]? ?[0-9]{1,3})")
_MOST_LISTED = 40


@dataclass(slots=True)
class Sheet:
    """Abilities are scores, not modifiers. A skill's number is its whole bonus."""

    name: str
    strength: int = 10
    dexterity: int = 10
    constitution: int = 10
    intelligence: int = 10
    wisdom: int = 10
    charisma: int = 10
    level: int = 1
    ac: int = 10
    hp: int = 10
    size: Size = Size.MEDIUM
    #: As the player wrote them, such as "dex saves" or "ki 5". Each game reads the ones that it knows.
    features: tuple[str, ...] = ()
    skills: dict[str, int] = field(default_factory=dict)
    #: What games remember about the character from one match to the next.
    memories: tuple[str, ...] = ()
    portrait: str = ""

    @property
    def proficiency(self) -> int:
        return 2 + (self.level - 1) // 4

    def score(self, ability: Ability) -> int:
        score: int = getattr(self, ability.value)
        return score

    def modifier(self, ability: Ability) -> int:
        return self.score(ability) // 2 - 5

    def trained(self, skill: str) -> int | None:
        """The bonus written on the sheet, under this name or the other edition's."""
        written = {fold(name): bonus for name, bonus in self.skills.items()}
        return written.get(fold(skill), written.get(_SAME_SKILL.get(fold(skill), "")))

    def skill(self, skill: str) -> int:
        """The written bonus, else the modifier of the skill's ability, else 0."""
        bonus = self.trained(skill)
        if bonus is not None:
            return bonus
        ability = next((ability for name, ability in SKILLS.items() if fold(name) == fold(skill)), None)
        return self.modifier(ability) if ability else 0

    def stat(self, typed: str) -> Term:
        """The modifier of an ability or a skill, by a name as typed."""
        ability = find(typed, Ability)
        if ability:
            return Term(self.modifier(Ability(ability)), Ability(ability).name)
        skill = pick(typed, dict.fromkeys([*self.skills, *SKILLS]), "ability or skill")
        return Term(self.skill(skill), skill.title())

    def feature(self, *names: str) -> str | None:
        """The feature that goes by any of these names, as it is written on the sheet."""
        keys = {fold(name) for name in names}
        return next((feature for feature in self.features if fold(feature) in keys), None)

    def check(self) -> None:
        """Refuse a sheet that no character could have."""
        clean_name(self.name)
        limits = {ability.value: 30 for ability in Ability} | {"level": 30, "ac": 50, "hp": 9999}
        for name, most in limits.items():
            if not 1 <= getattr(self, name) <= most:
                label = name.upper() if len(name) == 2 else name.title()
                raise Refusal(f"{label} must be from 1 to {most}, not {getattr(self, name)}.")
        if max(len(self.features), len(self.skills)) > _MOST_LISTED:
            raise Refusal(f"A sheet can list {_MOST_LISTED} features and {_MOST_LISTED} skills at most.")


STATS = (*(ability.value for ability in Ability), *sorted(SKILLS))
#: Martial is a house rule of duels.
_ROLLED = {fold(name): name for name in (*STATS, "martial")}


def stock_sheet(name: str = "Stock") -> Sheet:
    """A sturdy all-rounder, for a player who has made no sheet."""
    skills = {"athletics": 6, "endurance": 6, "acrobatics": 4, "intimidation": 3, "perception": 4}
    return Sheet(name, 16, 12, 16, 10, 13, 10, 5, 16, 44, features=("con saves",), skills=skills)


def sheet_or_stock(stored: str | None) -> Sheet:
    return stock_sheet() if stored is None else codec.load(Sheet, stored)


def read_features(text: str) -> tuple[str, ...]:
    """From `rage 3, extra attack`."""
    features = tuple(dict.fromkeys(_parts(text.lower())))
    for feature in features:
        if len(feature) > 60:
            raise Refusal(f"The feature “{feature[:30]}…” is too long. Put commas between features.")
    return features


def read_skills(text: str) -> dict[str, int]:
    """From `athletics +10, bluff +4`."""
    skills = {}
    for part in _parts(plain_minus(text.lower())):
        match = _SKILL.fullmatch(part)
        if not match:
            raise Refusal(f"The skill “{part[:60]}” is unclear. Write skills as: athletics +10, bluff +4")
        skills[clean_name(match["name"])] = int(match["bonus"].replace(" ", ""))
    return skills


def skill_warning(skill: str) -> str | None:
    """What to say of a written skill that no game rolls by itself. It may be a slip, or homemade."""
    if fold(skill) in _ROLLED:
        return None
    near = [_ROLLED[key] for key in get_close_matches(fold(skill), _ROLLED, n=1, cutoff=0.75)]
    likely = find(skill, _ROLLED.values()) or next(iter(near), None)
    advice = f"Did you mean {likely}?" if likely else "It counts only where a roll or an event names it."
    return f"No game knows the skill “{skill}”. {advice}"


def _parts(text: str) -> list[str]:
    return [part for part in list_items(text) if part != "none"]
