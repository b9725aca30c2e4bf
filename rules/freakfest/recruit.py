"""What a character or an NPC brings to an encounter."""

from dataclasses import dataclass

from rules.freakfest.catalog import Catalog, Npc, Weapon
from rules.freakfest.character import Character, Gear
from rules.freakfest.encounter import Use
from rules.freakfest.limits import MOST_GEAR
from rules.game import World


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
