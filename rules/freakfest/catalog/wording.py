"""A catalog entry's figures as a line of text, such as `heals=4, charges=2`."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, fields
from itertools import pairwise
from typing import get_origin

from pydantic import ValidationError

from rules import codec
from rules.freakfest.catalog.kinds import CatalogEntry, CharacterClass, Npc, Weapon, WeaponKind
from rules.freakfest.limits import STATS
from rules.freakfest.own_attacks import split_attacks
from rules.names import MINUS_SIGNS, find, fold, pick
from rules.refusal import Refusal

_SETTING = re.compile(r"\s*([^\W\d][\w\s]*)([=:])(.*)", re.DOTALL)
_OTHER_NAMES = {"armor": "armour", "hp": "health", "class": "class_name"}
_NAMING_STATS = ("disadvantage", "disadvantage_choice", "hits_stat")


def settable(kind: type[CatalogEntry]) -> list[str]:
    return [field.name for field in fields(kind) if field.name not in ("name", "example")]


def telling(entry: CatalogEntry) -> dict[str, object]:
    """The figures that say something about the entry. The note is left out."""
    plain = type(entry)(entry.name)
    unusual = {name for name in settable(type(entry)) if getattr(entry, name) != getattr(plain, name)}
    names = [name for name in settable(type(entry)) if name in {"kind", "health", *unusual} - {"note"}]
    if isinstance(entry, Weapon) and entry.kind == WeaponKind.RANGED and "damage" in names:
        names.remove("damage")
    return {name: getattr(entry, name) for name in names}


def every_figure(entry: CatalogEntry) -> dict[str, str]:
    """All that can be set, as it would be typed. Nothing sells a class or an NPC, so they have no price."""
    unsold = isinstance(entry, CharacterClass | Npc) and entry.price is None
    names = (name for name in settable(type(entry)) if not (unsold and name == "price"))
    return {name: _written(getattr(entry, name)) for name in names}


def figures(entry: CatalogEntry) -> str:
    """As `read` takes them."""
    return ", ".join(f"{name}={_written(value)}" for name, value in telling(entry).items())


def revised(entry: CatalogEntry, settings: Mapping[str, str]) -> CatalogEntry:
    """The entry with these figures changed. An empty value, or `none`, puts back the default."""
    kind = type(entry)
    values = asdict(entry) | {"example": False}
    lists = {field.name for field in fields(kind) if get_origin(field.type) is tuple}
    for name, typed in settings.items():
        if fold(typed) in ("", "none"):
            del values[name]
        elif name == "attacks":
            values[name] = [_word(name, attack) for attack in split_attacks(typed)]
        elif name in lists:
            values[name] = [_word(name, part) for part in re.split("[,;]", typed) if part.strip()]
        else:
            values[name] = _word(name, typed)
    try:
        return codec.load(kind, json.dumps(values))
    except ValidationError as error:
        fault = error.errors()[0]
        wanted = {"bool": "yes or no", "enum": "melee, thrown or ranged"}
        needs = wanted.get(fault["type"].partition("_")[0], "a whole number")
        raise Refusal(
            f"The field {fault['loc'][0]} takes {needs}, not “{str(fault['input'])[:60]}”."
        ) from None


def read(text: str, kind: type[CatalogEntry]) -> dict[str, str]:
    """A comma or space starts a new setting only before `field=`, so that lists and notes can hold commas."""
    names = settable(kind)
    settings: dict[str, list[str]] = {}
    name = None
    for part in _parts(text, names):
        found = _SETTING.fullmatch(part)
        if found and (found[2] == "=" or not _goes_on(name, found[1], names)):
            typed = found[1].rstrip()
            name = pick(_OTHER_NAMES.get(fold(typed), typed), names, "field")
            settings[name] = [found[3]]
        elif name:
            settings[name].append(part)
        elif part.strip():
            raise Refusal(f"“{part.strip()[:60]}” is unclear. Write figures as: field=value, field=value")
    return {name: ",".join(parts).strip(", ") for name, parts in settings.items()}


def _goes_on(setting: str | None, label: str, names: list[str]) -> bool:
    """Whether `label:` is part of the setting before it, as in `attacks=Claw: 1d6, Bite: 2d6`."""
    is_field = fold(label) in (*map(fold, names), *_OTHER_NAMES)
    return setting == "note" or (setting == "attacks" and not is_field)


def _parts(text: str, names: list[str]) -> Iterator[str]:
    """Split at commas, and at the space in `price=12 secret=yes`."""
    spelled = "|".join(name.replace("_", "[_ ]") for name in (*names, *_OTHER_NAMES, "str", "dex", "int"))
    for part in re.split("[,;]", text):
        named = re.finditer(rf"(?<!\S)(?:{spelled}) ?=", part, re.IGNORECASE)
        first = part.find("=")
        cuts = [0, *(found.start() for found in named if found.start() > first), len(part)]
        yield from (part[start:end] for start, end in pairwise(cuts) if part[start:end].strip())


def _word(name: str, typed: str) -> str:
    word = " ".join("".join(filter(str.isprintable, " ".join(typed.split()))).split())
    if name in _NAMING_STATS:
        return find(word, STATS) or word.lower()
    return word.lower() if name == "kind" else re.sub(rf"^[{MINUS_SIGNS}](?=\d)", "-", word)


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)
