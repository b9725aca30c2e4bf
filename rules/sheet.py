"""The figures of a D&D sheet, as rolls and games read them, and the portrait that any sheet may have."""

import re
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import lru_cache

from rules.entries import Term
from rules.knacks import NO_KNACK, Knack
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


class Training(IntEnum):
    """How many times the proficiency bonus counts."""

    PROFICIENT = 1
    EXPERTISE = 2


@dataclass(frozen=True, slots=True)
class ClassLevels:
    """Names are in lower case: `ClassLevels("fighter", 7, "eldritch knight")`."""

    name: str
    levels: int
    subclass: str = ""

    def __str__(self) -> str:
        return f"{self.name} {self.levels}" + (f" ({self.subclass})" if self.subclass else "")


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
_FOURTH_EDITION_SKILLS = frozenset(
    ("bluff", "diplomacy", "dungeoneering", "endurance", "heal", "intimidate", "streetwise", "thievery")
)
FIFTH_EDITION_SKILLS = tuple(sorted(SKILLS.keys() - _FOURTH_EDITION_SKILLS))
_SAME_SKILL = {"bluff": "deception", "intimidate": "intimidation", "heal": "medicine"}
_SAME_SKILL |= {newer: older for older, newer in _SAME_SKILL.items()}
#: For a list's item, whose spaces are single. All that follows the name is bounded, which keeps it linear.
_SKILL = re.compile(r"(?P<name>[^0-9]*[^\W\d_]) ?[:=]? ?(?P<bonus>[+-]? ?[0-9]{1,3})")
_ABILITY_OF = {fold(skill): ability for skill, ability in SKILLS.items()} | {"martial": Ability.INT}
ABILITY_WORDS = {word: ability for ability in Ability for word in (ability.value, ability.name.lower())}
_SAVE_WORDS = {"save", "saves", "saving", "resilient"}
_FILLER_WORDS = {"throw", "throws", "proficiency", "proficient", "prof", "in", "with", "and", "feat"}


@dataclass(slots=True)
class Scored:
    """A name, six ability scores and a level."""

    name: str
    strength: int = 10
    dexterity: int = 10
    constitution: int = 10
    intelligence: int = 10
    wisdom: int = 10
    charisma: int = 10
    level: int = 1


@dataclass(slots=True)
class Sheet(Scored):
    """Abilities are scores, not modifiers. Read bonuses with `save`, `skill` and `stat`.

    A stored character is a `rules.characters.build.Build`, which works out one of these for a match to keep.
    """

    ac: int = 10
    hp: int = 10
    size: Size = Size.MEDIUM
    #: Such as "dex saves" or "ki 5". Each game reads what it knows.
    features: tuple[str, ...] = ()
    #: Whole bonuses, which win over `training`.
    skills: dict[str, int] = field(default_factory=dict)
    #: What games remember about the character from one match to the next.
    memories: tuple[str, ...] = ()
    portrait: str = ""
    classes: tuple[ClassLevels, ...] = ()
    training: dict[str, Training] = field(default_factory=dict)
    #: Whole bonuses, by the ability's full name. They win over what the scores and features give.
    saves: dict[str, int] = field(default_factory=dict)
    #: What a check of an ability alone has besides the modifier, by the ability's full name.
    checks: dict[str, int] = field(default_factory=dict)
    #: By `roll_key`.
    knacks: dict[str, Knack] = field(default_factory=dict)
    #: What an item adds to the level's proficiency bonus.
    added_proficiency: int = 0

    @property
    def proficiency(self) -> int:
        return 2 + (self.level - 1) // 4 + self.added_proficiency

    def score(self, ability: Ability) -> int:
        score: int = getattr(self, ability.value)
        return score

    def modifier(self, ability: Ability) -> int:
        return self.score(ability) // 2 - 5

    def ability_check(self, ability: Ability) -> int:
        """Return the whole bonus of a check of the ability alone."""
        return self.modifier(ability) + self.checks.get(ability.value, 0)

    def save(self, ability: Ability) -> int:
        """The whole bonus of a saving throw."""
        usual = self.modifier(ability) + self.proficiency * self.proficient_in(ability)
        return self.saves.get(ability.value, usual)

    def proficient_in(self, save: Ability) -> bool:
        return any(save in saves_named(feature) for feature in self.features)

    def save_bonuses(self) -> dict[str, int]:
        """The saves that are more than the modifier, by the ability's full name."""
        return {a.value: self.save(a) for a in Ability if a.value in self.saves or self.proficient_in(a)}

    def skill_bonuses(self) -> dict[str, int]:
        """The whole bonus of each skill on the sheet."""
        fixed = set(map(skill_key, self.skills))
        return self.skills | {
            name: self._untrained(name) + training * self.proficiency
            for name, training in self.training.items()
            if skill_key(name) not in fixed
        }

    def trained(self, skill: str) -> int | None:
        """The bonus that the sheet lists, under this name or the other edition's."""
        listed = {fold(name): bonus for name, bonus in self.skill_bonuses().items()}
        return listed.get(fold(skill), listed.get(_SAME_SKILL.get(fold(skill), "")))

    def skill(self, skill: str) -> int:
        """The listed bonus, else the modifier of the skill's ability, else 0."""
        bonus = self.trained(skill)
        if bonus is not None:
            return bonus
        return 0 if fold(skill) == "martial" else self._untrained(skill)

    def _untrained(self, skill: str) -> int:
        ability = ability_of(skill)
        return self.ability_check(ability) if ability else 0

    @property
    def initiative(self) -> int:
        return self.skills.get("initiative", self.modifier(Ability.DEX))

    def stat(self, typed: str) -> Term:
        """The bonus of an ability, a skill, a save (`con save`) or initiative, by a name as typed."""
        if len(saves := saves_named(typed)) == 1:
            (save,) = saves
            return Term(self.save(save), f"{save.name} save")
        if fold(typed) in ("init", "initiative"):
            return Term(self.initiative, "Initiative")
        ability = find(typed, Ability)
        if ability:
            return Term(self.ability_check(Ability(ability)), Ability(ability).name)
        skill = pick(typed, dict.fromkeys([*self.skill_bonuses(), *SKILLS]), "ability or skill")
        return Term(self.skill(skill), skill.title())

    def knack(self, roll: str) -> Knack:
        """Return what bends a roll, which is named in full or by the label that `stat` gives it."""
        return self.knacks.get(roll_key(roll), NO_KNACK) if self.knacks else NO_KNACK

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


