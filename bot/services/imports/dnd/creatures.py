"""What every reader fills in."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction

from rules.characters.armor import natural, read_armor
from rules.characters.bonuses import SHARES, Bonus, To, Unit, save_of
from rules.characters.build import Build, HitDice
from rules.characters.classes import CLASSES, SPELLS, Rules
from rules.characters.features import Feature, save_feature, subject
from rules.characters.figures import Figures, rests_on
from rules.characters.fixed import take_listed_save
from rules.characters.typed import INITIATIVE
from rules.names import NAME_LIMIT, fold, tidy_name
from rules.refusal import Refusal
from rules.sheet import SKILLS, Ability, ClassLevels, Size, Training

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
    """Give it its classes or its challenge rating, its scores and its features, before stating a total."""

    build: Build
    monster: bool = False
    #: What could not be worked out, and what was put in its place.
    notes: list[str] = field(default_factory=list)

    @classmethod
    def named(cls, name: str, monster: bool = False) -> "Creature":
        if not name.strip():
            raise Refusal("It has no name.")
        creature = cls(Build(tidy_name(name)), monster)
        if len(name) > NAME_LIMIT:
            creature.notes.append(f"The name is cut to {NAME_LIMIT} characters.")
        return creature

    @property
    def figures(self) -> Figures:
        return Figures(self.build)

    def set_classes(self, classes: Iterable[ClassLevels], is_2024: bool = False) -> None:
        build = self.build
        build.classes = tuple(
            ClassLevels(_words(it.name) or "unnamed", it.levels, _words(it.subclass)) for it in classes
        )
        if not 0 < len(build.classes) <= _MOST_CLASSES or min(each.levels for each in build.classes) < 1:
            raise Refusal("It needs a class, and at least one level in each that it has.")
        build.level = sum(each.levels for each in build.classes)
        build.rules = Rules.OF_2024 if is_2024 else Rules.OF_2014
        build.settle_levels()
        build.increases = build.increases_due()
        self.notes += [
            f"The class “{each.name}” is unknown here, so its spell slots are missing, and its features "
            "are only those whose names a game knows."
            for each in build.classes
            if each.name not in CLASSES
        ]

    def set_rating(self, rating: str, proficiency: int | None = None) -> None:
        try:
            self.build.level = level_for(rating)
        except Refusal:
            self.build.level = 4 * proficiency - 7 if proficiency and proficiency > 1 else 1
            self.notes.append(f"No challenge rating was found, so the level is {self.build.level}.")

    def set_kind(self, size: str, type_: str) -> None:
        """Take its size and its creature type from their words."""
        self.build.size = size_in(size, self.notes)
        self.add_features(*type_features(type_))

    def add(self, *bonuses: Bonus) -> None:
        """Add bonuses. Those of one kind to one figure become one."""
        sums = {(it.to, it.of): it.amount for it in self.build.bonuses}
        for it in bonuses:
            sums[it.to, it.of] = it.amount + (
                0 if it.of in (*SHARES, Unit.ADVANTAGE) else sums.get((it.to, it.of), 0)
            )
        self.build.bonuses = tuple(Bonus(to, amount, of) for (to, of), amount in sums.items() if amount)
        self.build.check_lists()

    def note_disadvantage(self, figure: str) -> None:
        self.notes.append(f"Disadvantage on {figure} is left out. Add dis to a roll that has it.")

    def add_features(self, *features: str) -> None:
        """Add those that it lacks."""
        held = {subject(feature).removeprefix("fighter ") for feature in self.build.all_features()}
        self.build.features += tuple(it for it in dict.fromkeys(features) if subject(it) not in held)

    def decline(self, *names: str) -> None:
        self.build.declined += tuple(
            it for it in map(subject, self.build.granted()) if it in map(subject, names)
        )

    def train(self, skill: str, ability: Ability | None, times: float) -> None:
        """Give a skill the ability that it rests on, and how many times the proficiency bonus counts."""
        if (usual := rests_on(skill)) is not ability:
            self.add(*(Bonus(skill, sign, it) for sign, it in ((1, ability), (-1, usual)) if it))
        if times in (1, 2) and skill in SKILLS:
            self.build.training[skill] = Training(int(times))
        elif times >= 1 or (times and not self.build.has("jack of all trades")):
            self.add(Bonus(skill, int(times), Unit.PROFICIENCY) if times >= 1 else Bonus(skill, of=Unit.HALF))

    def train_save(self, ability: Ability, times: float) -> None:
        (self.add_features if times >= 1 else self.decline)(save_feature(ability))
        if times not in (0, 1):
            self.add(Bonus(save_of(ability), math.ceil(times), Unit.PROFICIENCY if times > 1 else Unit.HALF))

    def take_rolls(self, total: int) -> None:
        """Take what its classes' hit dice came to, where that is not their average."""
        plain = Build("?", classes=self.build.classes, declined=("draconic resilience",))
        self.add(Bonus(To.HP, total - Figures(plain).hp()))

    # A stat block gives totals, and names their sources beside them. What those leave over is a bonus.

    def state_ac(self, total: int, words: str) -> None:
        """Take the armor that the words name. If nothing explains the number, it is fixed."""
        build, ways = self.build, [(), self.build.starting_armor()]
        with suppress(Refusal):
            ways.insert(0, read_armor(words))
        if "natural" in words.lower():
            ways.append((natural(total - self.figures.modifiers[Ability.DEX], Ability.DEX),))
        fitting = [armor for armor in ways if Figures(replace(build, armor=armor)).ac() == total]
        build.armor, build.ac = (fitting[0], None) if fitting else ((), total)

    def state_hp(self, total: int, dice: str) -> None:
        self.build.hit_dice = None if self.build.classes else hit_dice_in(dice)
        if total > 0 and (self.build.classes or self.build.hit_dice):
            self.add(Bonus(To.HP, total - self.figures.hp()))
        else:
            self.build.hp = total

    def state_save(self, ability: Ability, total: int) -> None:
        take_listed_save(self.build, ability, total)
        self.add(Bonus(save_of(ability), total - self.figures.save(ability)))

    def state_skill(self, name: str, total: int) -> None:
        skill, figures = _SKILL_BY_KEY.get(fold(name), tidy_name(name.lower())), self.figures
        if skill not in SKILLS and skill != INITIATIVE:
            self.build.skills[skill] = total
            return
        if skill != INITIATIVE and (above := total - figures.modifiers[SKILLS[skill]]) >= figures.proficiency:
            self.build.training[skill] = Training(min(2, above // figures.proficiency))
        self.add(Bonus(skill, total - self.figures.skill(skill)))

    def take_features(self, names: Iterable[str]) -> None:
        """Of the names of feats, traits and the like, take those that a game reads."""
        classes = self.build.classes
        known = _OF_ANYONE | ({} if classes and all(it.name in CLASSES for it in classes) else _OF_A_CLASS)
        self.add_features(*(known[key] for key in map(_bare, names) if key in known))

    def take_spells(self, names: list[str]) -> None:
        """Take all of a character's spells. Files leave out one that a class or an oath always has."""
        self.take_features(names)
        always = any(it.name == "paladin" for it in self.build.classes) or self.build.rules is Rules.OF_2024
        known = {*map(_bare, names), *([fold(Feature.HUNTERS_MARK)] if always else [])}
        self.decline(*(spell for spell in SPELLS if fold(spell) not in known))

    def take_favored_enemies(self, text: str) -> None:
        plain = text.lower().replace("monstrosities", "monstrosity")
        enemies = dict.fromkeys(re.findall(rf"\b({TYPE_WORD})", plain))
        self.add_features(*(f"favored enemy {enemy}" for enemy in enemies))
        if not enemies and self.build.rules is Rules.OF_2014:
            self.notes.append(
                "Favored Enemy names no kind of creature. For duels, add the like of “favored enemy undead”."
            )

    def take_traits(self, traits: Mapping[str, str], slots: Mapping[int, int] | None = None) -> None:
        """Take what a game reads from traits' texts, by their names. `slots` are by spell level."""
        texts = {_bare(name): text for name, text in reversed([*traits.items()])}
        if "multiattack" in texts:
            self._take_multiattack(texts["multiattack"])
        slots = slots or (slots_in(texts.get("spellcasting", "")) if self.monster else {})
        if levels := [level for level in range(1, 10) if slots.get(level)]:
            stated = "slots " + "/".join(str(min(9, slots.get(n, 0))) for n in range(1, levels[-1] + 1))
            self.build.features += () if stated in self.build.all_features() else (stated,)
        self.take_features(traits)

    def _take_multiattack(self, text: str) -> None:
        attacks, more = attacks_in(text)
        if attacks > 1:
            self.add_features(f"extra attack {min(attacks - 1, 8)}")
        if not attacks:
            self.notes.append(
                "Multiattack gives no plain number of attacks. For duels, add the like of “extra attack 2”."
            )
        elif more:
            self.notes.append(
                "Multiattack has a further attack that may depend on something. It is left out."
            )


def _bare(name: str) -> str:
    return fold(name[:60].partition("(")[0].rpartition(":")[2])


def hit_dice_in(text: str) -> HitDice | None:
    found = re.search(r"\b([1-9][0-9]?) ?d([1-9][0-9]?)\b", text[:80])
    return found and HitDice(int(found[1]), int(found[2]))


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


def size_in(text: str, notes: list[str]) -> Size:
    """Return the first size, with a note unless there is just one."""
    sizes = sizes_in(text)
    if len(sizes) != 1:
        notes.append(
            "Two sizes are given, and the first is taken." if sizes else "No size was found, so it is Medium."
        )
    return sizes[0] if sizes else Size.MEDIUM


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
