"""What every reader fills in."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction

from rules.characters.classes import CLASSES, has_known_classes
from rules.characters.deriving import derive, save_feature, subject
from rules.characters.features import Feature
from rules.names import NAME_LIMIT, fold, signed, tidy_name
from rules.refusal import Refusal
from rules.sheet import SKILLS, Ability, ClassLevels, Sheet, Size, Training

INITIATIVE = "initiative"
TYPES = (
    *("aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey"),
    *("fiend", "giant", "humanoid", "monstrosity", "ooze", "plant", "undead"),
)
SIZE_WORD = "|".join(size.name for size in Size)
TYPE_WORD = "|".join(TYPES)
_MOST_CLASSES = 30
_SKILL_BY_KEY = {fold(skill): skill for skill in SKILLS}
_RATING = re.compile(r"(?:cr)?\+?([0-9]{1,2}(?:\.[0-9]{1,9})?(?:e[+-]?0?[01])?|1/[248])(?:\(.*\))?")
_SLOTS = re.compile(r"\b([1-9])(?:st|nd|rd|th)[ -]level \(([0-9]) ([1-9](?=..-level))?")
#: What no class gives by level alone.
_CHOSEN = (
    *(Feature.EMPOWERED, Feature.HEIGHTENED, Feature.TWINNED),
    *(Feature.HEX, Feature.HUNTERS_MARK, Feature.ELDRITCH_BLAST),
    *("Tavern Brawler", "Unarmed Fighting"),
)
_NEED_MORE = (Feature.FAVORED_ENEMY, Feature.CREATURE_TYPE, Feature.INSPIRATION, Feature.SPELLCASTING)
_OF_A_CLASS = {fold(name): name.lower() for name in (*Feature, "Martial Arts") if name not in _NEED_MORE}
_OF_A_CLASS["reckless"] = Feature.RECKLESS_ATTACK.lower()
_OF_ANYONE = {fold(name): name.lower() for name in _CHOSEN}
_COUNTS = {word: n for n, word in enumerate(("one", "two", "three", "four", "five", "six", "seven"), 1)}
_COUNTS |= {"eight": 8, "nine": 9, "once": 1, "twice": 2} | {str(n): n for n in range(1, 10)}
_COUNT = rf"(?:{'|'.join(_COUNTS)})\b"
_SENTENCES = re.compile(rf"\b((?:makes?(?: either)?|attacks) {_COUNT}[^.]*)\.?([^.]*)")
#: Where another choice begins, or more is said of the attacks already counted.
_END = re.compile(
    rf":|\bor (?:{_COUNT}|(?:(?!and )\w+ ){{0,3}}(?:makes?\b|attacks {_COUNT}))"
    rf"|\b(?:only|each|replaces?|of which|of them)\b|(?<=attacks)[ ,(—–-]+(?={_COUNT} (?:with|to|using)\b)"
)
_NO_ATTACK = re.compile(rf"\b(?:uses?|casts?)\b.*?(?=\bmakes?\b|$)|\b(?:against|at|within|to) {_COUNT}")
_FURTHER = re.compile(rf"\bmakes? (?:an?\b|another|{_COUNT})[^.]*\battack")
_ADDS = re.compile(r"\b(?:if|also|then)\b")
_SWAPS = re.compile(r"\b(?:instead|in place|replace|alternatively)")


@dataclass(slots=True)
class Creature:
    """Give it its classes or its challenge rating, and its scores, before what rests on them."""

    sheet: Sheet
    monster: bool = False
    #: What could not be worked out, and what was put in its place.
    notes: list[str] = field(default_factory=list)
    #: What an item or a feat adds to the level's proficiency bonus.
    added_proficiency: int = 0

    @classmethod
    def named(cls, name: str, monster: bool = False) -> "Creature":
        if not name.strip():
            raise Refusal("It has no name.")
        creature = cls(Sheet(tidy_name(name)), monster)
        if len(name) > NAME_LIMIT:
            creature.notes.append(f"The name is cut to {NAME_LIMIT} characters.")
        return creature

    @property
    def proficiency(self) -> int:
        return max(1, self.sheet.proficiency + self.added_proficiency)

    @property
    def half_rounded_up(self) -> float:
        """The multiplier that gives half the proficiency bonus rounded up, though totals round down."""
        return 0.5 + 0.75 / self.proficiency

    def set_classes(self, classes: Iterable[ClassLevels]) -> None:
        taken = tuple(
            ClassLevels(_words(it.name) or "unnamed", it.levels, _words(it.subclass)) for it in classes
        )
        if not 0 < len(taken) <= _MOST_CLASSES or min(each.levels for each in taken) < 1:
            raise Refusal("It needs a class, and at least one level in each that it has.")
        self.sheet.classes, self.sheet.level = taken, sum(each.levels for each in taken)
        self.notes += [
            f"The class “{each.name}” is unknown here, so its spell slots are missing, and its features "
            "are only those whose names a game knows."
            for each in taken
            if each.name not in CLASSES
        ]

    def set_rating(self, rating: str, proficiency: int | None = None) -> None:
        try:
            self.sheet.level = level_for(rating)
        except Refusal:
            self.sheet.level = 4 * proficiency - 7 if proficiency and proficiency > 1 else 1
            self.notes.append(f"No challenge rating was found, so the level is {self.sheet.level}.")

    def add_proficiency(self, bonus: int) -> None:
        self.added_proficiency = bonus
        if bonus:
            self.notes.append(
                f"A proficiency bonus of {signed(self.proficiency)} is counted in saves and skills. "
                f"All else goes by the level’s {signed(self.sheet.proficiency)}."
            )

    def note_rules_of_2024(self) -> None:
        self.notes.append(
            "It is made by the 2024 rules, but gets its class’s features and spell slots by those of 2014. "
            "/character edit changes them."
        )

    def set_size(self, text: str) -> None:
        sizes = sizes_in(text)
        self.sheet.size = sizes[0] if sizes else Size.MEDIUM
        if not sizes:
            self.notes.append("No size was found, so it is Medium.")
        self.notes += size_notes(text)

    def set_type(self, text: str) -> None:
        self._add(*type_features(text))

    def state_save(self, ability: Ability, bonus: int) -> None:
        """A monster's. Some layouts list all six, and one that is just the modifier says nothing."""
        if bonus != self.sheet.modifier(ability):
            self.sheet.saves[ability.value] = bonus

    def state_skill(self, name: str, bonus: int) -> None:
        if name != INITIATIVE or bonus != self.sheet.modifier(Ability.DEX):
            self.sheet.skills[_SKILL_BY_KEY.get(fold(name), tidy_name(name.lower()))] = bonus

    def work_out_save(self, ability: Ability, multiplier: float, bonus: int) -> None:
        """A character's. Where proficiency explains the number, it is left to follow the level."""
        if multiplier >= 1 and not self._derived().proficient_in(ability):
            self._add(save_feature(ability))
        total = self._total(ability, multiplier, bonus)
        if total != self._derived().save(ability):
            self.sheet.saves[ability.value] = total

    def work_out_skill(self, skill: str, ability: Ability, multiplier: float, bonus: int) -> None:
        if multiplier in (1, 2) and not bonus and not self.added_proficiency and SKILLS.get(skill) is ability:
            self.sheet.training[skill] = Training(int(multiplier))
        elif multiplier or bonus or SKILLS.get(skill) is not ability:
            self.state_skill(skill, self._total(ability, multiplier, bonus))

    def take_features(self, names: Iterable[str]) -> None:
        """Of the names of feats, spells and the like, those that a game reads and no class has given."""
        known = _OF_ANYONE | ({} if has_known_classes(self.sheet) else _OF_A_CLASS)
        given = {subject(feature).removeprefix("fighter ") for feature in self._derived().features}
        bare = (fold(name[:60].partition("(")[0].rpartition(":")[2]) for name in names)
        features = (known[key] for key in bare if key in known)
        self._add(*(feature for feature in features if subject(feature) not in given))

    def take_favored_enemies(self, text: str) -> None:
        plain = text.lower().replace("monstrosities", "monstrosity")
        enemies = dict.fromkeys(re.findall(rf"\b({TYPE_WORD})", plain))
        self._add(*(f"favored enemy {enemy}" for enemy in enemies))
        if not enemies:
            self.notes.append(
                "Favored Enemy names no kind of creature. For duels, add the like of “favored enemy undead”."
            )

    def take_multiattack(self, text: str) -> None:
        attacks, more = attacks_in(text)
        if attacks > 1:
            self._add(f"extra attack {min(attacks - 1, 8)}")
        if not attacks:
            self.notes.append(
                "Multiattack gives no plain number of attacks. For duels, add the like of “extra attack 2”."
            )
        elif more:
            self.notes.append(
                "Multiattack has a further attack that may depend on something. It is left out."
            )

    def take_slots(self, slots: dict[int, int]) -> None:
        """By spell level."""
        if levels := [level for level in range(1, 10) if slots.get(level)]:
            self._add("slots " + "/".join(str(min(9, slots.get(n, 0))) for n in range(1, levels[-1] + 1)))

    def _total(self, ability: Ability, multiplier: float, bonus: int) -> int:
        return self.sheet.modifier(ability) + math.floor(multiplier * self.proficiency) + bonus

    def _add(self, *features: str) -> None:
        self.sheet.features = tuple(dict.fromkeys([*self.sheet.features, *features]))

    def _derived(self) -> Sheet:
        sheet = replace(self.sheet)
        derive(sheet)
        return sheet


