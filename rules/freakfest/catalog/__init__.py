"""A server's classes, ranks, weapons, items and NPC templates."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar

from rules import codec
from rules.freakfest.catalog.kinds import (
    KINDS,
    SOCIAL,
    UNARMED,
    CatalogEntry,
    CharacterClass,
    Item,
    Npc,
    Rank,
    Weapon,
    WeaponKind,
)
from rules.freakfest.catalog.shipped import SHIPPED
from rules.game import World
from rules.names import fold, pick
from rules.refusal import Refusal

__all__ = [
    "KINDS",
    "SOCIAL",
    "UNARMED",
    "Catalog",
    "CatalogEntry",
    "CharacterClass",
    "Item",
    "Npc",
    "Rank",
    "Weapon",
    "WeaponKind",
    "spell_rank",
]

E = TypeVar("E", bound=CatalogEntry)
_SHELF_OF = {CharacterClass: "classes", Rank: "ranks", Weapon: "weapons", Item: "items", Npc: "npcs"}


@dataclass(slots=True)
class Catalog:
    """Each shelf is keyed by folded name."""

    classes: dict[str, CharacterClass] = field(default_factory=dict)
    ranks: dict[str, Rank] = field(default_factory=dict)
    weapons: dict[str, Weapon] = field(default_factory=dict)
    items: dict[str, Item] = field(default_factory=dict)
    npcs: dict[str, Npc] = field(default_factory=dict)

    @classmethod
    def of(cls, world: World) -> "Catalog":
        """The shipped entries, with the server's own laid over them."""
        catalog = cls.holding(SHIPPED)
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

    def __iter__(self) -> Iterator[CatalogEntry]:
        for shelf in (self.classes, self.ranks, self.weapons, self.items, self.npcs):
            yield from shelf.values()

    def add(self, entry: CatalogEntry) -> None:
        """Shelve an entry in place of any of its kind and name."""
        getattr(self, _SHELF_OF[type(entry)])[fold(entry.name)] = entry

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
        for rank in self.ranks.values():
            if rank.needs:
                _require(rank.name, [rank.needs], self.ranks, "rank")
                below = self.ranks[fold(rank.needs)]
                if below.level >= rank.level:
                    raise Refusal(
                        f"{rank.name} needs {below.name}, so its level must be above {below.level}."
                    )
                if below.secret and not rank.secret:
                    raise Refusal(
                        f"{rank.name} needs {below.name}, so it would give that secret away. "
                        f"Make {rank.name} secret first."
                    )
        gear = {**self.items, **self.weapons}
        for npc in self.npcs.values():
            _require(npc.name, filter(None, [npc.class_name]), self.classes, "class")
            _require(npc.name, npc.ranks, self.ranks, "rank")
            _require(npc.name, npc.gear, gear, "weapon or item")


@lru_cache(maxsize=4096)
def _loaded(kind: str, stored: str) -> CatalogEntry:
    entry: CatalogEntry = codec.load(KINDS[kind], stored)
    return entry


def spell_rank(typed: str, names: Iterable[str]) -> str:
    """The one name that differs at most in leading zeros, as Brawler 01 from Brawler 1. Else, as typed."""
    key = _unpadded(typed)
    alike = [name for name in names if _unpadded(name) == key]
    return alike[0] if len(alike) == 1 else typed


def _unpadded(name: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", fold(name))


def _pick(typed: str, shelf: Mapping[str, E], what: str) -> E:
    return shelf.get(fold(typed)) or shelf[fold(pick(typed, (entry.name for entry in shelf.values()), what))]


def _require(owner: str, names: Iterable[str], shelf: Mapping[str, object], what: str) -> None:
    for name in names:
        if fold(name) not in shelf:
            raise Refusal(f"{owner} needs the {what} “{name[:60]}”, which is not in the catalog.")
