"""The figures that a class suggests for what a new sheet leaves out."""

from dataclasses import dataclass

from rules.characters.classes import CHA, CLASSES, CON, DEX, INT, STR, WIS
from rules.sheet import Ability, Sheet

_STANDARD_SCORES = (15, 14, 13, 12, 10, 8)
#: The abilities that a class leans on, the chief first.
_PRIORITIES = {
    "artificer": (INT, CON, DEX, WIS, CHA, STR),
    "barbarian": (STR, CON, DEX, WIS, CHA, INT),
    "bard": (CHA, DEX, CON, INT, WIS, STR),
    "cleric": (WIS, CON, STR, DEX, CHA, INT),
    "druid": (WIS, CON, DEX, INT, CHA, STR),
    "fighter": (STR, CON, DEX, WIS, CHA, INT),
    "monk": (DEX, WIS, CON, STR, INT, CHA),
    "paladin": (STR, CHA, CON, WIS, DEX, INT),
    "ranger": (DEX, WIS, CON, STR, INT, CHA),
    "rogue": (DEX, CON, INT, CHA, WIS, STR),
    "sorcerer": (CHA, CON, DEX, WIS, INT, STR),
    "warlock": (CHA, CON, DEX, WIS, INT, STR),
    "wizard": (INT, CON, DEX, WIS, CHA, STR),
}


@dataclass(frozen=True, slots=True)
class _Armor:
    base: int
    adds: tuple[Ability, ...] = (DEX,)
    #: The most that one modifier adds.
    cap: int = 10


_LEATHER, _SCALE_MAIL = _Armor(11), _Armor(14, cap=2)
_CHAIN_MAIL_AND_SHIELD = _Armor(18, ())
_STARTING_ARMOR = {
    "artificer": _SCALE_MAIL,
    "barbarian": _Armor(10, (DEX, CON)),
    "bard": _LEATHER,
    "cleric": _Armor(16, cap=2),
    "druid": _Armor(13),
    "fighter": _CHAIN_MAIL_AND_SHIELD,
    "monk": _Armor(10, (DEX, WIS)),
    "paladin": _CHAIN_MAIL_AND_SHIELD,
    "ranger": _SCALE_MAIL,
    "rogue": _LEATHER,
    "sorcerer": _Armor(10),
    "warlock": _LEATHER,
    "wizard": _Armor(10),
}


def usual_scores(class_name: str) -> dict[Ability, int]:
    return dict(zip(_PRIORITIES[class_name], _STANDARD_SCORES, strict=True))


def usual_ac(sheet: Sheet) -> int:
    """In the first class's starting armor, with its shield if it has one."""
    armor = _STARTING_ARMOR[sheet.classes[0].name]
    return max(1, armor.base + sum(min(armor.cap, sheet.modifier(ability)) for ability in armor.adds))


def usual_hp(sheet: Sheet) -> int:
    """The whole hit die at first level, and its average, rounded up, at each later one."""
    first, *later = (CLASSES[taken.name].hit_die for taken in sheet.classes for _ in range(taken.levels))
    return sum(max(1, gain + sheet.modifier(CON)) for gain in (first, *(die // 2 + 1 for die in later)))