def _words(name: str) -> str:
    """Without the digits and marks that divide a list of classes."""
    return " ".join(re.findall(r"(?:[^\W\d_]|['-])+", name))


def level_for(rating: str) -> int:
    """The level with the proficiency bonus of a challenge rating, which is the same number from 1 up."""
    plain = unicodedata.normalize("NFKC", rating[:60]).lower().translate(str.maketrans(",⁄", "./", " "))
    found = _RATING.fullmatch(plain)
    if not found:
        raise Refusal(f"“{rating[:60]}” is not a challenge rating, such as 5 or 1/4.")
    return max(1, math.ceil(Fraction(found[1])))


def slots_in(text: str) -> dict[int, int]:
    """By spell level, from `1st level (4 slots)` or a warlock's `1st-5th level (3 5th-level slots)`."""
    return {int(of or level): int(count) for level, count, of in _SLOTS.findall(text)}


def sizes_in(text: str) -> list[Size]:
    """Both of `Medium or Small`, and only the first of `Large swarm of Tiny beasts`."""
    found = re.match(rf"({SIZE_WORD})\b(?:(?: or | to |, | ?/ ?)({SIZE_WORD})\b)?", text, re.I | re.A)
    return [Size[word.upper()] for word in found.groups() if word] if found else []


def size_notes(text: str) -> list[str]:
    return ["Two sizes are given, and the first is taken."] if len(sizes_in(text)) > 1 else []


def type_features(text: str) -> list[str]:
    """A sheet that names no type is a humanoid's."""
    found = re.search(rf"\b({TYPE_WORD})s?\b", text.lower())
    return [f"type {found[1]}"] if found and found[1] != "humanoid" else []


def attacks_in(text: str) -> tuple[int, bool]:
    """Those of the first choice that it offers, and whether the next sentence may add one."""
    found = _SENTENCES.search(" ".join(text[:600].lower().split()))
    if not found:
        return 0, False
    choice, after = _NO_ATTACK.sub("", _END.split(found[1])[0]), found[2]
    attacks = sum(_COUNTS[word] for word in re.findall(rf"\b{_COUNT}", choice))
    return attacks, bool(_FURTHER.search(after) and _ADDS.search(after) and not _SWAPS.search(after))
