"""A server's classes, ranks, weapons, items, conditions, NPC templates and rooms."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar, get_args, get_type_hints

from rules import codec
from rules.freakfest.catalog.entry import CatalogEntry, Reference
from rules.freakfest.catalog.kinds import (
    CharacterClass,
    ConditionEntry,
    Item,
    Rank,
    Ware,
    Weapon,
    WeaponKind,
    check_table,
)
from rules.freakfest.catalog.npcs import MOST_PHASES, Npc
from rules.freakfest.catalog.rooms import Find, Room, Trap
from rules.freakfest.catalog.shipped import SHIPPED
from rules.freakfest.catalog.vocabulary import SOCIAL, UNARMED
from rules.freakfest.limits import FIGHT_CONDITIONS
from rules.game import World
from rules.names import fold, listing, pick
from rules.refusal import Refusal

__all__ = [
    "KINDS",
    "SOCIAL",
    "UNARMED",
    "Catalog",
    "CatalogEntry",
    "CharacterClass",
    "ConditionEntry",
    "Find",
    "Item",
    "Npc",
    "Rank",
    "Room",
    "Trap",
    "Ware",
    "Weapon",
    "WeaponKind",
    "spell_rank",
]

E = TypeVar("E", bound=CatalogEntry)
_ALIKE = 0.85


@dataclass(slots=True)
class Catalog:
    """A shelf for each kind of entry, keyed by folded name."""

    classes: dict[str, CharacterClass] = field(default_factory=dict)
    ranks: dict[str, Rank] = field(default_factory=dict)
    weapons: dict[str, Weapon] = field(default_factory=dict)
    items: dict[str, Item] = field(default_factory=dict)
    npcs: dict[str, Npc] = field(default_factory=dict)
    conditions: dict[str, ConditionEntry] = field(default_factory=dict)
    rooms: dict[str, Room] = field(default_factory=dict)
    finds: dict[str, Find] = field(default_factory=dict)
    traps: dict[str, Trap] = field(default_factory=dict)

    @classmethod
    def of(cls, world: World) -> "Catalog":
        """The shipped entries, with the server's own laid over them."""
        return cls.own(world, SHIPPED)

    @classmethod
    def own(cls, world: World, beneath: Iterable[CatalogEntry] = ()) -> "Catalog":
        """Return the server's own entries, laid over any others."""
        catalog = cls.holding(beneath)
        for kind in KINDS:
            for stored in world.catalog.get(kind, {}).values():
                catalog.add(_loaded(kind, stored))
        return catalog

    @classmethod
    def holding(cls, entries: Iterable[CatalogEntry]) -> "Catalog":
        catalog = cls()
        for entry in entries:
            catalog.add(entry)
        return catalog

    def public(self, held: Iterable[CatalogEntry] = ()) -> "Catalog":
        """What a player may know of: all that is not secret, and the secrets that they hold."""
        return Catalog.holding([*(entry for entry in self if not entry.secret), *held])

    def on_offer(self, world: World) -> "Catalog":
        """Return it without the examples, if the server hides them. Those that are in use go on working."""
        return self if world.examples else Catalog.holding(entry for entry in self if not entry.example)

    def __iter__(self) -> Iterator[CatalogEntry]:
        for kind in KINDS:
            yield from self.shelf(kind).values()

    def shelf(self, kind: str) -> dict[str, CatalogEntry]:
        shelf: dict[str, CatalogEntry] = getattr(self, _SHELVES[kind])
        return shelf

    def add(self, entry: CatalogEntry) -> None:
        """Shelve an entry in place of any of its kind and name."""
        self.shelf(entry.word)[fold(entry.name)] = entry

    def find(self, reference: Reference) -> CatalogEntry | None:
        return next(
            filter(None, (self.shelf(kind).get(fold(reference.name)) for kind in reference.kinds)), None
        )

    def around(self, entries: Iterable[CatalogEntry]) -> "Catalog":
        """Return these entries, and all that they name in turn."""
        found, waiting = Catalog(), list(entries)
        for entry in waiting:
            if fold(entry.name) not in found.shelf(entry.word):
                found.add(entry)
                waiting += filter(None, map(self.find, entry.references()))
        return found

    def character_class(self, typed: str) -> CharacterClass:
        return _pick(typed, self.classes, "class")

    def rank(self, typed: str) -> Rank:
        return _pick(spell_rank(typed, self.ranks), self.ranks, "rank")

    def gear(self, typed: str) -> Weapon | Item:
        shelves: dict[str, Weapon | Item] = {**self.items, **self.weapons}
        return _pick(typed, shelves, "weapon or item")

    def find_gear(self, name: str) -> Weapon | Item | None:
        """By its whole name, as a sheet has it."""
        return self.weapons.get(fold(name)) or self.items.get(fold(name))

    def check(self) -> None:
        """Refuse entries that do not fit together. Each entry's own `check` judges its figures."""
        for key, weapon in self.weapons.items():
            if key in self.items:
                raise Refusal(f"“{weapon.name}” cannot be the name of both a weapon and an item.")
        for entry in self:
            for reference in entry.references():
                self._check_reference(entry, reference)
        for item in self.items.values():
            for name in (it for it in item.cures if fold(it) in self.conditions):
                self._check_reference(item, Reference(("condition",), name))
        for npc in self.npcs.values():
            self._check_phases(npc)
        kinds = {(word, weapon.kind) for weapon in self.weapons.values() for word in weapon.covered_by}
        for rank in self.ranks.values():
            if (below := self.ranks.get(fold(rank.needs))) and below.level >= rank.level:
                raise Refusal(f"{rank.name} needs {below.name}, so its level must be above {below.level}.")
            for kind in WeaponKind if rank.table else ():
                if any((fold(covered), kind) in kinds for covered in rank.covers):
                    check_table(rank.table, kind)

    def check_cures(self, entry: CatalogEntry) -> None:
        """Refuse a cure for what is nearly a condition's name, as it would never lift that."""
        for name in entry.cures if isinstance(entry, Item) else ():
            if fold(name) not in self.conditions and (near := self._near(Reference(("condition",), name))):
                raise Refusal(f"{entry.name} cures “{name}”, which is not in the catalog. {near}")

    def check_charges(self, entry: CatalogEntry) -> None:
        """Refuse charges on an item that only works while it is carried, as nothing would spend them."""
        if not (isinstance(entry, Item) and entry.charges > 1 and entry.has_effects):
            return
        is_ammo = any(fold(it.ammo) == fold(entry.name) for it in self.weapons.values())
        if not (entry.heals or entry.cures or entry.kit or is_ammo):
            raise Refusal(
                f"{entry.name} works while it is carried, so its charges would never be spent. "
                "Leave them out or, if it is ammunition, add its effects once a weapon has it as ammo."
            )

    def _check_reference(self, entry: CatalogEntry, reference: Reference) -> None:
        named, name = self.find(reference), reference.name[:60]
        if named is None:
            advice = self._near(reference) or f"Add it first, with /mod catalog kind: {reference.kinds[0]}."
            if fold(name) in FIGHT_CONDITIONS:
                advice = "That one is the game’s own: an attack stuns with stuns."
            what = listing(reference.kinds, "or")
            raise Refusal(f"{entry.name} needs the {what} “{name}”, which is not in the catalog. {advice}")
        if named.secret and entry.for_players and not entry.secret:
            raise Refusal(
                f"{entry.name} needs {named.name}, so it would give that secret away. "
                f"Make {entry.name} secret first."
            )

    def _check_phases(self, npc: Npc) -> None:
        phases = [npc.name]
        while npc.then:
            npc = self.npcs[fold(npc.then)]
            if npc.name in phases:
                ring = " → ".join([*phases, npc.name])
                raise Refusal(f"{ring} is a ring of phases, so the fight could never be won.")
            phases.append(npc.name)
            if len(phases) > MOST_PHASES:
                raise Refusal(f"{phases[0]} would have more than {MOST_PHASES} phases, which is the most.")

    def _near(self, reference: Reference) -> str:
        names = {key: entry.name for kind in reference.kinds for key, entry in self.shelf(kind).items()}
        near = get_close_matches(fold(reference.name[:60]), names, 1, _ALIKE)
        return f"Did you mean {names[near[0]]}?" if near else ""


_TYPES: dict[str, type[CatalogEntry]] = {
    it: get_args(hint)[1] for it, hint in get_type_hints(Catalog).items()
}
_SHELVES = {kind.word: shelf for shelf, kind in _TYPES.items()}
KINDS = {kind.word: kind for kind in _TYPES.values()}


@lru_cache(maxsize=4096)
def _loaded(kind: str, stored: str) -> CatalogEntry:
    return codec.load(KINDS[kind], stored)


def spell_rank(typed: str, names: Iterable[str]) -> str:
    """The one name that differs at most in leading zeros, as Brawler 01 from Brawler 1. Else, as typed."""
    key = _unpadded(typed)
    alike = [name for name in names if _unpadded(name) == key]
    return alike[0] if len(alike) == 1 else typed


def _unpadded(name: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", fold(name))


def _pick(typed: str, shelf: Mapping[str, E], what: str) -> E:
    return shelf.get(fold(typed)) or shelf[fold(pick(typed, (entry.name for entry in shelf.values()), what))]
