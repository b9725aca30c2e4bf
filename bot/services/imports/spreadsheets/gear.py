"""An inventory in one cell: `Pistol (jammed), First Aid Kit (3 charges), Bandage x2`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.services.imports.spreadsheets import cells
from rules.freakfest.catalog import Catalog, WeaponKind
from rules.freakfest.character import Gear, Place, Wear
from rules.freakfest.limits import MOST_GEAR, within
from rules.names import counted, fold

_COUNT_FIRST = re.compile(r"(?P<count>[0-9]{1,60}) ?[x×] (?P<thing>.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(r"(?P<thing>.+) [x×] ?(?P<count>[0-9]{1,60})", re.IGNORECASE)
_REMARKED = re.compile(r"(?P<name>.+?) ?\((?P<remarks>[^()]+)\)")
_CHARGES = re.compile(r"([0-9]{1,4})(?:charges?|uses?)")
_SHOOTS = re.compile(r"(?:bow|gun|pistol|revolver|rifle|musket|sling|slingshot)s?\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Listed:
    """Gear as a cell tells of it."""

    name: str
    wear: Wear = Wear.SOUND
    place: Place = Place.HELD
    #: None is as many as a new one has.
    charges: int | None = None
    #: Its name is meant as it stands, however like one of the catalog's it is.
    quoted: bool = False

    def gear(self, name: str, catalog: Catalog) -> Gear:
        charges = _full_charges(name, catalog) if self.charges is None else self.charges
        return Gear(name, self.wear, self.place, charges)


def read_gear(cell: str) -> tuple[Listed, ...]:
    listed: list[Listed] = []
    for part in cells.parts(cell):
        part = " ".join(part.split())
        several = _counted(part)
        thing, count = (several["thing"], int(several["count"])) if several else (part, 1)
        within("The amount of gear", len(listed) + count, 0, MOST_GEAR)
        listed += [_read_one(thing)] * count
    return tuple(listed)


def likely_kind(weapon: str) -> WeaponKind:
    return WeaponKind.RANGED if _SHOOTS.search(weapon) else WeaponKind.MELEE


def write_gear(inventory: Iterable[Gear], catalog: Catalog) -> str:
    return ", ".join(_write_one(gear, catalog) for gear in inventory)


def _counted(part: str) -> re.Match[str] | None:
    return _COUNT_FIRST.fullmatch(part) or _COUNT_LAST.fullmatch(part)


def _named(written: str) -> Listed:
    return Listed(cells.unquoted(written), quoted=cells.is_quoted(written))


def _read_one(part: str) -> Listed:
    """Brackets that hold anything but a state are part of the name."""
    remarked = _REMARKED.fullmatch(part)
    if not remarked:
        return _named(part)
    listed = _named(remarked["name"])
    for remark in map(fold, cells.parts(remarked["remarks"])):
        if remark in list(Wear):
            listed = replace(listed, wear=Wear(remark))
        elif remark in list(Place):
            listed = replace(listed, place=Place(remark))
        elif charges := _CHARGES.fullmatch(remark):
            listed = replace(listed, charges=int(charges[1]))
        else:
            return _named(part)
    return listed


def _write_one(gear: Gear, catalog: Catalog) -> str:
    remarks = gear.remarks
    # Left unsaid, a last charge would be read back as a full set.
    if gear.charges == 1 and _full_charges(gear.name, catalog) != 1:
        remarks = ", ".join(filter(None, [remarks, counted(1, "charge")]))
    # In quotes, no server takes an ordinary item for a slip. A preview has no catalog to tell one by.
    ordinary = any(catalog) and not catalog.find_gear(gear.name)
    name = cells.quoted(gear.name, always=ordinary or bool(_counted(gear.name)))
    return f"{name} ({remarks})" if remarks else name


def _full_charges(name: str, catalog: Catalog) -> int:
    entry = catalog.find_gear(name)
    return (entry and entry.charges) or 1
