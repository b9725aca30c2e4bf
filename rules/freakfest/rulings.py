"""What moderators can rule on a sheet, in a running encounter or between two."""

from rules import codec
from rules.entries import Entry, Tone
from rules.freakfest import advancement, healing, inventory
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.encounter import Encounter, Fighter, Grapple, Use
from rules.freakfest.harm import move_health, stun
from rules.freakfest.tables import GRAPPLE_HOLDS_FROM
from rules.game import World
from rules.refusal import Refusal
from rules.table import Table

CONDITIONS = ("stunned", "grappled")
RESTORE_PUSH = "restore push"
CALLS = {
    "give": "Give a weapon or item",
    "take": "Strike a weapon or item from the sheet",
    "confiscate": "Put a weapon or item out of reach",
    "drop": "Make them drop a weapon or item",
    "recover": "Return something dropped or confiscated",
    "repair": "Mend a jammed or broken weapon",
    "revive": "Bring back the dead, with the amount as their health",
    "add rank": "Give the next rank in a line, with no wait",
    "remove rank": "Take away the last rank in a line",
    RESTORE_PUSH: "Give back a Final Push that is spent",
}
_ON_OWN_GEAR = {
    "take": inventory.take,
    "confiscate": inventory.confiscate,
    "drop": inventory.drop,
    "recover": inventory.recover,
    "repair": inventory.repair,
}
_FROM_THE_CATALOG = ("give", "add rank")


def rule_on_sheet(
    character: Character, call: str, detail: str, amount: int, catalog: Catalog, world: World
) -> str:
    """Make one of the CALLS, and give an account of it."""
    match call:
        case "revive":
            return healing.revive(character, amount or 1)
        case "give":
            return inventory.give(character, detail, catalog)
        case "add rank":
            return advancement.take_rank(character, detail, catalog, world, waive_wait=True)
        case "remove rank":
            return advancement.remove_rank(character, detail, catalog)
        case _ if call == RESTORE_PUSH:
            spent = character.class_in(catalog).final_push and not character.final_push_ready(world)
            account = _push_restored(character, spent)
            character.final_push_day = None
            return account
    return _ON_OWN_GEAR[call](character, detail)


def parcel(call: str, typed: str, catalog: Catalog) -> str:
    """A call's detail for an encounter, which has no catalog: a new entry travels with its figures."""
    if call not in _FROM_THE_CATALOG:
        return typed
    return codec.dump(Catalog.holding([catalog.gear(typed) if call == "give" else catalog.rank(typed)]))


def make_call(
    encounter: Encounter, fighter: Fighter, name: str, detail: str, amount: int, table: Table
) -> None:
    character = fighter.character
    if name == "revive":
        move_health(encounter, fighter, healing.revival(character, amount or 1), "is brought back", table)
        return
    # An NPC's sheet may be hidden. If it is not, the moderator's act has told of the change.
    audience = () if fighter.npc else None
    if name == RESTORE_PUSH:
        table.say(Entry(None, _push_restored(character, fighter.push_spent), Tone.RULING, audience=audience))
        fighter.final_push = Use.READY
        return
    if name in _FROM_THE_CATALOG:
        try:
            (entry,) = parcelled(name, detail)
        except ValueError:
            raise Refusal("That needs an entry from the catalog: use /mod give or /mod sheet.") from None
        entry.check()
        fighter.learn(entry)
        detail = entry.name
    account = rule_on_sheet(character, name, detail, 0, fighter.catalog, World())
    table.say(Entry(None, account, Tone.RULING, audience=audience))
    if character.trick_shot_at is None and fighter.trick_shot != Use.USED:
        fighter.trick_shot = Use.ready_if(character.has_trick_shot(fighter.catalog))


def parcelled(call: str, detail: str) -> Catalog:
    """The entries that a call's detail brings into an encounter."""
    return codec.load(Catalog, detail) if call in _FROM_THE_CATALOG else Catalog()


def _push_restored(character: Character, spent: bool) -> str:
    if not spent:
        raise Refusal(f"{character.name} has no spent Final Push to get back.")
    return f"{character.name} has Final Push back."


def set_condition(
    encounter: Encounter, fighter: Fighter, name: str, on: bool, source: str, table: Table
) -> None:
    if not fighter.standing:
        raise Refusal(f"{fighter.name} is out of the fight.")
    if on == (fighter.stunned if name == "stunned" else fighter.grapple is not None):
        raise Refusal(f"{fighter.name} is {'already' if on else 'not'} {name}.")
    if not on:
        if name == "stunned":
            fighter.stunned = False
        else:
            fighter.grapple = None
        table.say(Entry(fighter.name, f"is no longer {name}", Tone.RULING))
    elif name == "stunned":
        stun(fighter, table)
    else:
        holder = encounter.fighters.get(source)
        if holder is None or holder is fighter or not holder.standing or holder.flight:
            raise Refusal("A grapple needs a source: someone else who is standing and not running.")
        fighter.grapple, fighter.flight = Grapple(source, GRAPPLE_HOLDS_FROM), None
        table.say(Entry(fighter.name, f"is held by {source}", Tone.RULING))
