"""Exact chances, found by reading each face of the d20 against the game's own tables."""

from collections import Counter
from collections.abc import Callable, Iterator

from rules.asks import Ask
from rules.board import Odds
from rules.chances import D20_PAIRS, pairs_keeping
from rules.entries import Sum
from rules.freakfest import tables
from rules.freakfest.attack import threat
from rules.freakfest.character import Wear
from rules.freakfest.encounter import Encounter, Fighter, Grapple, Hit, Use
from rules.freakfest.flight import runners_before
from rules.freakfest.menu import repairable
from rules.freakfest.reactions import dodgeable
from rules.freakfest.swing import Swing, every_roll, expected_damage
from rules.freakfest.tables import breaks_grapple, catches, dodge_result, grapple_holds


def odds_of(encounter: Encounter, ask: Ask, hidden: frozenset[str]) -> list[Odds]:
    if ask.seat is None or ask.seat in hidden:
        return []
    fighter = encounter.fighters[ask.seat]
    offered = {option.value for option in ask.options}
    return [*_reaction_odds(encounter, fighter, offered), *_action_odds(fighter, offered)]


def swing_odds(swing: Swing, trick: bool = False) -> Odds:
    rows = Counter(swing.row(roll, trick).name for roll in every_roll(swing.terms))
    dealt, taken = expected_damage(swing, trick)
    note = f"On average {dealt:.2f} damage to the target and {taken:.2f} to you"
    note += f", for each of {swing.hits} hits" if swing.hits > 1 else ""
    note += ", before dodges and damage reduction."
    note += " Above your rank: it works once." if swing.above_rank else ""
    label = f"{'Trick Shot' if trick else 'Attack'}: {swing.name}"
    return Odds(label, tuple((name, faces / 20) for name, faces in rows.items()), note)


def _action_odds(fighter: Fighter, offered: set[str]) -> Iterator[Odds]:
    if "attack" in offered:
        yield from _attack_odds(fighter)
    if "grapple" in offered:
        chances = _chances(fighter, "strength", lambda roll: "held" if grapple_holds(roll) else "no hold")
        yield Odds("Grapple", chances)
    if "repair" in offered:
        for name, needed in repairable(fighter).items():
            chances = (("still jammed", (needed - 1) / 20), ("repaired", (21 - needed) / 20))
            yield Odds(f"Repair: {name}", chances)


def _attack_odds(fighter: Fighter) -> Iterator[Odds]:
    for swing, gear in fighter.arms().values():
        if gear and gear.wear == Wear.JAMMED:
            note = f"Jammed: {tables.BACKFIRE_DAMAGE} damage to you."
            yield Odds(f"Attack: {swing.name}", ((tables.BACKFIRE.name, 1.0),), note)
            continue
        yield swing_odds(swing)
        if swing.training.trick_shot and fighter.trick_shot == Use.READY:
            yield swing_odds(swing, trick=True)


def _reaction_odds(encounter: Encounter, fighter: Fighter, offered: set[str]) -> Iterator[Odds]:
    """The totals to beat are public, even a hidden NPC's."""
    if "dodge" in offered and not fighter.grapple:
        yield from (_dodge_odds(fighter, name, hit) for name, hit in dodgeable(fighter).items())
    if "pursue" in offered and not fighter.grapple:
        yield from (_pursuit_odds(fighter, runner) for runner in runners_before(encounter, fighter))
    if "break grapple" in offered and fighter.grapple:
        yield _break_odds(fighter, fighter.grapple)


def _break_odds(fighter: Fighter, grapple: Grapple) -> Odds:
    def result(roll: Sum) -> str:
        return "free" if breaks_grapple(roll, grapple.total, grapple.natural_20) else "still held"

    return Odds("Break grapple", _chances(fighter, "strength", result))


def _dodge_odds(fighter: Fighter, name: str, hit: Hit) -> Odds:
    chances = _chances(fighter, "dexterity", lambda roll: dodge_result(roll, hit.kind, hit.total).value)
    return Odds(f"Dodge: {name}", chances, f"At stake: {threat(hit)}.")


def _pursuit_odds(fighter: Fighter, runner: Fighter) -> Odds:
    assert runner.flight is not None
    to_beat = runner.flight.total
    chances = _chances(fighter, "dexterity", lambda roll: "caught" if catches(roll, to_beat) else "outrun")
    return Odds(f"Pursue: {runner.name}", chances)


def _chances(fighter: Fighter, check: str, result: Callable[[Sum], str]) -> tuple[tuple[str, float], ...]:
    disadvantage = fighter.has_disadvantage(check)
    ways: Counter[str] = Counter()
    for roll in every_roll(fighter.terms(check)):
        ways[result(roll)] += pairs_keeping(roll.natural, disadvantage=disadvantage)
    return tuple((name, number / D20_PAIRS) for name, number in ways.items())