STATS = (*(ability.value for ability in Ability), *sorted(SKILLS))


def stock_sheet() -> Sheet:
    """A sturdy all-rounder, for a player who has made no sheet."""
    skills = {"athletics": 6, "endurance": 6, "acrobatics": 4, "intimidation": 3, "perception": 4}
    return Sheet("Stock", 16, 12, 16, 10, 13, 10, 5, 16, 44, features=("con saves",), skills=skills)


def sheet_or_stock(stored: str | None) -> Sheet:
    """Return the figures of a stored character, or else the stock ones."""
    # That package is written in this module's terms.
    from rules.characters.stored import load_build

    return stock_sheet() if stored is None else load_build(stored).sheet()


@lru_cache(maxsize=1024)
def saves_named(feature: str) -> frozenset[Ability]:
    """From `dex saves` or `proficient in Str and Con saving throws`, but not `advantage on dex saves`."""
    words = set(re.findall(r"\w+", feature.lower()))
    abilities = words - _SAVE_WORDS - _FILLER_WORDS
    if words & _SAVE_WORDS and abilities <= ABILITY_WORDS.keys():
        return frozenset(ABILITY_WORDS[word] for word in abilities)
    return frozenset()


def skill_key(skill: str) -> str:
    """The same for every spelling of a skill, in either edition."""
    return min(fold(skill), _SAME_SKILL.get(fold(skill), fold(skill)))


def ability_of(skill: str) -> Ability | None:
    return _ABILITY_OF.get(fold(skill))


@lru_cache(maxsize=1024)
def roll_key(roll: str) -> str:
    """Return the same for every spelling of an ability, a save or a skill."""
    if saves := saves_named(roll):
        return f"{min(saves)} save"
    return str(ABILITY_WORDS.get(fold(roll), skill_key(roll)))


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


def _parts(text: str) -> list[str]:
    return [part for part in list_items(text) if part != "none"]


PORTRAIT_LENGTH = 1000
# Discord rejects a whole message for one malformed address, so this takes only plain ones.
_PORTRAIT = re.compile(
    r"https://([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+([/?#][\w\-.~:/?#@!$&'()*+,;=%]*)?",
    re.ASCII | re.IGNORECASE,
)


def check_portrait(address: str) -> None:
    if address and (len(address) > PORTRAIT_LENGTH or not _PORTRAIT.fullmatch(address)):
        raise Refusal(
            "A portrait must be the address of an image, starting with https://, "
            f"with no spaces and {PORTRAIT_LENGTH:,} characters at most."
        )
