"""From records to sheets and catalog entries, laid over those that are already there."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, TypeVar

from bot.services.imports.dnd.updating import updated
from bot.services.imports.grid import tidy
from bot.services.imports.records import Problems, Record
from bot.services.imports.spreadsheets.cells import keyword
from bot.services.imports.spreadsheets.columns import COLUMNS, TYPES, Thing, kind_of
from bot.services.imports.spreadsheets.gear import Listed, likely_kind
from rules.characters.build import Build
from rules.freakfest import enrolment
from rules.freakfest.catalog import KINDS, Catalog, CatalogEntry
from rules.freakfest.character import Character
from rules.names import clean_name, fold, listing
from rules.refusal import Refusal

T = TypeVar("T", bound=Thing)
Values = dict[str, Any]
_COINS = re.compile(r"[0-9 ]*coins?", re.IGNORECASE)
_ALIKE = 0.8


def build_entries(
    records: Iterable[Record], catalog: Catalog
) -> list[tuple[CatalogEntry | None, CatalogEntry]]:
    """Each record's entry as the catalog has it, and as it would be."""
    known = {(kind_of(entry), fold(entry.name)): entry for entry in catalog}
    seen: dict[tuple[str, str], Record] = {}
    built = []
    with Problems() as problems:
        for record in records:
            with problems.noted():
                key = (record.kind, fold(record.name))
                require_once(record, seen.setdefault(key, record))
                built.append((known.get(key), _entry(record, known.get(key))))
    return built


def build_sheet(
    record: Record,
    before: Build | Character | None,
    catalog: Catalog,
    *,
    partial_catalog: bool = False,
    ordinary_items: bool = False,
) -> Build | Character:
    """With `partial_catalog`, names that the catalog lacks are taken on trust.

    So is gear in quotation marks and, with `ordinary_items`, any that does not look like a slip.
    """
    if TYPES[record.kind] is Build:
        assert not isinstance(before, Character)
        return _dnd_sheet(record, before)
    assert not isinstance(before, Build)
    values = _news(record, before)
    _spell_from_catalog(record, values, before or Character("?"), catalog, partial_catalog, ordinary_items)
    character = _checked(record, values, lambda values: _character(values, before, catalog))
    if before and "health" not in record.values:
        enrolment.settle_edit(before, character)
    if before is None or character.ranks != before.ranks:
        with record.blamed("ranks"):
            _require_unbroken_line(character, catalog)
    choice = character.class_in(catalog).disadvantage_choice
    if values.get("disadvantage") and character.disadvantage not in choice and not partial_catalog:
        cause = f"Choose {listing(choice, 'or')}." if choice else "The class has no disadvantage to choose."
        raise record.refusal(cause, "disadvantage")
    return character


def require_once(record: Record, first: Record) -> None:
    if record is not first:
        raise record.refusal(f"{record.name} is already in the file ({first.place}).", "name")


def _dnd_sheet(record: Record, before: Build | None) -> Build:
    texts = [field for field in ("name", "features", "portrait") if before and field in record.values]
    same = [it for it in texts if _reads_back_as(record, it, getattr(before, it), record.values[it])]
    values = {field: value for field, value in record.values.items() if record.whole or field not in same}
    return _checked(record, values, lambda values: updated(before, values, record))


def _entry(record: Record, before: CatalogEntry | None) -> CatalogEntry:
    values = _news(record, before)
    if before is None and record.kind == "weapon" and "kind" not in values:
        values["kind"] = likely_kind(record.name)
    if values and "example" not in record.values:
        values["example"] = False
    return _checked(record, values, lambda values: replace(before or KINDS[record.kind]("?"), **values))


def _news(record: Record, before: Thing | None) -> Values:
    """The values that are news. One that differs only as its own export would is not."""
    if before is None:
        return dict(record.values)
    return {
        field: value
        for field, value in record.values.items()
        if value != (held := getattr(before, field)) and not _reads_back_as(record, field, held, value)
    }


