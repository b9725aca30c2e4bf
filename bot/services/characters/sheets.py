"""The two kinds of sheet as values: loading, checking, comparing and patching them."""

import json
from dataclasses import fields
from enum import Enum

from bot.sheet_kinds import DND, FREAK_FEST, SHEETS, AnySheet
from bot.store.characters import CharacterRow
from rules import codec
from rules.freakfest import enrolment
from rules.freakfest.character import Character
from rules.names import signed
from rules.sheet import Sheet, check_portrait

#: The fields that a player may change.
EDITABLE = {
    DND: tuple(field.name for field in fields(Sheet) if field.name != "memories"),
    FREAK_FEST: enrolment.EDITABLE,
}

_LABELS = {"ac": "AC", "hp": "HP", "class_name": "class", "inventory": "gear", "classes": "class"}


def load(row: CharacterRow) -> AnySheet:
    return codec.load(SHEETS[row.kind], row.sheet)


def character_of(row: CharacterRow) -> Character:
    """The sheet of a row that is known to be Freak Fest's."""
    return codec.load(Character, row.sheet)


def check(sheet: AnySheet) -> None:
    sheet.check()
    check_portrait(sheet.portrait)


def label(field: str) -> str:
    return _LABELS.get(field, field.replace("_", " "))


def changed(before: AnySheet, after: AnySheet) -> list[str]:
    """The names of the fields that differ."""
    return [f.name for f in fields(before) if getattr(before, f.name) != getattr(after, f.name)]


def differences(before: AnySheet, after: AnySheet) -> list[str]:
    """Such as `strength 2 → 3`, one for each field that differs."""
    values = {name: (getattr(before, name), getattr(after, name)) for name in changed(before, after)}
    if isinstance(before, Sheet) and isinstance(after, Sheet):
        values = _as_written(values, before, after)
    return [_difference(name, *pair) for name, pair in values.items()]


def _as_written(
    values: dict[str, tuple[object, object]], before: Sheet, after: Sheet
) -> dict[str, tuple[object, object]]:
    """A D&D sheet's changes as its player sees them, without the fields that only keep track of the class."""
    shown = {name: pair for name, pair in values.items() if name not in ("granted", "declined", "training")}
    if "training" in values:
        shown["skills"] = (_skills(before), _skills(after))
    if {*before.features} == {*after.features} and "granted" in values:
        shown.pop("features", None)
        shown["features written by hand"] = (before.own_features, after.own_features)
    if "declined" in values and "features" not in shown:
        shown["features taken away"] = values["declined"]
    return shown


def _skills(sheet: Sheet) -> list[str]:
    return [*_items(sheet.skills), *(f"{name} ({how.name.lower()})" for name, how in sheet.training.items())]


def _difference(field: str, before: object, after: object) -> str:
    """Of a D&D sheet's lists, only the items that went and came."""
    if field in ("features", "skills", "saves"):
        old, new = _items(before), _items(after)
        moved = {"removed": [i for i in old if i not in new], "added": [i for i in new if i not in old]}
        if news := [f"{verb} {', '.join(items)}" for verb, items in moved.items() if items]:
            return f"{field}: {' and '.join(news)}"
    return f"{label(field)} {_written(before)} → {_written(after)}"


def _items(value: object) -> list[str]:
    if isinstance(value, dict):
        return [f"{name} {signed(bonus)}" for name, bonus in value.items()]
    return list(map(str, value)) if isinstance(value, tuple | list) else []


def patch(before: AnySheet, after: AnySheet) -> str:
    """The JSON of just the fields that differ, so that it can be applied after others have changed."""
    written = json.loads(codec.dump(after))
    return json.dumps({name: written[name] for name in changed(before, after)})


def patched(sheet: AnySheet, stored_patch: str) -> AnySheet:
    after = codec.load(type(sheet), json.dumps(json.loads(codec.dump(sheet)) | json.loads(stored_patch)))
    if isinstance(sheet, Character) and isinstance(after, Character):
        enrolment.settle_edit(sheet, after)
    return after


def _written(value: object) -> str:
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, dict | tuple | list):
        return ", ".join(_items(value)) or "none"
    return "none" if value in (None, "") else str(value)
