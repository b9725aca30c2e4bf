"""Whom a Favored Enemy means."""

import re
from functools import lru_cache

from rules.duel.duelist import Duelist
from rules.names import fold

#: The ending of a plural, and that of its singular.
_ENDINGS = (
    ("s", ""),
    ("ies", "y"),
    ("ves", "f"),
    ("ves", "fe"),
    *((f"{end}es", end) for end in ("s", "x", "z", "ch", "sh", "o")),
    ("men", "man"),
    ("gi", "gus"),
    ("bi", "bus"),
    ("li", "lus"),
    ("ae", "a"),
    ("opes", "ops"),
    ("mice", "mouse"),
    ("geese", "goose"),
    ("oxen", "ox"),
)


def is_favored(hunter: Duelist, quarry: Duelist) -> bool:
    """Whether the quarry goes by a Favored Enemy's name or is of its type, in the singular or the plural."""
    if not hunter.kit.favored:
        return False
    names = (quarry.name, quarry.sheet.name, quarry.kit.creature_type)
    known_as = {form for name in (*names, *names[0].split(), *names[2].split()) for form in _forms(name)}
    enemies = [enemy for listed in hunter.kit.favored for enemy in (listed, *re.split(" and | or ", listed))]
    return any(not known_as.isdisjoint(_forms(enemy)) for enemy in enemies)


@lru_cache(maxsize=1024)
def _forms(name: str) -> frozenset[str]:
    """A name, and each singular of which it could be the plural."""
    key = fold(name)
    return frozenset([key, *(key.removesuffix(many) + one for many, one in _ENDINGS if key.endswith(many))])
