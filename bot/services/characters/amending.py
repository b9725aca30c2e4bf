"""Edits of a D&D sheet's lists. An item is added or changed, `-item` is removed, and `none` starts afresh."""

import re
from collections.abc import Collection

from rules.duel.features import SPELLINGS, Feature, opening
from rules.names import fold, list_items, listing, plain_minus
from rules.refusal import Refusal
from rules.sheet import read_features, read_skills

_WORD = re.compile(r"[^\W\d_]+")
#: What is left of a figure such as `d8`, `x2` or `cr 1/2` once its digits are gone.
_UNITS = {"d", "x", "cr", "uses", "points", "pool", "beams", "ft", "feet"}


def amended_skills(typed: str, held: dict[str, int]) -> dict[str, int]:
    afresh, unwanted, wanted = _read(typed)
    skills = {fold(name): (name, bonus) for name, bonus in held.items()}
    for name in unwanted:
        if fold(name) not in skills:
            raise _lacking("skill", name, held)
    gone = {fold(name) for name in unwanted}
    skills = {key: skill for key, skill in skills.items() if not afresh and key not in gone}
    skills |= {fold(name): (name, bonus) for name, bonus in read_skills(wanted).items()}
    return dict(skills.values())


def amended_features(typed: str, held: tuple[str, ...]) -> tuple[str, ...]:
    afresh, unwanted, wanted = _read(typed)
    subjects = {feature: _subject(feature) for feature in held}
    gone = set(held) if afresh else set()
    for name in read_features(",".join(unwanted)):
        subject = _subject(name)
        meant = {feature for feature in held if fold(feature) == fold(name)}
        meant = meant or {feature for feature in held if subjects[feature] == subject}
        if not meant:
            raise _lacking("feature", name, held)
        gone |= meant
    added = read_features(wanted)
    replaced = {_subject(feature) for feature in added if feature not in subjects}
    gone |= {feature for feature in held if subjects[feature] in replaced and feature not in added}
    return tuple(dict.fromkeys([*(feature for feature in held if feature not in gone), *added]))


def _read(typed: str) -> tuple[bool, list[str], str]:
    """Whether to start afresh, the names to remove, and the text of what to add."""
    items = list_items(typed.lower())
    unwanted = [item[1:].strip() for item in items if plain_minus(item[0]) == "-"]
    if {"", "none"} & {*unwanted}:
        raise Refusal(
            "To remove one, put a minus before its name, as in -stealth. To remove all, write none."
        )
    return "none" in items, unwanted, ",".join(item for item in items if plain_minus(item[0]) != "-")


def _subject(feature: str) -> tuple[Feature | None, str]:
    """What a feature is, whatever its figures and spelling: `rage 3` and `rages 4` are the same."""
    known, rest = opening(_WORD.findall(feature.lower()), SPELLINGS)
    detail = "" if known is Feature.CREATURE_TYPE else fold("".join(w for w in rest if w not in _UNITS))
    return known, detail if known or detail else fold(feature)


def _lacking(what: str, name: str, held: Collection[str]) -> Refusal:
    has = f"It has {listing(held)}." if held else f"It has no {what}s."
    return Refusal(f"The sheet has no {what} “{name[:60]}” to remove. {has}")
