"""Words that the tellings of several rolls share."""

from rules.entries import Sum, Told
from rules.freakfest.encounter import Fighter


def working(label: str, roll: Sum, fighter: Fighter, needed: str = "") -> str:
    """What the small print calls a d20 roll. An NPC's class may be hidden, so its disadvantage is unsaid."""
    if roll.dropped and not fighter.npc:
        label += " at disadvantage"
    return f"{label} (needs {needed})" if needed else label


def wielding(weapon: str) -> str:
    return f"with {weapon}" if weapon else "unarmed"


def healed(patient: Fighter, lead: str, rest: str, gain: int) -> Told:
    """How much an NPC had to heal may be hidden, so only its meter tells."""
    if patient.npc or not gain:
        return Told(lead=lead, rest=rest)
    return Told(lead=lead, rest=f"{rest} for".strip(), amount=gain, unit="health")
