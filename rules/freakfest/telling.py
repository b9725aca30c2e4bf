"""Words that the tellings of several rolls share."""

from rules.entries import Sum, Told
from rules.freakfest.catalog import Weapon
from rules.freakfest.encounter import Fighter
from rules.freakfest.swing import VEILED_WEAPON


def working(label: str, roll: Sum, fighter: Fighter, needed: str = "") -> str:
    """What the small print calls a d20 roll. An NPC's class may be hidden, so its disadvantage is unsaid."""
    if roll.dropped and not fighter.npc:
        label += " at disadvantage"
    return f"{label} (needs {needed})" if needed else label


def wielding(weapon: str) -> str:
    """`weapon` is a swing's public name, or "" for bare hands."""
    return f"with {a_weapon(weapon)}" if weapon else "unarmed"


def a_weapon(public_name: str) -> str:
    return f"a {public_name}" if public_name == VEILED_WEAPON else public_name


def in_public(name: str, holder: Fighter) -> str:
    """What everyone is told that a weapon or item is."""
    entry = holder.catalog.find_gear(name)
    if entry is None or not entry.secret:
        return name
    return a_weapon(VEILED_WEAPON) if isinstance(entry, Weapon) else "an item"


def healed(patient: Fighter, lead: str, rest: str, gain: int) -> Told:
    """How much an NPC had to heal may be hidden, so only its meter tells."""
    if patient.npc or not gain:
        return Told(lead=lead, rest=rest)
    return Told(lead=lead, rest=f"{rest} for".strip(), amount=gain, unit="health")
