"""A D&D roster's cells, as players and tables of monsters write them, and the fields that they give."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from bot.services.imports.dnd.creatures import hit_dice_in, size_in, type_features
from bot.services.imports.records import Record
from bot.services.imports.spreadsheets import cells
from rules.characters.armor import read_armor
from rules.characters.bonuses import read_bonuses
from rules.characters.build import Build
from rules.characters.classes import CLASSES, Rules
from rules.characters.features import save_feature
from rules.characters.fixed import fixed_numbers
from rules.characters.typed import (
    INITIATIVE,
    read_classes,
    read_rules,
    read_saves,
    species_size,
    written_skill,
)
from rules.characters.wording import sources
from rules.names import list_items, listing
from rules.refusal import Refusal
from rules.sheet import FIFTH_EDITION_SKILLS, SKILLS, Ability, ClassLevels, Sheet, Training

Values = dict[str, Any]
#: Skills or saves by name, each with its number or its proficiency.
Listed = list[tuple[str, int | Training]]
_EXPORTED_CLASS = re.compile(r"([^0-9()/+&]+?)(?: ([0-9]{1,2}))?(?: \(([^0-9()]+)\))?")
_LONGEST_CLASSES = 400
#: Few modifiers are higher, and nearly every creature has a score that is.
_HIGH_MODIFIER = 7
_MOST_INITIATIVE = 99
_REMARKED = re.compile(r"([^()]{1,20})\([^()]*\)")
_SKILL_COLUMNS = {skill: SKILLS[skill] for skill in FIFTH_EDITION_SKILLS}
_SAVE_COLUMNS = {f"{ability} save": ability for ability in Ability}
_MARKS = dict.fromkeys(("yes", "y", "true", "x", "✓", "✔", "✅", "p", "proficient"), Training.PROFICIENT)
_MARKS |= dict.fromkeys(("e", "expertise"), Training.EXPERTISE)


def figure(cell: str) -> int:
    """From `150`, `150 (20d10 + 40)` or `17 (natural armor)`."""
    remarked = _REMARKED.fullmatch(cell)
    return cells.whole_number(remarked[1].strip() if remarked else cell)


def bonus_or_mark(cell: str) -> int | Training | None:
    """The cell of one skill or one save."""
    key = cells.keyword(cell)
    return None if key in ("no", "n", "false") else _MARKS.get(key) or cells.whole_number(cell)


def saves(cell: str) -> Listed:
    return [(it.value, Training.PROFICIENT if bonus is None else bonus) for it, bonus in read_saves(cell)]


def written(build: Build) -> dict[str, str | int]:
    """Return by field the cells that are not one field as it is stored. What the classes give is left out."""
    sheet, classes = build.sheet(), ", ".join(map(str, build.classes))
    trained = [name + " expertise" * (level is Training.EXPERTISE) for name, level in build.training.items()]
    return {
        **{field: getattr(sheet, field) for field in ("ac", "hp", *Ability)},
        **{label.replace(" ", "_"): ", ".join(items) for label, items in sources(build).items()},
        "features": ", ".join([*build.features, *(f"-{feature}" for feature in build.declined)]),
        "skills": ", ".join(
            [*(f"{written_skill(name)} {it:+d}" for name, it in build.skills.items()), *trained]
        ),
        # A single class goes without its number, so that changing Level is enough.
        "classes": classes if build.classes[1:] else classes.replace(f" {build.level}", "", 1),
        "saves": ", ".join(f"{Ability(name).name.lower()} {bonus:+d}" for name, bonus in build.saves.items()),
        "rules": build.rules.value,
        "fixed": ", ".join(map(cells.quoted, fixed_numbers(build))),
    }


def as_sheet_fields(record: Record, typed: Mapping[str, str]) -> Record:
    """`typed` has the cells' text, by field."""
    values = dict(record.values)
    notes = _modifier_notes(values, typed)
    _sources(values, notes, typed)
    rating = values.pop("rating", 0)
    if rating:
        values.setdefault("level", rating)
    # A table with levels as well has players' characters, whose rating is empty.
    monster = bool(rating) or (rating is None and "level" not in record.labels)
    if monster and not rating:
        notes.append("No challenge rating was found, so the level is 1, or stays as it was.")
    if size := values.get("size"):
        values["size"] = size_in(str(size), notes)
    if "classes" in values:
        _classes(values, notes)
    plain = Sheet("?", **{name: values[name] for name in (*Ability, "level") if name in values})  # type: ignore[arg-type]
    if (skills := _gathered(values, "skills", _SKILL_COLUMNS, plain)) is not None:
        values["skills"], values["training"] = _fixed(skills), _trained(skills)
    if (saved := _gathered(values, "saves", _SAVE_COLUMNS, plain)) is not None:
        values["saves"] = _fixed(saved)
    added = [save_feature(Ability(name)) for name in _trained(saved or [])]
    added += type_features(str(values.pop("creature_type", "")))
    if "features" in values:
        listed: Any = values["features"]
        values["features"] = tuple(feature for feature in listed if not feature.startswith("-"))
        values["declined"] = tuple(feature[1:].strip() for feature in listed if feature.startswith("-"))
    return replace(record, values=values, notes=tuple(notes), monster=monster, added=tuple(added))


