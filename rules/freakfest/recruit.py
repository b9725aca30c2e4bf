"""What a seat brings to an encounter."""

from dataclasses import dataclass

from rules.freakfest.catalog import Catalog, Npc
from rules.freakfest.character import Character, Gear
from rules.freakfest.encounter import Use
from rules.game import World


@dataclass(slots=True)
class Recruit:
    """A character with its own copy of every catalog entry that it names."""

    character: Character
    catalog: Catalog
    final_push: Use = Use.UNAVAILABLE
    trick_shot: Use = Use.UNAVAILABLE
    #: An NPC's, as its template has them.
    attacks: tuple[str, ...] = ()
    actions: int = 1
    armour: int = 0
    secret: bool = False

    @classmethod
    def of(cls, character: Character, catalog: Catalog, world: World) -> "Recruit":
        return cls(
            character,
            character.excerpt(catalog),
            Use.ready_if(character.class_in(catalog).final_push and character.final_push_ready(world)),
            Use.ready_if(character.has_trick_shot(catalog) and character.trick_shot_ready(world)),
        )

    @classmethod
    def npc(cls, npc: Npc, catalog: Catalog, world: World) -> "Recruit":
        stats = (npc.strength, npc.dexterity, npc.intelligence)
        character = Character(npc.name, *stats, npc.health, npc.health, npc.class_name, npc.ranks)
        character.inventory = [Gear.new(entry) for entry in map(catalog.find_gear, npc.gear) if entry]
        character.portrait = npc.portrait
        recruit = cls.of(character, catalog, world)
        recruit.attacks, recruit.actions = npc.attacks, npc.actions
        recruit.armour, recruit.secret = npc.armour, npc.secret
        return recruit
