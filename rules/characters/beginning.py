"""The figures that a class suggests for what a new sheet leaves out."""

from dataclasses import dataclass

from rules.characters.classes import CHA, CLASSES, CON, DEX, INT, STR, WIS
from rules.sheet import Ability, Sheet

_STANDARD_SCORES = (15, 14, 13, 12, 10, 8)


@dataclass(frozen=True, slots=True)
class _Armor:
    base: int
    adds: tuple[Ability, ...] = (DEX,)
    #: The most that one modifier adds.
    cap: int = 10


_LEATHER, _SCALE_MAIL = _Armor(11), _Armor(14, cap=2)
_CHAIN_MAIL_AND_SHIELD = _Armor(18, ())
#: The abilities that a class leans on, the chief first, and its starting armor.
_USUAL = {
    "artificer": ((INT, CON, DEX, WIS, CHA, STR), _SCALE_MAIL),
    "barbarian": ((STR, CON, DEX, WIS, CHA, INT), _Armor(10, (DEX, CON))),
    "bard": ((CHA, DEX, CON, INT, WIS, STR), _LEATHER),
    "cleric": ((WIS, CON, STR, DEX, CHA, INT), _Armor(16, cap=2)),
    "druid": ((WIS, CON, DEX, INT, CHA, STR), _Armor(13)),
    "fighter": ((STR, CON, DEX, WIS, CHA, INT), _CHAIN_MAIL_AND_SHIELD),
    "monk": ((DEX, WIS, CON, STR, INT, CHA), _Armor(10, (DEX, WIS))),
    "paladin": ((STR, CHA, CON, WIS, DEX, INT), _CHAIN_MAIL_AND_SHIELD),
    "ranger": ((DEX, WIS, CON, STR, INT, CHA), _SCALE_MAIL),
    "rogue": ((DEX, CON, INT, CHA, WIS, STR), _LEATHER),
    "sorcerer": ((CHA, CON, DEX, WIS, INT, STR), _Armor(10)),
    "warlock": ((CHA, CON, DEX, WIS, INT, STR), _LEATHER),
    "wizard": ((INT, CON, DEX, WIS, CHA, STR), _Armor(10)),
}


def usual_scores(class_name: str) -> dict[Ability, int]:
    priorities, _ = _USUAL[class_name]
    return dict(zip(priorities, _STANDARD_SCORES, strict=True))


def usual_ac(sheet: Sheet) -> int:
    """Return the AC in the first class's starting armor, with its shield if it has one."""
    _, armor = _USUAL[sheet.classes[0].name]
    return max(1, armor.base + sum(min(armor.cap, sheet.modifier(ability)) for ability in armor.adds))


def usual_hp(sheet: Sheet) -> int:
    """The whole hit die at first level, and its average, rounded up, at each later one."""
    first, *later = (CLASSES[taken.name].hit_die for taken in sheet.classes for _ in range(taken.levels))
    return sum(max(1, gain + sheet.modifier(CON)) for gain in (first, *(die // 2 + 1 for die in later)))
