"""Arm's length: what a target can dispute, and the ruling that voids it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass

from rules.entries import Entry, Told, Tone
from rules.freakfest.character import Gear
from rules.freakfest.encounter import Encounter, Fighter, Reach
from rules.freakfest.phases import require_same_phase
from rules.freakfest.wounds import move_health, take_back
from rules.names import listing, pick
from rules.refusal import Refusal
from rules.table import Table

OUT_OF_REACH = "out of reach"
#: For how many rounds after its own a moderator can void an action.
_ROUNDS_KEPT = 3


@dataclass(frozen=True, slots=True)
class Claim:
    """One action, as its target could dispute it."""

    maker: Fighter
    reach: Reach
    target: str

    def __str__(self) -> str:
        what = "grapple" if self.reach.is_grapple else "blow"
        return f"{self.maker.name}’s {what} in round {self.reach.round}"


@contextmanager
def reaching(encounter: Encounter, fighter: Fighter, gear: Gear | None = None) -> Iterator[None]:
    """Keep what a grapple or a melee attack that is made in the block did, if it reached anyone."""
    character, number = fighter.character, int(encounter.next_exchange())
    health, rerolled = character.health, len(character.rerolled)
    had = [Gear(it.name, it.wear, it.place, it.charges) for it in character.inventory] if gear else []
    holds = {} if gear else {it.name: it.grapple for it in encounter.held_by(fighter)}
    yield
    reach = Reach(number, encounter.exchanges, encounter.round, ())
    if number == reach.last:
        held = (it for it in encounter.held_by(fighter) if not gear and it.grapple is not holds.get(it.name))
        reach.targets, reach.is_grapple = tuple(it.name for it in held), True
    else:
        others = encounter.fighters.values()
        reach.targets = tuple(
            [it.name for it in others if any(map(reach.has, it.pending + it.landed[-1:] + it.outlived[-1:]))]
        )
    if reach.targets:
        reach.harm, reach.rerolled = max(0, health - character.health), character.rerolled[rerolled:]
        if gear and had != character.inventory:
            reach.had, reach.left = _less(had, character.inventory), _less(character.inventory, had)
        fighter.reaches = [*(it for it in fighter.reaches if it.round >= reach.round - _ROUNDS_KEPT), reach]


def claims(encounter: Encounter, since: int = 0) -> list[Claim]:
    """Return the actions that could be voided, from that round on, the latest first."""
    found = [
        Claim(maker, reach, target)
        for maker in encounter.fighters.values()
        for reach in maker.reaches
        for target in reach.targets
        if reach.round >= since
    ]
    return sorted(found, key=lambda it: -it.reach.number)


def open_claims(encounter: Encounter) -> list[Claim]:
    """Return those that players can make: against an action of this round or the last. A spar has none."""
    recent = [] if encounter.spar else claims(encounter, encounter.round - 1)
    return [
        it for it in recent if not (encounter.fighters[it.target].npc or encounter.fighters[it.target].gone)
    ]


def uphold(encounter: Encounter, target: Fighter, typed: str, number: int, table: Table) -> None:
    """Void one action against the target and give it back: that of this number, or else the latest."""
    found = [it for it in claims(encounter) if it.target == target.name and number in (0, it.reach.number)]
    if not found:
        raise Refusal(f"{target.name} has no such grapple or blow to void. Name its target as the seat.")
    latest = [it for it in found if typed or it.reach.round == found[0].reach.round]
    makers = list(dict.fromkeys(it.maker.name for it in latest))
    if not typed and len(makers) > 1:
        raise Refusal(f"Whose? Give {listing(makers, 'or')} as the detail.")
    name = pick(typed, makers, "attacker") if typed else makers[0]
    claim = next(it for it in found if it.maker.name == name)
    for each in claim.reach.targets:
        require_same_phase(encounter.fighters[each], claim.reach.has)
    claim.maker.reaches.remove(claim.reach)
    encounter.voided.append(claim.reach.number)
    told = Told(lead=f"{claim} is void", rest=f": {target.name} was out of reach")
    table.say(Entry(None, f"{told.lead}{told.rest}.", Tone.RULING, told=told))
    for each in claim.reach.targets:
        _spare(encounter, encounter.fighters[each], claim, table)
    if not claim.maker.gone:
        _refund(encounter, claim.maker, claim.reach, table)
        encounter.given_back.append((name, target.name))


def _spare(encounter: Encounter, target: Fighter, claim: Claim, table: Table) -> None:
    if claim.reach.is_grapple:
        later = (it for it in claim.maker.reaches if it.is_grapple and it.number > claim.reach.number)
        if target.grapple and target.grapple.by == claim.maker.name and not any(later):
            target.grapple = None
        return
    for hit in [] if target.gone else list(filter(claim.reach.has, target.pending + target.landed)):
        take_back(encounter, target, hit, table)


def _refund(encounter: Encounter, maker: Fighter, reach: Reach, table: Table) -> None:
    character = maker.character
    # Gear that has changed again since then stays as it is now.
    if not _less(list(reach.left), character.inventory):
        character.inventory = [*_less(character.inventory, list(reach.left)), *reach.had]
    character.rerolled = tuple((Counter(character.rerolled) - Counter(reach.rerolled)).elements())
    if gain := min(reach.harm, character.room_to_heal(encounter.overheal)):
        told = Told(lead=f"{maker.name} is spared its self-damage")
        move_health(encounter, maker, gain, "is spared its self-damage", table, healing=True, told=told)


def _less(gear: list[Gear], others: list[Gear]) -> tuple[Gear, ...]:
    left = list(gear)
    for each in others:
        if each in left:
            left.remove(each)
    return tuple(map(copy, left))
