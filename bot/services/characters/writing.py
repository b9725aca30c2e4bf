"""A D&D character's sources, from what a player typed in /character create or edit.

In a list, an item is added or changed, `-item` is removed, and `none` starts afresh.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from rules.characters.armor import read_armor
from rules.characters.bonuses import read_bonuses, read_figure
from rules.characters.build import Build
from rules.characters.choices import usual_scores
from rules.characters.classes import CLASSES
from rules.characters.features import save_feature, subject
from rules.characters.fixed import fixed_numbers, free
from rules.characters.typed import (
    read_classes,
    read_rules,
    read_saves,
    read_trained_skills,
    species_remarks,
    species_size,
)
from rules.duel.kit import read_kit
from rules.names import find, fold, list_items, listing, plain_minus
from rules.refusal import Refusal
from rules.sheet import Ability, Sheet, Size, Training, read_features, roll_key, saves_named, skill_key


@dataclass(frozen=True, slots=True, kw_only=True)
class Typed:
    """What is left out stays as it is."""

    classes: str | None = None
    level: int | None = None
    rules: str | None = None
    size: Size | None = None
    scores: Mapping[Ability, int | None] = field(default_factory=dict)
    features: str | None = None
    skills: str | None = None
    saves: str | None = None
    armor: str | None = None
    bonuses: str | None = None
    free: str | None = None

    def write(self, build: Build) -> None:
        self._write_classes(build)
        self._write_the_rest(build)

    def fill(self, build: Build) -> list[str]:
        """Write a new character, and return a line on what was left to its class."""
        self._write_classes(build)
        unscored = [ability for ability in Ability if self.scores.get(ability) is None]
        is_whole = len(unscored) == len(Ability)
        if unscored and not build.classes:
            lacking = "all six scores" if is_whole else listing(unscored)
            raise Refusal(f"Give {lacking}, or a class such as fighter to start from its usual scores.")
        for ability in unscored:
            setattr(build, ability.value, usual_scores(build)[ability])
        self._write_the_rest(build)
        which = "the scores" if is_whole else listing(ability.name for ability in unscored)
        assumed = [f"{which} (standard array)"] if unscored else []
        assumed += ["the starting armor"] if build.armor and not self.armor and build.ac is None else []
        assumed += ["HP (average rolls)"] if build.classes and build.hp is None else []
        filled = f"Filled in from the class: {listing(assumed)}. /character edit changes them."
        return [*([filled] if assumed else []), *self.remarks()]

    def remarks(self) -> list[str]:
        """Return a line on each thing that was typed and does less than it seems to."""
        return species_remarks(self.classes or "")

    def _write_classes(self, build: Build) -> None:
        is_as_it_began = build.armor == build.starting_armor()
        build.rules = read_rules(self.rules) if self.rules else build.rules
        build.level = build.level if self.level is None else self.level
        Sheet(build.name, level=build.level).check()
        if self.classes and fold(self.classes) == "none":
            build.classes, build.declined = (), ()
        elif self.classes:
            build.classes = build.in_order(read_classes(self.classes, self.level, build.level))
            build.level = sum(taken.levels for taken in build.classes)
        build.size = self.size or species_size(self.classes or "") or build.size
        build.settle_levels()
        if is_as_it_began:
            build.armor = build.starting_armor()

    def _write_the_rest(self, build: Build) -> None:
        amendments = (
            (self.free, _free),
            (self.features, _amend_features),
            (self.saves, _amend_saves),
            (self.skills, _amend_skills),
            (self.bonuses, _amend_bonuses),
        )
        for typed, amend in amendments:
            if typed:
                amend(build, typed)
        build.armor = read_armor(self.armor) if self.armor else build.armor
        for ability, score in self.scores.items():
            if score is not None:
                build.set_score(ability, score)


def is_dnd_class(typed: str) -> bool:
    try:
        read_classes(typed)
    except Refusal:
        return any(name in typed.lower() for name in CLASSES)
    return True


def _free(build: Build, typed: str) -> None:
    fixed = fixed_numbers(build)
    by_key = {roll_key(label): label for label in fixed}
    # With nothing to work hit points out from, freeing them would only lose them.
    can_follow = [label for label in fixed if label != "HP" or build.classes or build.hit_dice]
    freed: set[str] = set()
    for name in list_items(typed):
        label = by_key.get(roll_key(name)) or find(name, fixed)
        if not label and fold(name) != "all":
            has = f"The fixed ones are {listing(fixed)}." if fixed else "It has none."
            raise Refusal(f"The sheet has no fixed number “{name[:60]}” to free. {has}")
        if label and label not in can_follow:
            raise Refusal("HP follows a class, and the sheet has none. Give it a class too.")
        freed |= {label} if label else {*can_follow}
    free(build, freed)


def _amend_skills(build: Build, typed: str) -> None:
    """A number leaves a skill as proficient as it was, and a proficiency frees its number."""
    afresh, unwanted, wanted = _read(typed)
    held = dict.fromkeys([*build.skills, *build.training])
    for name in unwanted:
        if fold(name) not in map(fold, held):
            raise _lacking("skill", name, held)
    added = read_trained_skills(wanted)
    training = {name: it for name, it in added if isinstance(it, Training)}
    numbers = {name: it for name, it in added if not isinstance(it, Training)}
    gone, retrained = set(map(fold, held if afresh else unwanted)), set(map(skill_key, training))
    replaced = retrained | {skill_key(name) for name in numbers if name not in build.skills}
    build.training = {
        name: it
        for name, it in build.training.items()
        if fold(name) not in gone and skill_key(name) not in retrained
    } | training
    build.skills = {
        name: it
        for name, it in build.skills.items()
        if fold(name) not in gone and skill_key(name) not in replaced
    } | numbers


def _amend_bonuses(build: Build, typed: str) -> None:
    afresh, unwanted, wanted = _read(typed)
    gone, added = set(map(read_figure, unwanted)), read_bonuses(wanted)
    if lacking := gone - {bonus.to for bonus in build.bonuses}:
        raise _lacking("bonus", min(lacking), list(map(str, build.bonuses)))
    replaced = {(bonus.to, bonus.of) for bonus in added}
    kept = (it for it in build.bonuses if not afresh and it.to not in gone and (it.to, it.of) not in replaced)
    build.bonuses = (*kept, *(bonus for bonus in added if bonus.amount))


def _amend_features(build: Build, typed: str) -> None:
    """`none` forgets what was written by hand, so the class's features are all there again."""
    afresh, unwanted, wanted = _read(typed)
    held = build.all_features()
    gone = {feature for name in read_features(",".join(unwanted)) for feature in _meant(name, held)}
    own = [feature for feature in build.features if not afresh and feature not in gone]
    from_class = set(map(subject, build.class_features()))
    taken_away = [subject(it) for it in held if it in gone and subject(it) in from_class]
    added = read_features(wanted)
    subjects = set(map(subject, added))
    replaced = {subject(feature) for feature in added if feature not in own}
    own = [feature for feature in own if subject(feature) not in replaced or feature in added]
    # With no figure of its own, a class feature keeps the count that the class gives.
    own += [f for f in added if subject(f) not in from_class or any(map(str.isdecimal, f))]
    declined = [name for name in (*(() if afresh else build.declined), *taken_away) if name not in subjects]
    _set_features(build, own, declined)
    for name in taken_away:
        if name in build.declined:
            _require_gone(build, name)


