"""A D&D sheet's class and lists, from what a player typed in /character create or edit.

In a list, an item is added or changed, `-item` is removed, and `none` starts afresh.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

from bot.sheet_kinds import AnySheet
from rules.characters.beginning import usual_ac, usual_hp, usual_scores
from rules.characters.classes import CLASSES, has_known_classes
from rules.characters.deriving import class_features, derive, save_feature, subject
from rules.characters.typed import read_classes, read_saves, read_trained_skills
from rules.duel.kit import read_kit
from rules.names import fold, list_items, listing, plain_minus
from rules.refusal import Refusal
from rules.sheet import Ability, Sheet, Training, read_features, saves_named, skill_key


@dataclass(frozen=True, slots=True)
class Typed:
    """What is left out stays as it is."""

    classes: str | None = None
    level: int | None = None
    features: str | None = None
    skills: str | None = None
    saves: str | None = None

    def write(self, sheet: Sheet) -> None:
        self.write_level(sheet)
        self.write_lists(sheet)

    def write_level(self, sheet: Sheet) -> None:
        if self.level is not None:
            Sheet(sheet.name, level=self.level).check()
            sheet.level = self.level
        if self.classes and fold(self.classes) == "none":
            sheet.classes, sheet.declined = (), ()
        elif self.classes:
            sheet.classes = read_classes(self.classes, self.level, sheet.level)
            sheet.level = sum(taken.levels for taken in sheet.classes)

    def write_lists(self, sheet: Sheet) -> None:
        derive(sheet)
        if self.features:
            amend_features(sheet, self.features)
        if self.saves:
            amend_saves(sheet, self.saves)
        if self.skills:
            amend_skills(sheet, self.skills)


def fill(sheet: Sheet, figures: Mapping[str, int | None], typed: Typed) -> list[str]:
    """Write a new sheet. `figures` are its scores, AC and HP. Gives a line on those left to the class."""
    typed.write_level(sheet)
    unscored = [ability for ability in Ability if figures[ability.value] is None]
    if unscored and not sheet.classes:
        lacking = "all six scores" if len(unscored) == len(Ability) else listing(unscored)
        raise Refusal(f"Give {lacking}, or a class such as fighter to start from its usual scores.")
    values = {ability.value: usual_scores(sheet.classes[0].name)[ability] for ability in unscored}
    for name, value in (values | {name: it for name, it in figures.items() if it is not None}).items():
        setattr(sheet, name, value)
    sheet.check()
    assumed = []
    if unscored:
        which = "the scores" if len(unscored) == len(Ability) else listing(a.name for a in unscored)
        assumed.append(f"{which} (standard array)")
    if sheet.classes and figures["ac"] is None:
        sheet.ac = usual_ac(sheet)
        assumed.append("AC (starting armor)")
    if sheet.classes and figures["hp"] is None:
        sheet.hp = usual_hp(sheet)
        assumed.append("HP (average rolls)")
    typed.write_lists(sheet)
    return [f"Filled in from the class: {listing(assumed)}. /character edit changes them."] if assumed else []


def hp_reminder(before: AnySheet, after: AnySheet) -> list[str]:
    """Hit points are the player's own figure, so a new level leaves them as they were."""
    if not isinstance(before, Sheet) or not isinstance(after, Sheet):
        return []
    if not has_known_classes(after) or before.level == after.level or before.hp != after.hp:
        return []
    return [f"HP stays at {after.hp}. Average rolls would give {usual_hp(after)}."]


def is_dnd_class(typed: str) -> bool:
    try:
        read_classes(typed)
    except Refusal:
        return any(name in typed.lower() for name in CLASSES)
    return True