def _reads_back_as(record: Record, field: str, held: object, value: object) -> bool:
    if not held or field not in COLUMNS[record.kind] or not isinstance(held, str | tuple):
        return False
    form = COLUMNS[record.kind][field].form
    try:
        return form.read(tidy(str(form.write(held)))) == value
    except Refusal:
        return False


def _character(values: Values, before: Character | None, catalog: Catalog) -> Character:
    if before:
        return replace(before, **values)
    character = replace(Character("?"), **values)
    if "base_health" not in values:
        standing = values.get("health", 0) > 0
        character.base_health = character.health if standing else character.class_in(catalog).health
    character.health = values.get("health", character.base_health)
    return character


def _spell_from_catalog(
    record: Record, values: Values, before: Character, catalog: Catalog, trusting: bool, ordinary_items: bool
) -> None:
    """Look up the class, ranks and gear. What a sheet has may stay, even if the catalog has lost it."""
    had = [before.class_name, *before.ranks, *(gear.name for gear in before.inventory)]
    kept = {fold(name): name for name in had}

    def known(typed: str, *shelves: Mapping[str, CatalogEntry]) -> str | None:
        keys = (fold(typed), keyword(typed))
        return kept.get(keys[0]) or next((s[key].name for key in keys for s in shelves if key in s), None)

    def spelled(field: str, typed: str, what: str, *shelves: Mapping[str, CatalogEntry]) -> str:
        name = known(typed, *shelves)
        if name or trusting:
            return name or typed
        near = get_close_matches(typed[:60], [entry.name for shelf in shelves for entry in shelf.values()])
        advice = f"Did you mean {listing(near, 'or')}?" if near else "Add it with /mod catalog first."
        raise record.refusal(f"The catalog has no {what} “{typed[:60]}”. {advice}", field)

    if values.get("class_name"):
        values["class_name"] = spelled("class_name", values["class_name"], "class", catalog.classes)
    if "ranks" in values:
        values["ranks"] = tuple(spelled("ranks", rank, "rank", catalog.ranks) for rank in values["ranks"])
    if "inventory" in values:
        shelves = (catalog.weapons, catalog.items)
        inventory = []
        for listed in values["inventory"]:
            if (ordinary_items or listed.quoted) and not known(listed.name, *shelves):
                with record.blamed("inventory"):
                    name = _ordinary_name(listed, catalog)
            else:
                name = spelled("inventory", listed.name, "weapon or item", *shelves)
            inventory.append(listed.gear(name, catalog))
        values["inventory"] = inventory


def _ordinary_name(listed: Listed, catalog: Catalog) -> str:
    name = clean_name(listed.name)
    if listed.quoted:
        return name
    if _COINS.fullmatch(name):
        raise Refusal(f"“{name}” is no gear. Put the number in a column named Coins.")
    entries: dict[str, CatalogEntry] = {**catalog.weapons, **catalog.items}
    if near := get_close_matches(fold(name.partition("(")[0]), entries, cutoff=_ALIKE):
        meant = listing((entries[key].name for key in near), "or")
        raise Refusal(f"The catalog has no weapon or item “{name}”. Did you mean {meant}?")
    return name


def _require_unbroken_line(character: Character, catalog: Catalog) -> None:
    held = {"", *map(fold, character.ranks)}
    for rank in character.ranks_in(catalog):
        if fold(rank.needs) not in held:
            raise Refusal(f"{rank.name} needs {rank.needs}, so list that too.")


def _checked(record: Record, values: Values, make: Callable[[Values], T]) -> T:
    """What the values make. If it is refused, the cell at fault is the one without which it would not be."""

    def complaint(values: Values) -> str | None:
        try:
            make(values).check()
        except Refusal as refusal:
            return str(refusal)
        return None

    try:
        thing = make(values)
        thing.check()
        return thing
    except Refusal as refusal:
        cause = str(refusal)
    without = {field: {name: it for name, it in values.items() if name != field} for field in values}
    suspects = (field for field in reversed(values) if complaint(without[field]) != cause)
    raise record.refusal(cause, next(suspects, None))
