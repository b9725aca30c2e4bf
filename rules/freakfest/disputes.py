"""Taking back one hit, and nothing else that has happened."""

from rules.entries import Entry, Told, Tone
from rules.freakfest.encounter import Encounter, Fighter, Hit, Verdict
from rules.freakfest.wounds import move_health
from rules.names import listing, pick
from rules.refusal import Refusal
from rules.table import Table

CANCEL_HIT = "cancel hit"


def cancel_hit(encounter: Encounter, target: Fighter, typed: str, damage: int, table: Table) -> None:
    """The latest that fits, of those that are coming or else of those that landed. 0 is any damage."""
    hits = [*target.landed, *target.pending]
    if not hits:
        raise Refusal(f"{target.name} has no hit to cancel. Name whoever was hit as the seat.")
    attackers = list(dict.fromkeys(hit.attacker for hit in (hits if typed else target.pending or hits)))
    if not typed and len(attackers) > 1:
        raise Refusal(f"Whose hit? Give {listing(attackers, 'or')} as the detail.")
    attacker = pick(typed, attackers, "attacker") if typed else attackers[0]
    theirs = [hit for hit in hits if hit.attacker == attacker]
    hit = next((hit for hit in reversed(theirs) if damage in (0, hit.damage)), None)
    if hit is None:
        amounts = listing(dict.fromkeys(str(hit.damage) for hit in theirs))
        raise Refusal(f"{attacker} hit {target.name} for {amounts}, not {damage}.")
    text = f"is spared {attacker}’s hit"
    told = Told(lead=f"{attacker}’s hit on {target.name} is cancelled")
    if hit in target.pending:
        target.pending.remove(hit)
        table.say(Entry(target.name, text, Tone.RULING, told=told))
    else:
        _take_back(encounter, target, hit)
        gain = min(hit.cost or 0, target.character.room_to_heal(encounter.overheal))
        move_health(encounter, target, gain, text, table, healing=True, told=told)


def _take_back(encounter: Encounter, target: Fighter, hit: Hit) -> None:
    target.landed.remove(hit)
    if hit.stuns:
        target.stunned = False
    if hit.finish and (verdict := Verdict(hit.attacker, target.name, hit.finish)) in encounter.verdicts:
        encounter.verdicts.remove(verdict)
    encounter.fighters[hit.attacker].dealt -= hit.damage
