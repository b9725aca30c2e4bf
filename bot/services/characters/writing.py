"""A D&D sheet's class and lists, from what a player typed in /character create or edit."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.services.characters.amending import amend_features, amend_saves, amend_skills
from bot.sheet_kinds import AnySheet
from rules.characters import derive
from rules.characters.beginning import usual_ac, usual_hp, usual_scores
from rules.characters.classes import CLASSES, has_known_classes
from rules.characters.typed import read_classes
from rules.names import fold, listing
from rules.refusal import Refusal
from rules.sheet import Ability, Sheet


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
        for amend, typed in (
            (amend_features, self.features),
            (amend_saves, self.saves),
            (amend_skills, self.skills),
        ):
            if typed:
                amend(sheet, typed)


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
