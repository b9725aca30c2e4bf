"""The columns of each kind of record. They follow the fields of its dataclass."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, get_type_hints

from bot.services.imports.dnd.creatures import level_for, sizes_in
from bot.services.imports.spreadsheets import cells, dnd_rows
from bot.services.imports.spreadsheets.gear import read_gear
from bot.sheet_kinds import DND, FREAK_FEST, AnySheet
from rules.characters.build import Build
from rules.characters.typed import INITIATIVE, read_trained_skills
from rules.freakfest.catalog import KINDS, CatalogEntry, WeaponKind
from rules.freakfest.catalog.entry import Figure, figures_of
from rules.freakfest.catalog.vocabulary import read_roll
from rules.freakfest.character import Character, Gear
from rules.freakfest.limits import STATS
from rules.names import clean_name, fold
from rules.refusal import Refusal
from rules.sheet import FIFTH_EDITION_SKILLS, Ability, Size, read_features

Thing = AnySheet | CatalogEntry
TYPES: dict[str, type[Thing]] = {FREAK_FEST: Character, DND: Build, **KINDS}
#: The columns that a roster must have, and fill.
REQUIRED = {FREAK_FEST: STATS, DND: tuple(ability.value for ability in Ability)}
#: What an empty cell means in a column that cannot be empty: the value stays, or takes its default.
UNSAID = object()


@dataclass(frozen=True, slots=True)
class Form:
    """How a value is read from a cell and written to one."""

    read: Callable[[str], object]
    write: Callable[[Any], str | int] = str
    empty: object = UNSAID
    #: Whether “none” or a dash is the value itself, and no way to leave the cell empty.
    literal: bool = False
    #: Whether 0 or “no” is a way to leave it empty.
    may_be_off: bool = False


@dataclass(frozen=True, slots=True)
class Column:
    field: str
    header: str
    #: Every header that means it, folded.
    keys: frozenset[str]
    form: Form


def _names(cell: str) -> tuple[str, ...]:
    return tuple(map(cells.unquoted, cells.parts(cell)))


def _join(names: Iterable[str]) -> str:
    return ", ".join(map(cells.quoted, names))


def _numbers(cell: str) -> tuple[int, ...]:
    return tuple(map(cells.whole_number, re.findall(r"[^\s,;/]+", cell)))


def _damage(cell: str) -> str:
    """Dice stay as they are typed, for the weapon to judge."""
    try:
        return str(cells.whole_number(cell))
    except Refusal:
        return cell


def _size(cell: str) -> str:
    """As it is written, since it may offer two."""
    return cell if sizes_in(cell) else cells.one_of(cell, _SIZES | _SHORT_SIZES, shown=_SIZES).name


_WEAPON_KINDS = {kind.value: kind for kind in WeaponKind}
_SIZES = {size.name.lower(): size for size in Size}
_SHORT_SIZES = {name[0]: size for name, size in _SIZES.items()}
_SHORT_SIZES |= {"sm": Size.SMALL, "med": Size.MEDIUM, "lg": Size.LARGE, "grg": Size.GARGANTUAN}
_FORM_BY_TYPE: dict[object, Form] = {
    int: Form(cells.whole_number, int),
    int | None: Form(cells.whole_number, lambda number: "" if number is None else number, None),
    int | str: Form(_damage, lambda amount: amount),
    bool: Form(cells.flag, lambda on: "yes" if on else "", False),
    str: Form(cells.unquoted, lambda name: name and cells.quoted(name), ""),
    tuple[str, ...]: Form(_names, _join, ()),
    tuple[int, ...]: Form(_numbers, lambda numbers: ", ".join(map(str, numbers)), ()),
    # Writing gear takes the catalog, so `writing` sees to that.
    list[Gear]: Form(read_gear, empty=()),
    Size: Form(_size, lambda size: size.name.lower()),
    WeaponKind: Form(lambda cell: cells.one_of(cell, _WEAPON_KINDS)),
}
_FORM_BY_FIELD = {
    "name": Form(clean_name, literal=True),
    "portrait": Form(str, empty=""),
    "damage_reduction": Form(cells.percentage, int),
    "features": Form(read_features, ", ".join, ()),
    # `dnd_rows` makes a sheet's fields of these, and writes them.
    "skills": Form(read_trained_skills, empty=()),
    "saves": Form(dnd_rows.saves, empty=()),
    **dict.fromkeys(("classes", "armor", "bonuses", "hit_dice"), Form(str, empty="")),
    "rules": Form(str),
    "coins": Form(cells.coins, int),
    "price": replace(_FORM_BY_TYPE[int | None], read=cells.coins),
    "covers": Form(lambda cell: _names(cell.lower()), _join, ()),
}

#: The header that an export writes, then the others that an import knows. Any other field goes by its name.
_HEADERS = {
    "name": "Name, Character, Character name, Char, Char name, PC, PC name",
    "strength": "Strength, STR",
    "dexterity": "Dexterity, DEX",
    "constitution": "Constitution, CON",
    "intelligence": "Intelligence, INT, Intel",
    "wisdom": "Wisdom, WIS",
    "charisma": "Charisma, CHA",
    "level": "Level, Lvl, Lv",
    "ac": "AC, Armor class, Armour class",
    "hp": "HP, Health, Hit points, Max HP, HP max, Max health",
    "health": "Health, HP, Hit points, Current health, Current HP, HP current, Health current",
    "base_health": "Base health, Base HP, Max health, Max HP, HP max, Health max, HP base, Health base",
    "class_name": "Class, Class name",
    "classes": "Class, Classes, Class name, Class and level, Class level",
    "saves": "Saves, Saving throws",
    "coins": "Coins, Coin, Balance",
    "armor": "Armor, Armour",
    "increases": "Score increases",
    "actions": "Actions, Actions per turn",
    "price": "Price, Cost",
    "ranks": "Ranks, Rank",
    "inventory": "Gear, Inventory, Equipment",
    "gear": "Gear, Inventory, Equipment",
    "features": "Features, Feats",
    "portrait": "Portrait, Portrait URL",
    "kind": "Kind, Weapon kind, Weapon type",
    "damage": "Damage, Dmg",
    "needs": "Needs, Requires, Prerequisite",
    "heals": "Heals, Heal, Healing",
    "charges": "Charges, Charge, Uses",
    "note": "Note, Notes",
    "dc": "DC",
}
#: What play keeps for itself: the memory of opponents, and whatever goes by one server's story days or clock.
_NOT_IN_FILES = re.compile(r"training|declined|memories|conditions|rerolled|.*treated|.*_day|.*_at")


def _column(field: str, form: Form, headers: str = "") -> Column:
    named = (headers or _HEADERS.get(field, field.replace("_", " ").capitalize())).split(", ")
    return Column(field, named[0], frozenset(map(fold, named)), form)


def _form(thing: type[Thing], field: str, hint: object) -> Form:
    if thing is Character and field == "disadvantage":
        return Form(read_roll, empty="")
    if field == "damage" and hint is str:
        return Form(_damage)
    if thing is Build and hint in (int, int | None):
        return Form(dnd_rows.figure, int)
    return _FORM_BY_FIELD.get(field) or _FORM_BY_TYPE[hint]


def _entry_column(kind: type[CatalogEntry], field: str, hint: object, figure: Figure) -> Column:
    form = Form(str, empty="", literal=True) if figure.prose else _form(kind, field, hint)
    if (read := figure.read) and hint == int | str:
        form = replace(form, read=lambda cell: read(_damage(cell)))
    elif read and not figure.box:
        form = replace(form, read=read)
    if figure.may_be_off:
        write, default = form.write, getattr(kind("?"), field)
        form = Form(form.read, lambda value: write(value) if value else "", default, may_be_off=True)
    headers = _HEADERS.get(field) or ", ".join([field.replace("_", " ").capitalize(), *figure.aliases])
    return _column(field, form, headers)


def _columns(thing: type[Thing]) -> dict[str, Column]:
    hints = get_type_hints(thing)
    if issubclass(thing, CatalogEntry):
        return {name: _entry_column(thing, name, hints[name], it) for name, it in figures_of(thing).items()}
    names = [field.name for field in fields(thing) if not _NOT_IN_FILES.fullmatch(field.name)]
    return {name: _column(name, _form(thing, name, hints[name])) for name in names}


def _save_headers(ability: Ability) -> str:
    names = (ability.name, ability.value)
    return ", ".join(f"{name} save, {name} sav, {name} saving throw, Save {name}" for name in names)


#: By kind, then by field.
COLUMNS = {kind: _columns(thing) for kind, thing in TYPES.items()}
COLUMNS[DND]["fixed"] = _column("fixed", Form(_names, _join, ()))
_SINGLE = Form(dnd_rows.bonus_or_mark, empty=None)
_OF_MONSTERS = (
    _column("rating", Form(level_for, empty=None), "CR, Challenge, Challenge rating"),
    _column("creature_type", Form(str), "Type, Creature type"),
    _column(INITIATIVE, Form(str), "Initiative, Init, Initiative bonus"),
    *(_column(f"{ability} save", _SINGLE, _save_headers(ability)) for ability in Ability),
    *(_column(skill, _SINGLE) for skill in FIFTH_EDITION_SKILLS),
)
#: With those that an import reads and no export writes.
READ = COLUMNS | {DND: COLUMNS[DND] | {column.field: column for column in _OF_MONSTERS}}


def kind_of(thing: Thing) -> str:
    return next(kind for kind, type_ in TYPES.items() if isinstance(thing, type_))
