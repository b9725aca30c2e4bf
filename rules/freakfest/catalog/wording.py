"""A catalog entry's figures as a line of text, such as `heals=4, charges=2`, and in words."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from difflib import get_close_matches
from itertools import pairwise

from pydantic import ValidationError

from rules import codec
from rules.freakfest.catalog import KINDS, CatalogEntry, Npc, Weapon, WeaponKind
from rules.freakfest.catalog.entry import figures_of
from rules.names import MINUS_SIGNS, find, fold, listing
from rules.refusal import Refusal

_SETTING = re.compile(r"[,;]?\s*([^\W\d][\w\s]*)([=:])(.*)", re.DOTALL)


def settable(kind: type[CatalogEntry]) -> list[str]:
    return [name for name in figures_of(kind) if name not in ("name", "example")]


def telling(entry: CatalogEntry) -> dict[str, object]:
    """The figures that say something about the entry. The note is left out."""
    names = [it for it in settable(type(entry)) if it in entry.always_told or not _is_default(entry, it)]
    ignored = {"damage"} if isinstance(entry, Weapon) and entry.kind == WeaponKind.RANGED else set()
    return {name: getattr(entry, name) for name in names if name not in {"note", *ignored}}


def in_words(entry: CatalogEntry, names: Iterable[str] | None = None) -> list[str]:
    """Return a phrase for each telling figure, or for those of them that are named."""
    told, figures, phrases = telling(entry), figures_of(type(entry)), []
    for name in told if names is None else filter(told.__contains__, names):
        value, phrase = told[name], figures[name].phrase or f"{name.replace('_', ' ')} {{}}"
        words = listing(map(str, value)) if isinstance(value, tuple) else value
        phrases.append(phrase.format(words) if isinstance(phrase, str) else phrase(value))
    return phrases


def every_figure(entry: CatalogEntry) -> dict[str, str]:
    """All that a form offers to set, as it would be typed."""
    names = (it for it in settable(type(entry)) if not (it in entry.unoffered and _is_default(entry, it)))
    return {name: _written(getattr(entry, name)) for name in names}


def figures(entry: CatalogEntry) -> str:
    """As `read` takes them."""
    return ", ".join(f"{name}={_written(value)}" for name, value in telling(entry).items())


def revised(entry: CatalogEntry, settings: Mapping[str, str]) -> CatalogEntry:
    """The entry with these figures changed. An empty value, or `none`, puts back the default."""
    kind = type(entry)
    values = asdict(entry) | {"example": False}
    for name, typed in settings.items():
        if fold(typed) in ("", "none"):
            del values[name]
        elif read := figures_of(kind)[name].read:
            try:
                values[name] = read("\n".join(map(_tidy, typed.splitlines())))
            except Refusal as refusal:
                raise Refusal(f"{refusal} {_example(kind, name)}") from None
        elif isinstance(values[name], tuple):
            values[name] = [_tidy(part) for part in re.split("[,;]", typed) if part.strip()]
        else:
            values[name] = _tidy(typed).lower() if name == "kind" else _tidy(typed)
    try:
        return codec.load(kind, json.dumps(values))
    except ValidationError as error:
        fault = error.errors()[0]
        name, wanted = (
            str(fault["loc"][0]),
            {"bool": "yes or no", "enum": fault.get("ctx", {}).get("expected")},
        )
        needs = str(wanted.get(fault["type"].partition("_")[0], "a whole number")).replace("'", "")
        raise Refusal(
            f"The field {name} takes {needs}, not “{str(fault['input'])[:60]}”. {_example(kind, name)}"
        ) from None


def read(text: str, kind: type[CatalogEntry]) -> dict[str, str]:
    """A comma or space starts a new setting only before `field=`, so that lists and notes can hold commas."""
    names = _names(kind)
    settings: dict[str, list[str]] = {}
    name = None
    for part in _parts(text, names):
        found = _SETTING.fullmatch(part)
        if found and not (name and _goes_on(kind, name, found[1], found[2], names)):
            name = _field(found[1].rstrip(), kind, names)
            settings[name] = [found[3]]
        elif name:
            settings[name].append(part)
        elif unclear := part.strip(",; "):
            likely = find(unclear.split()[0], names)
            example = _example(kind, names[likely] if likely else settable(kind)[0])
            raise Refusal(
                f"“{unclear[:60]}” is unclear. Write figures as: field=value, field=value. {example}"
            )
    return {name: "".join(parts).strip(",; ") for name, parts in settings.items()}


def _names(kind: type[CatalogEntry]) -> dict[str, str]:
    """Return the field that each name means."""
    return {it: name for name in settable(kind) for it in (name, *figures_of(kind)[name].aliases)}


def _field(typed: str, kind: type[CatalogEntry], names: dict[str, str]) -> str:
    if found := find(typed, settable(kind)) or find(typed, names):
        return names[found]
    unknown, key = f"There is no field “{typed[:60]}” to choose", fold(typed)[:60]
    if kind is Npc and key == "inflicts":
        raise Refusal(f"{unknown}: write it after the attack. {_example(kind, 'attacks')}")
    if others := [word for word, other in KINDS.items() if key in map(fold, _names(other))]:
        raise Refusal(f"{unknown} here: that is for the kind {listing(others, 'or')}.")
    if near := [it for it in names if key in fold(it)] or get_close_matches(key, names):
        likely = list(dict.fromkeys(names[it] for it in near))
        raise Refusal(f"{unknown}. Did you mean {listing(likely, 'or')}? {_example(kind, likely[0])}")
    raise Refusal(f"{unknown}. Choose {listing(settable(kind), 'or')}. {_example(kind, settable(kind)[0])}")


def _example(kind: type[CatalogEntry], name: str) -> str:
    default = getattr(kind("?"), name)
    usual = "yes" if isinstance(default, bool) else "…" if isinstance(default, str | tuple) else "2"
    return f"For example: {name}={figures_of(kind)[name].example or usual}"


def _goes_on(kind: type[CatalogEntry], setting: str, label: str, mark: str, names: Iterable[str]) -> bool:
    """Whether `label:` is part of the setting before it, as in `attacks=Claw: 1d6, Bite: 2d6`."""
    figure = figures_of(kind)[setting]
    if mark == "=":
        return setting == "attacks" and fold(label).endswith("inflicts")
    return figure.prose or (
        bool(figure.read and figure.example.count(" ")) and fold(label) not in map(fold, names)
    )


def _parts(text: str, names: Iterable[str]) -> Iterator[str]:
    """Split before commas, and at the space in `price=12 secret=yes`."""
    spelled = "|".join(name.replace("_", "[_ ]") for name in (*names, "str", "dex", "int"))
    for part in re.split("(?=[,;])", text):
        named = re.finditer(rf"(?<!\S)(?:{spelled}) ?=", part, re.IGNORECASE)
        first = part.find("=")
        cuts = [0, *(found.start() for found in named if found.start() > first), len(part)]
        yield from (part[start:end] for start, end in pairwise(cuts) if part[start:end].strip(",; "))


def _is_default(entry: CatalogEntry, name: str) -> bool:
    return bool(getattr(entry, name) == entry.__dataclass_fields__[name].default)


def _tidy(typed: str) -> str:
    word = " ".join("".join(filter(str.isprintable, " ".join(typed.split()))).split())
    return re.sub(rf"^[{MINUS_SIGNS}](?=\d)", "-", word)


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)