def _amend_saves(build: Build, typed: str) -> None:
    afresh, unwanted, wanted = _read(typed)
    gone, added = {ability for ability, _ in read_saves(",".join(unwanted))}, read_saves(wanted)
    sheet = build.sheet()
    held = [it for it in Ability if it in build.saves or sheet.proficient_in(it)]
    if lacking := gone.difference(held):
        raise _lacking("save", min(lacking), held)
    proficient = {ability for ability, bonus in added if bonus is None}
    cleared = set(Ability) if afresh else gone | proficient
    build.saves = {name: bonus for name, bonus in build.saves.items() if Ability(name) not in cleared}
    build.saves |= {ability.value: bonus for ability, bonus in added if bonus is not None}
    own: list[str] = []
    for feature in build.features:
        saves = saves_named(feature)
        own += map(save_feature, sorted(saves - cleared)) if saves & cleared else [feature]
    from_class = {save for feature in build.class_features() for save in saves_named(feature)}
    declined = [name for name in build.declined if not saves_named(name) & cleared]
    own += map(save_feature, sorted(proficient - from_class))
    _set_features(build, own, [*declined, *map(save_feature, sorted((gone - proficient) & from_class))])


def _set_features(build: Build, own: list[str], declined: list[str]) -> None:
    build.features, build.declined = tuple(dict.fromkeys(own)), tuple(dict.fromkeys(declined))


def _meant(name: str, held: tuple[str, ...]) -> list[str]:
    meant = [feature for feature in held if fold(feature) == fold(name)]
    meant = meant or [feature for feature in held if subject(feature) == subject(name)]
    meant = meant or [feature for feature in held if subject(feature) == f"fighter {subject(name)}"]
    if not meant:
        raise _lacking("feature", name, held)
    return meant


def _require_gone(build: Build, name: str) -> None:
    """A duel gives some features to whoever has another, as it gives Ki with Stunning Strike."""
    bringers = []
    for feature in build.all_features():
        with suppress(Refusal):
            kit = read_kit(Sheet(build.name, level=build.level, features=(feature,)))
            bringers += [feature] if name in map(subject, kit.features) else []
    if bringers:
        raise Refusal(f"In a duel, {name} comes with {listing(bringers)}. Remove them together, or keep it.")


def _read(typed: str) -> tuple[bool, list[str], str]:
    """Whether to start afresh, the names to remove, and the text of what to add."""
    items = list_items(typed.lower())
    unwanted = [item[1:].strip() for item in items if plain_minus(item[0]) == "-"]
    if {"", "none"} & {*unwanted}:
        raise Refusal(
            "To remove one, put a minus before its name, as in -stealth. To remove all, write none."
        )
    return "none" in items, unwanted, ",".join(item for item in items if plain_minus(item[0]) != "-")


def _lacking(what: str, name: str, held: Collection[str]) -> Refusal:
    has = f"It has {listing(held)}." if held else "It has none."
    return Refusal(f"The sheet has no {what} “{name[:60]}” to remove. {has}")
