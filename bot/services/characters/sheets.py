"""The two kinds of sheet as values: loading, checking, comparing and patching them."""

import json
from collections.abc import Collection
from dataclasses import fields
from enum import Enum

from bot.sheet_kinds import DND, FREAK_FEST, AnySheet
from bot.store.characters import CharacterRow
from rules import codec
from rules.characters import wording
from rules.characters.build import Build
from rules.characters.stored import load_build, upgraded_edit
from rules.freakfest import enrolment
from rules.freakfest.character import Character
from rules.sheet import check_portrait

#: The fields that a player may change.
EDITABLE = {
    DND: tuple(field.name for field in fields(Build) if field.name != "memories"),
    FREAK_FEST: enrolment.EDITABLE,
}

_LABELS = {"ac": "AC", "hp": "HP", "class_name": "class", "inventory": "gear", "classes": "class"}


def load(row: CharacterRow) -> AnySheet:
    return parse(row.kind, row.sheet)


def parse(kind: str, text: str) -> AnySheet:
    return load_build(text) if kind == DND else codec.load(Character, text)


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


def differences(before: AnySheet, after: AnySheet, but: Collection[str] = ()) -> list[str]:
    """Such as `strength 2 → 3`, one for each thing that differs."""
    if isinstance(before, Build) and isinstance(after, Build):
        return wording.differences(before, after)
    values = ((it, getattr(before, it), getattr(after, it)) for it in changed(before, after) if it not in but)
    return [f"{label(name)} {_written(old)} → {_written(new)}" for name, old, new in values]


def patch(before: AnySheet, after: AnySheet) -> str:
    """The JSON of just the fields that differ, so that it can be applied after others have changed."""
    written = json.loads(codec.dump(after))
    # Its rules tell a D&D sheet's edit from one of an older release.
    names = [*changed(before, after), *(["rules"] if isinstance(after, Build) else [])]
    return json.dumps({name: written[name] for name in names})


def patched(sheet: AnySheet, stored_patch: str) -> AnySheet:
    edit = json.loads(stored_patch)
    edit = upgraded_edit(sheet, edit) if isinstance(sheet, Build) else edit
    after = codec.load(type(sheet), json.dumps(json.loads(codec.dump(sheet)) | edit))
    if isinstance(sheet, Character) and isinstance(after, Character):
        enrolment.settle_edit(sheet, after)
    return after


def _written(value: object) -> str:
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, tuple | list):
        return ", ".join(map(str, value)) or "none"
    if isinstance(value, int):
        return str(value).replace("-", "−")
    return "none" if value in (None, "") else str(value)
