"""What is allowed on a sheet or in the catalog, but is probably a slip."""

from rules.freakfest.catalog import Catalog, CharacterClass, Npc, Rank, Weapon, WeaponKind, wording
from rules.freakfest.character import Character
from rules.freakfest.damage_dice import read_damage
from rules.freakfest.swing import Swing, prospect

#: The figures of a rank that work whatever it covers.
_OFF_THE_TABLES = {"level", "needs", "healing_pool", "self_healing"}


def doubt(thing: object) -> str:
    """A warning that goes on from its name and a colon, or ""."""
    match thing:
        case Rank(covers=()) if not thing.healing_pool or wording.telling(thing).keys() - _OFF_THE_TABLES:
            return (
                "with no covers, a rank improves no attack. Set covers to unarmed, melee, ranged or the like."
            )
        case Weapon() if thing.kind != WeaponKind.RANGED and not any(read_damage(thing.damage)):
            return "with no damage, an ordinary hit deals 0. Set damage to a number or dice."
        case Npc(attacks=(), gear=(), ranks=()) if _punching_costs_more(thing):
            return (
                "its punches cost it more than they deal, so left to itself it soon grapples or runs. "
                "Give it attacks of its own, such as Claw 1d6."
            )
        case CharacterClass() if thing.price is not None:
            return "nothing sells a class, so its price is never paid."
        case Character() if thing.health > thing.base_health:
            return "Health is above Base health, and what is lost of the excess does not come back with rest."
    return ""


def _punching_costs_more(npc: Npc) -> bool:
    character = Character(npc.name, npc.strength, health=npc.health)
    return prospect(Swing.of(character, None, Catalog())).gain <= 0
