"""When two written features are the same one."""

import re

from rules.duel.features import SPELLINGS, Feature, opening
from rules.names import fold
from rules.sheet import saves_named

_WORD = re.compile(r"[^\W\d_]+")
#: What is left of a figure such as `d8`, `x2` or `cr 1/2` once its digits are gone.
_UNITS = {"d", "x", "cr", "uses", "points", "pool", "beams", "ft", "feet"}


def subject(feature: str) -> str:
    """What a feature is, whatever its figures and spelling: `rage 3` and `rages 4` are both `rage`."""
    if saves := saves_named(feature):
        return " ".join([*sorted(save.name.lower() for save in saves), "saves"])
    known, rest = opening(_WORD.findall(feature.lower()), SPELLINGS)
    detail = "" if known is Feature.CREATURE_TYPE else fold("".join(w for w in rest if w not in _UNITS))
    return f"{known.lower()} {detail}".strip() if known else detail or fold(feature)
