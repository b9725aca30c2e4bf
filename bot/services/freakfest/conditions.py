"""Conditions of a moderator's own naming: reading one, and ruling it in an encounter."""

from difflib import get_close_matches

from bot.referee import rulings
from bot.referee.match_action import MatchAction
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.freakfest import downtime
from bot.sheet_kinds import FREAK_FEST
from rules import codec
from rules.edits import Call, Damage
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character, Condition
from rules.freakfest.limits import FIGHT_CONDITIONS
from rules.freakfest.rulings import LIFT_CONDITION, SET_CONDITION
from rules.names import clean_name, find, fold, listing
from rules.refusal import Refusal

_EXAMPLES = ("bleeding", "poisoned", "terrified")


async def on_offer(tx: Transaction) -> list[str]:
    """Those of the channel's game and, for Freak Fest, any that someone has."""
    loaded = await tx.match_here()
    built_in = list(loaded.game.conditions) if loaded else []
    if not tx.is_moderator or (loaded and loaded.game.key != FreakFest.key):
        return built_in
    profiles = await roster.profiles(tx, await roster.owned_by(tx, None, FREAK_FEST))
    sheets = list(map(downtime.sheet_of, profiles))
    sheets += [fighter.character for fighter in loaded.progress.state.fighters.values()] if loaded else []
    in_use = [condition.name for sheet in sheets for condition in sheet.conditions]
    own = [entry.name for entry in Catalog.of(await tx.world()).conditions.values()]
    return list({fold(name): name for name in (*built_in, *in_use, *own, *_EXAMPLES)}.values())


def is_built_in(condition: Condition) -> bool:
    """Whether it is one of the game's own. A misspelling of those would silently do nothing."""
    if find(condition.name, FIGHT_CONDITIONS):
        return True
    if near := get_close_matches(fold(condition.name), FIGHT_CONDITIONS, cutoff=0.85):
        raise Refusal(f"Did you mean {near[0]}? A condition of your own needs a name less like it.")
    return False


async def checked(tx: Transaction, condition: Condition, on: bool, source: str | None) -> Condition:
    """Return it with the figures that the catalog has under its name, where none were given."""
    if source:
        raise Refusal("Only a grapple has a source.")
    if not on and condition != Condition(condition.name):
        raise Refusal("To lift a condition, leave out modifier, damage and turns.")
    condition.name = clean_name(condition.name)
    condition.check()
    return condition.with_defaults(Catalog.of(await tx.world([condition.name]))) if on else condition


def has(character: Character, typed: str) -> bool:
    return find(typed, (it.name for it in character.conditions)) is not None


def act(who: str, condition: Condition, on: bool) -> str:
    return f"rules {who} {'' if on else 'no longer '}{condition.name}"


async def rule(
    action: MatchAction, seats: str, condition: Condition, on: bool, source: str | None, reason: str
) -> None:
    """In a match of any game. Only Freak Fest has conditions besides its own."""
    if action.game.key != FreakFest.key or is_built_in(condition):
        if condition != Condition(condition.name):
            raise Refusal("Modifier, damage and turns are for Freak Fest conditions of your own naming.")
        rulings.condition(action, seats, condition.name, on, source, reason)
        return
    condition, names = await checked(action.tx, condition, on, source), rulings.targets(action, seats, Damage)
    if not on and len(names) > 1:
        fighters = action.loaded.progress.state.fighters
        if not (names := [name for name in names if has(fighters[name].character, condition.name)]):
            raise Refusal(f"None of them is {condition.name}.")
    action.rule(act(listing(names), condition, on), reason, [action.match.seat(name) for name in names])
    call, detail = (SET_CONDITION, codec.dump(condition)) if on else (LIFT_CONDITION, condition.name)
    action.play(*(Call(name, call, detail) for name in names))