def _modifier_notes(values: Values, typed: Mapping[str, str]) -> list[str]:
    """A workbook drops the sign of `+3`, so six low numbers are queried without one."""
    low = [ability for ability in Ability if values[ability] <= _HIGH_MODIFIER]
    doubted = low if len(low) == len(Ability) else [a for a in low if typed[a].lstrip("'").startswith("+")]
    names = listing(ability.name for ability in doubted)
    return [f"Read as a score, but looks like a modifier: {names}. For +3, write 16."] if doubted else []


def _initiative(cell: str) -> int:
    if abs(bonus := figure(cell)) > _MOST_INITIATIVE:
        raise Refusal("Write its bonus, as in +3.")
    return bonus


def _rules(cell: str) -> Rules:
    """A spreadsheet may take the year for a number, and write it as `2,024` or `2024.0`."""
    return read_rules(re.sub(r"^2[,. ]?0([12]4)(?:[.,]0+)?$", r"20\1", cell))


def _sources(values: Values, notes: list[str], typed: Mapping[str, str]) -> None:
    """Rosters have such columns for their own ends, so one that is unclear does not stop the import."""
    if hit_dice_in(typed.get("hp", "")):
        values["hit_dice"] = values.get("hit_dice") or typed["hp"]
    readers: dict[str, Callable[[str], object]] = {"armor": read_armor, "bonuses": read_bonuses}
    readers |= {"hit_dice": hit_dice_in, "rules": _rules, INITIATIVE: _initiative}
    for name in (name for name in readers if name in values):
        try:
            values[name] = readers[name](cell := values.pop(name))
        except Refusal as refusal:
            advice = str(refusal).removeprefix(f"The {name} “{cell[:60].lower()}” is unclear. ")
            notes.append(f"The {name} “{cell[:60]}” is unclear, and is left out. {advice}")


def _classes(values: Values, notes: list[str]) -> None:
    """The column was once ignored, so one that is unclear does not stop the import."""
    cell = unicodedata.normalize("NFKC", values.pop("classes"))
    taken = _read_classes(cell) if len(cell) <= _LONGEST_CLASSES else None
    if taken is None:
        notes.append(
            f"The class “{cell[:60]}” is unclear, and is left out. Write it as: paladin 6, sorcerer 2"
        )
        return
    values["classes"] = taken
    if size := species_size(cell):
        values.setdefault("size", size)
    if taken and all(each.levels for each in taken):
        values.setdefault("level", sum(each.levels for each in taken))
    unknown = [each.name[:60] for each in taken if each.name not in CLASSES]
    notes += [f"The class “{name}” is unknown here, and gives nothing." for name in unknown]


def _read_classes(cell: str) -> tuple[ClassLevels, ...] | None:
    """As an export writes them, homemade ones too, or else as they are typed. No number is 0 levels."""
    found = [_EXPORTED_CLASS.fullmatch(part) for part in list_items(cell.lower())]
    exported = tuple(ClassLevels(each[1], int(each[2] or 0), each[3] or "") for each in found if each)
    fits = len(exported) == len(found) and (len(found) < 2 or all(each.levels for each in exported))
    if fits and all(each.name in CLASSES for each in exported):
        return exported
    try:
        return read_classes(cell, usual_level=0)
    except Refusal:
        return exported if fits else None


def _gathered(values: Values, field: str, singles: dict[str, Ability], plain: Sheet) -> Listed | None:
    """Return the list's column, after any that are for one skill or save each."""
    given = {column: values.pop(column) for column in singles if column in values}
    if field not in values and not given:
        return None
    listed: Listed = []
    for column, cell in given.items():
        modifier = plain.modifier(singles[column])
        # Tables fill the cells of the untrained with the bare modifier, or with 0.
        is_filler = cell in (None, modifier) or (not cell and modifier + plain.proficiency != 0)
        if isinstance(cell, Training) or not is_filler:
            listed.append((column.removesuffix(" save"), cell))
    return [*listed, *values.pop(field, ())]


def _fixed(listed: Listed) -> dict[str, int]:
    return {name: it for name, it in listed if not isinstance(it, Training)}


def _trained(listed: Listed) -> dict[str, Training]:
    return {name: it for name, it in listed if isinstance(it, Training)}