def amend_skills(sheet: Sheet, typed: str) -> None:
    afresh, unwanted, wanted = _read(typed)
    held: dict[str, int | Training] = sheet.training | sheet.skills
    for name in unwanted:
        if fold(name) not in map(fold, held):
            raise _lacking("skill", name, held)
    added = read_trained_skills(wanted)
    gone, replaced = set(map(fold, unwanted)), {skill_key(name) for name in added if name not in held}
    replaced |= {skill_key(name) for name, value in added.items() if isinstance(value, Training)}
    kept = {key: it for key, it in held.items() if fold(key) not in gone and skill_key(key) not in replaced}
    skills = added if afresh else kept | added
    sheet.training = {name: value for name, value in skills.items() if isinstance(value, Training)}
    sheet.skills = {name: value for name, value in skills.items() if not isinstance(value, Training)}


def amend_features(sheet: Sheet, typed: str) -> None:
    """`none` forgets what was written by hand, so the class's features are all there again."""
    afresh, unwanted, wanted = _read(typed)
    gone = {feature for name in read_features(",".join(unwanted)) for feature in _meant(name, sheet.features)}
    own = [feature for feature in sheet.own_features if not afresh and feature not in gone]
    from_class = set(map(subject, class_features(sheet)))
    taken_away = [subject(it) for it in sheet.features if it in gone and subject(it) in from_class]
    added = read_features(wanted)
    subjects = set(map(subject, added))
    replaced = {subject(feature) for feature in added if feature not in own}
    own = [feature for feature in own if subject(feature) not in replaced or feature in added]
    # With no figure of its own, a class feature keeps the count that the class gives.
    own += [f for f in added if subject(f) not in from_class or any(map(str.isdecimal, f))]
    declined = [name for name in (*(() if afresh else sheet.declined), *taken_away) if name not in subjects]
    _set_features(sheet, own, declined)
    for name in taken_away:
        if name in sheet.declined:
            _require_gone(sheet, name)


def amend_saves(sheet: Sheet, typed: str) -> None:
    afresh, unwanted, wanted = _read(typed)
    gone, added = set(read_saves(",".join(unwanted))), read_saves(wanted)
    for ability in gone:
        if ability.value not in sheet.save_bonuses():
            raise _lacking("save", ability.value, sheet.save_bonuses())
    proficient = {ability for ability, bonus in added.items() if bonus is None}
    cleared = set(Ability) if afresh else gone | proficient
    sheet.saves = {name: bonus for name, bonus in sheet.saves.items() if Ability(name) not in cleared}
    sheet.saves |= {ability.value: bonus for ability, bonus in added.items() if bonus is not None}
    own: list[str] = []
    for feature in sheet.own_features:
        saves = saves_named(feature)
        own += map(save_feature, sorted(saves - cleared)) if saves & cleared else [feature]
    from_class = {save for feature in class_features(sheet) for save in saves_named(feature)}
    declined = [name for name in sheet.declined if not saves_named(name) & cleared]
    own += map(save_feature, sorted(proficient - from_class))
    _set_features(sheet, own, [*declined, *map(save_feature, sorted((gone - proficient) & from_class))])


def _set_features(sheet: Sheet, own: list[str], declined: list[str]) -> None:
    sheet.features, sheet.granted = tuple(dict.fromkeys(own)), ()
    sheet.declined = tuple(dict.fromkeys(declined))
    derive(sheet)


def _meant(name: str, held: tuple[str, ...]) -> list[str]:
    meant = [feature for feature in held if fold(feature) == fold(name)]
    meant = meant or [feature for feature in held if subject(feature) == subject(name)]
    meant = meant or [feature for feature in held if subject(feature) == f"fighter {subject(name)}"]
    if not meant:
        raise _lacking("feature", name, held)
    return meant


def _require_gone(sheet: Sheet, name: str) -> None:
    """A duel gives some features to whoever has another, as it gives Ki with Stunning Strike."""
    bringers = []
    for feature in sheet.features:
        with suppress(Refusal):
            kit = read_kit(Sheet(sheet.name, level=sheet.level, features=(feature,)))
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
    has = f"It has {listing(held)}." if held else f"It has no {what}s."
    return Refusal(f"The sheet has no {what} “{name[:60]}” to remove. {has}")
