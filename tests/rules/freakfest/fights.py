"""Encounters in which fighters act in the order given. By default the first is a side alone."""

from rules import codec
from rules.freakfest import FreakFest
from rules.freakfest.catalog import KINDS, Catalog, Item, Weapon, WeaponKind, wording
from rules.freakfest.character import Gear, new_character
from rules.game import World
from rules.names import fold
from tests.support.tabletop import Tabletop

BRAWLER = ("Self Defense", "Brawler 01", "Brawler 02", "Brawler 03")
MARKSMAN = ("Target Practice", "Gun Range Training")


def world_with(*entries, **facts):
    """A server with these entries, and plain weapons that need no rank."""
    plain = [
        Weapon("Club", WeaponKind.MELEE, "5"),
        Weapon("Gun", WeaponKind.RANGED),
        Weapon("Dart", WeaponKind.THROWN, "5"),
        Item("Salve", heals=4),
    ]
    catalog = {}
    for entry in [*plain, *entries]:
        catalog.setdefault(entry.word, {})[fold(entry.name)] = codec.dump(entry)
    return World(catalog, **facts)


def entry(kind, name, figures):
    """An entry as a moderator types it."""
    made = wording.revised(KINDS[kind](name), wording.read(figures, KINDS[kind]))
    made.check()
    return made


WORLD = world_with()
CATALOG = Catalog.of(WORLD)


def sheet(name, strength=0, dexterity=0, intelligence=0, base=20, gear=(), world=WORLD, **fields):
    catalog = Catalog.of(world)
    character = new_character(name, strength, dexterity, intelligence, base, None, catalog)
    character.inventory = [Gear.new(catalog.gear(item)) if isinstance(item, str) else item for item in gear]
    for field, value in fields.items():
        setattr(character, field, value)
    return character


def ana(**fields):
    return sheet("Ana", **fields)


def ben(**fields):
    return sheet("Ben", **fields)


def cleo(**fields):
    return sheet("Cleo", **fields)


class Fight(Tabletop):
    def seat_sheet(self, character, side="", npc=False, dice=()):
        recruit = self.game.recruit(codec.dump(character), self.world)
        return self.join(character.name, recruit, side, npc, dice=dice)

    def seat_npc(self, template, name=None, side="", dice=()):
        return self.join(name or template, self.game.npcs(self.world)[template], side, npc=True, dice=dice)

    def attack(self, target, weapon=None, dice=(), **details):
        return self.answer("attack", target=target, weapon=weapon, dice=dice, **details)

    def health(self, name):
        return self.meter(name, "health")

    def gear(self, name):
        return [str(gear) for gear in self.state.fighters[name].character.inventory]

    def coming(self, name):
        return [hit.damage for hit in self.state.fighters[name].pending]

    def carried(self, character, world=None):
        stored = self.game.carry(self.state, character.name, codec.dump(character), world or self.world)
        return codec.load(type(character), stored)


def lobby(*characters, npcs=(), sides=None, world=WORLD, on_whiff=None, **options):
    fight = Fight(FreakFest(on_whiff), world, **options)
    for character, side in zip(characters, sides or ["Red", *["Blue"] * (len(characters) - 1)], strict=True):
        fight.seat_sheet(character, side, character.name in npcs)
    return fight


def encounter(*characters, **setup):
    return lobby(*characters, **setup).begin(dice=[20, 13, 7, 1][: len(characters)])
