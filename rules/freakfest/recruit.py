"""What a character or an NPC brings to an encounter."""

from dataclasses import dataclass

from rules import codec
from rules.freakfest.catalog import Catalog, Npc, Weapon
from rules.freakfest.character import Character, Gear
from rules.freakfest.encounter import Fighter, Use
from rules.freakfest.limits import MOST_GEAR
from rules.game import World
from rules.kept_npcs import KeptNpc
from rules.names import fold


@dataclass(slots=True)
class Recruit:
    """A character with its own copy of every catalog entry that it names."""

    character: Character
    catalog: Catalog
    final_push: Use = Use.UNAVAILABLE
    trick_shot: Use = Use.UNAVAILABLE
    #: An NPC's, as `Fighter` has them.
    attacks: tuple[str, ...] = ()
    actions: int = 1
    armour: int = 0
    secret: bool = False
    template: str = ""
    unique: bool = False
    phase: str = ""
    #: The room in which an NPC is met, and the ways out of it that a character has.
    room: str = ""
    exits: tuple[str, ...] = ()

    @classmethod
    def of(cls, character: Character, catalog: Catalog, world: World) -> "Recruit":
        character.wake(world)
        return cls(
            character,
            catalog.around(character.excerpt(catalog)),
            Use.ready_if(character.class_in(catalog).final_push and character.final_push_ready(world)),
            Use.ready_if(character.has_trick_shot(catalog) and character.trick_shot_ready(world)),
        )

    @classmethod
    def npc(cls, npc: Npc, catalog: Catalog, world: World) -> "Recruit":
        """Return an NPC that is fresh from its template. A weapon comes with its ammunition."""
        stats = (npc.strength, npc.dexterity, npc.intelligence)
        character = Character(npc.name, *stats, npc.health, npc.health, npc.class_name, npc.ranks)
        gear = list(filter(None, map(catalog.find_gear, npc.gear)))
        ammo = [catalog.find_gear(it.ammo) for it in gear if isinstance(it, Weapon)]
        gear += [it for it in dict.fromkeys(ammo) if it and it not in gear]
        character.inventory, character.portrait = list(map(Gear.new, gear[:MOST_GEAR])), npc.portrait
        recruit = cls.of(character, catalog, world)
        recruit.catalog = catalog.around([npc])
        recruit.attacks, recruit.actions = npc.attacks, npc.actions
        recruit.secret, recruit.template = npc.secret, npc.name
        return recruit

    @classmethod
    def kept(cls, npc: Npc, sheet: str, catalog: Catalog, world: World) -> "Recruit":
        """Return a unique NPC as it was left. Its sheet is named for the phase that it had reached."""
        kept = codec.load(Character, sheet)
        phase = catalog.around([npc]).npcs.get(fold(kept.name), npc)
        recruit = cls.npc(phase, catalog, world)
        character = recruit.character
        wounded = max(1, phase.health - (kept.base_health - kept.health))
        character.health = wounded if kept.health > 0 else kept.health
        character.inventory, character.conditions = kept.inventory, kept.conditions
        character.rerolled = kept.rerolled_on(world)
        recruit.catalog = catalog.around([phase, *character.excerpt(catalog)])
        recruit.phase = "" if phase is npc else phase.name
        return recruit

    def equip(self, fighter: Fighter) -> None:
        """Give a fighter the figures that are an NPC's own."""
        fighter.attacks, fighter.actions, fighter.armour = self.attacks, self.actions, self.armour
        fighter.secret, fighter.template = self.secret, self.template


def recruit_npc(npc: Npc, catalog: Catalog, world: World) -> Recruit:
    """Return an NPC as it would enter an encounter now."""
    sheet = KeptNpc.of(npc.name, world).sheet if npc.unique else ""
    recruit = Recruit.kept(npc, sheet, catalog, world) if sheet else Recruit.npc(npc, catalog, world)
    recruit.unique = npc.unique
    return recruit
