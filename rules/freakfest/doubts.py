"""What is allowed on a sheet or in the catalog, but is probably a slip."""

from rules.freakfest.catalog import Rank, Weapon, WeaponKind, wording
from rules.freakfest.character import Character
from rules.freakfest.damage import read_damage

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
        case Character() if thing.health > thing.base_health:
            return "Health is above Base health, and what is lost of the excess does not come back with rest."
    return ""
