"""A fighter's d20 rolls, and the offer to roll one again."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from rules.asks import ASK_ME, Answer, Ask, Field, Option
from rules.entries import Entry, Sum, Told, Tone
from rules.freakfest.character import Character
from rules.freakfest.effects import D20, Effects
from rules.freakfest.encounter import Fighter
from rules.freakfest.orders import REROLL
from rules.names import counted
from rules.refusal import Refusal
from rules.table import Table

Fails = Callable[[Sum], bool]
_AGAIN, _KEEP = Answer("reroll"), Answer("keep")
_NONE_LEFT = replace(REROLL, choices=(), free=True)


def is_low(roll: Sum) -> bool:
    """Return whether a roll with no total to reach is likelier to gain by a reroll than to lose."""
    return roll.natural <= 10


def falls_short(roll: Sum, needed: int | None) -> bool:
    return is_low(roll) if needed is None else roll.total < needed


def roll_d20(
    fighter: Fighter, what: str, d20: D20, fails: Fails, table: Table, effects: Effects | None = None
) -> Sum:
    """Roll, and offer a reroll if that fails. `effects` are those of an attack, with its weapon's."""
    roll = d20.roll(fighter.name, table)
    is_rerolled = fails(roll) and offer_reroll(fighter, what, roll, table, effects)
    return d20.roll(fighter.name, table) if is_rerolled else roll


def offer_reroll(
    fighter: Fighter, what: str, roll: Sum, table: Table, effects: Effects | None = None
) -> bool:
    """Return whether the fighter has a reroll, and spends it."""
    left = (effects or fighter.effects).rerolls(fighter.character.rerolled)
    if not left or table.ask(_ask(fighter, what, roll, len(left))).choice != _AGAIN.choice:
        return False
    fighter.character.rerolled += (left[0].key,)
    text = f"rerolls their {what}"
    # What an NPC has may be hidden.
    rest = "" if fighter.npc else f"thanks to {left[0].label}"
    told = Told(lead=f"{fighter.name} {text}", rest=rest, working="first roll")
    table.say(Entry(fighter.name, text, Tone.BOON, roll, told=told))
    return True


def reroll_fields(fighter: Fighter, effects: Iterable[Effects] = ()) -> list[Field]:
    """Return the part of a move that says ahead whether to reroll. `effects` are those of its weapons."""
    spent = fighter.character.rerolled
    if any(it.rerolls(spent) for it in effects or [fighter.effects]):
        return [REROLL]
    # A move that was queued while there was a reroll must still play once that is gone.
    return [_NONE_LEFT] if spent or any(getattr(entry, "rerolls", 0) for entry in fighter.catalog) else []


def roll_for(fighter: Fighter, roll: str, fails: Fails, table: Table, what: str = "") -> Sum:
    """Make one of the rolls that `Fighter.d20` knows."""
    return roll_d20(fighter, what or f"{roll} roll", fighter.d20(roll), fails, table)


def chances(d20: D20, result: Callable[[Sum], str], fails: Fails | None = None) -> dict[str, float]:
    """Return the chance of each result. With `fails`, a roll that does so is rolled again."""
    outcomes, ways = d20.outcomes(), dict[str, int]()
    every = sum(pairs for _, pairs in outcomes)
    again = sum(pairs for roll, pairs in outcomes if fails and fails(roll))
    for roll, pairs in outcomes:
        name = result(roll)
        ways[name] = ways.get(name, 0) + pairs * (again + (0 if fails and fails(roll) else every))
    return {name: number / every**2 for name, number in ways.items()}


def spend(character: Character, effects: Effects) -> str:
    if not (left := effects.rerolls(character.rerolled)):
        raise Refusal(f"{character.name} has no reroll left today.")
    character.rerolled += (left[0].key,)
    return f"{character.name} spends a reroll."


def restore(character: Character) -> str:
    if not character.rerolled:
        raise Refusal(f"{character.name} has spent no reroll today.")
    character.rerolled = ()
    return f"{character.name} has the day’s rerolls back."


def _ask(fighter: Fighter, what: str, roll: Sum, left: int) -> Ask:
    options = [
        Option(_AGAIN.choice, "Reroll", f"The new roll stands. {counted(left, 'reroll')} left today"),
        Option(_KEEP.choice, "Keep it"),
    ]
    die = "" if fighter.npc else f", with {roll.natural} on the die"
    return Ask(
        fighter.name,
        "reroll",
        f"Your {what} came to {roll.total}{die}. Reroll?",
        options,
        safe=_KEEP,
        suggested=_AGAIN,
        cautious=_KEEP,
        reaction=True,
        secret=fighter.npc and fighter.has_secrets,
        by_order={(REROLL.name, "yes"): _AGAIN, (REROLL.name, "no"): _KEEP, (REROLL.name, ASK_ME): None},
        unasked=_AGAIN if fighter.npc else _KEEP,
    )
