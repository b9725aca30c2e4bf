"""Armor, shields and natural armor: the ways to an AC, and how they are written."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum

from rules.names import fold, list_items
from rules.refusal import Refusal
from rules.sheet import ABILITY_WORDS, Ability

_DEX = Ability.DEX


class Kind(StrEnum):
    WORN = "armor"
    NATURAL = "natural"
    SHIELD = "shield"


@dataclass(frozen=True, slots=True)
class Armor:
    kind: Kind
    base: int
    adds: tuple[Ability, ...] = ()
    #: The most that Dexterity adds.
    most: int | None = None
    #: Such as `plate +1`. One with no name is written as its sum.
    name: str = ""

    def worth(self, modifiers: Mapping[Ability, int]) -> int:
        dexterity = modifiers[_DEX] if self.most is None else min(modifiers[_DEX], self.most)
        return self.base + sum(dexterity if it is _DEX else modifiers[it] for it in self.adds)

    def called(self, name: str) -> "Armor":
        """Return it under this name, if that is the name of just such an armor."""
        found = _BY_KEY.get(fold(name).removesuffix("armor"))
        return found if found and replace(found, name="") == self else self

    def __str__(self) -> str:
        adds = "".join(f" + {ability.name.lower()}" for ability in self.adds)
        return self.name or f"{self.kind} {self.base}{adds}" + (
            "" if self.most is None else f" max {self.most}"
        )


def natural(base: int, *adds: Ability) -> Armor:
    return Armor(Kind.NATURAL, base, adds)


def worn(base: int, most: int | None, name: str = "") -> Armor:
    """Return a suit to which Dexterity adds up to `most`. At 0 it is heavy, and Dexterity has no say."""
    return Armor(Kind.WORN, base, name=name) if most == 0 else Armor(Kind.WORN, base, (_DEX,), most, name)


#: By the most that Dexterity adds: light, medium and heavy.
_SUITS = {
    None: {"padded": 11, "leather": 11, "studded leather": 12},
    2: {"hide": 12, "chain shirt": 13, "scale mail": 14, "breastplate": 14, "half plate": 15},
    0: {"ring mail": 14, "chain mail": 16, "splint": 17, "plate": 18},
}
ARMORS = {name: worn(base, most, name) for most, suits in _SUITS.items() for name, base in suits.items()}
ARMORS["shield"] = Armor(Kind.SHIELD, 2, name="shield")
ARMORS["mage armor"] = Armor(Kind.NATURAL, 13, (_DEX,), name="mage armor")
_BY_KEY = {fold(name).removesuffix("armor"): armor for name, armor in ARMORS.items()}
_BY_KEY |= {"studded": ARMORS["studded leather"], "scale": ARMORS["scale mail"]}
_BY_KEY |= dict.fromkeys(("fullplate", "platemail"), ARMORS["plate"])
_NAMED = re.compile(r"(?:\+ ?([0-9]) )?(?:an? )?([a-z -]+?)(?: armou?r)?(?: ?\+ ?([0-9]))?")
_SUM = re.compile(
    r"(armor|natural|shield)(?: armor)? ([0-9]{1,2})((?: ?\+ ?[a-z]+){0,3})(?: max ([0-9]{1,2}))?"
)


def read_armor(text: str) -> tuple[Armor, ...]:
    """Read `half plate +1, shield`, `natural 13 + dex` or `none`."""
    items = list_items(re.sub(r"\band\b|&", ",", text.lower().replace("armour", "armor")))
    return tuple(dict.fromkeys(_one(item[:60]) for item in items if item not in ("none", "unarmored")))


def _one(item: str) -> Armor:
    if (found := _NAMED.fullmatch(item)) and (armor := _BY_KEY.get(fold(found[2]))):
        magic = int(found[1] or found[3] or 0)
        return replace(armor, base=armor.base + magic, name=f"{armor.name} +{magic}") if magic else armor
    if (found := _SUM.fullmatch(item)) and {*(adds := re.findall("[a-z]+", found[3]))} <= {*ABILITY_WORDS}:
        most = int(found[4]) if found[4] else None
        return Armor(Kind(found[1]), int(found[2]), tuple(ABILITY_WORDS[it] for it in adds), most)
    likely = "".join(f"Did you mean {name}? " for name in get_close_matches(item, ARMORS, n=1))
    raise Refusal(
        f"The armor “{item}” is unclear. {likely}Write it as: half plate +1, shield. "
        "Any other is a sum, such as natural 13 + dex, or armor 14 + dex max 2."
    )
