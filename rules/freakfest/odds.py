"""Exact chances, found by reading each face of the d20 against the game's own tables."""

from collections.abc import Callable, Iterator

from rules.asks import Ask
from rules.board import Odds
from rules.entries import Sum
from rules.freakfest import tables
from rules.freakfest.attack import threat
from rules.freakfest.catalog.vocabulary import DODGE, GRAPPLE, PURSUE
from rules.freakfest.character import Wear
from rules.freakfest.effects import D20
from rules.freakfest.encounter import Encounter, Fighter, Hit, Use
from rules.freakfest.flight import runners_before
from rules.freakfest.menu import repairable
from rules.freakfest.reactions import dodgeable
from rules.freakfest.rerolls import Fails, chances
from rules.freakfest.swing import Swing, expected_damage
from rules.freakfest.tables import dodge_result, grapple_holds

_REROLLING = ", rerolling a failure"


def odds_of(encounter: Encounter, ask: Ask, hidden: frozenset[str]) -> list[Odds]:
    if ask.seat is None or ask.seat in hidden:
        return []
    fighter = encounter.fighters[ask.seat]
    offered = {option.value for option in ask.options}
    return [*_reaction_odds(encounter, fighter, offered), *_action_odds(fighter, offered)]


def swing_odds(swing: Swing, trick: bool = False) -> Odds:
    rows = chances(swing.d20, lambda roll: swing.row(roll, trick).label)
    dealt, taken = expected_damage(swing, trick)
    note = f"On average {dealt:.2f} damage to the target and {taken:.2f} to you"
    note += f", for each of {swing.hits} hits" if swing.hits > 1 else ""
    note += ", before dodges and damage reduction."
    note += " Above your rank: it works once." if swing.above_rank else ""
    label = f"{'Trick Shot' if trick else 'Attack'}: {swing.name}"
    return Odds(label, tuple(rows.items()), note)


def _action_odds(fighter: Fighter, offered: set[str]) -> Iterator[Odds]:
    if "attack" in offered:
        yield from _attack_odds(fighter)
    if "grapple" in offered:
        d20 = fighter.d20(GRAPPLE)
        yield from _either(fighter, "Grapple", d20, lambda roll: not grapple_holds(roll), "no hold", "held")
    if "repair" in offered:
        for name, needed in repairable(fighter).items():
            yield from _repair_odds(fighter, name, needed)


def _attack_odds(fighter: Fighter) -> Iterator[Odds]:
    for swing, gear in fighter.arms().values():
        if gear and gear.wear == Wear.JAMMED:
            note = f"Jammed: {tables.BACKFIRE_DAMAGE} damage to you."
            yield Odds(f"Attack: {swing.name}", ((tables.BACKFIRE.name, 1.0),), note)
            continue
        yield swing_odds(swing)
        if swing.effects.rerolls(fighter.character.rerolled):
            yield _rerolled_odds(swing)
        if swing.training.trick_shot and fighter.trick_shot == Use.READY:
            yield swing_odds(swing, trick=True)


def _rerolled_odds(swing: Swing) -> Odds:
    rows = chances(swing.d20, lambda roll: swing.row(roll).label, lambda roll: swing.row(roll).power is None)
    return Odds(f"Attack: {swing.name}{_REROLLING}", tuple(rows.items()))


def _repair_odds(fighter: Fighter, name: str, needed: int) -> Iterator[Odds]:
    label = f"Repair: {name}"
    return _either(fighter, label, D20(), lambda roll: roll.natural < needed, "still jammed", "repaired")


def _reaction_odds(encounter: Encounter, fighter: Fighter, offered: set[str]) -> Iterator[Odds]:
    """The totals to beat are public, even a hidden NPC's."""
    if "dodge" in offered and not fighter.grapple:
        for name, hit in dodgeable(fighter).items():
            yield from _dodge_odds(fighter, name, hit)
    if "pursue" in offered and not fighter.grapple:
        for runner in runners_before(encounter, fighter):
            assert runner.flight is not None
            label, d20 = f"Pursue: {runner.name}", fighter.d20(PURSUE)
            yield from _either(fighter, label, d20, runner.flight.outruns, "outrun", "caught")
    if "break grapple" in offered and (grapple := fighter.grapple):
        yield from _either(
            fighter, "Break grapple", fighter.d20(GRAPPLE), grapple.withstands, "still held", "free"
        )


def _dodge_odds(fighter: Fighter, name: str, hit: Hit) -> Iterator[Odds]:
    def result(roll: Sum) -> str:
        return dodge_result(roll, hit.kind, hit.total).value

    return _odds(
        fighter, f"Dodge: {name}", fighter.d20(DODGE), result, hit.beats, f"At stake: {threat(hit)}."
    )


def _either(
    fighter: Fighter, label: str, d20: D20, fails: Fails, failure: str, success: str
) -> Iterator[Odds]:
    return _odds(fighter, label, d20, lambda roll: failure if fails(roll) else success, fails)


def _odds(
    fighter: Fighter, label: str, d20: D20, result: Callable[[Sum], str], fails: Fails, note: str = ""
) -> Iterator[Odds]:
    yield Odds(label, tuple(chances(d20, result).items()), note)
    if fighter.has_reroll:
        yield Odds(label + _REROLLING, tuple(chances(d20, result, fails).items()))
