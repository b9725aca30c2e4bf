"""What moderators can rule on a sheet or on a hit, in a running encounter or between two."""

from rules import codec
from rules.entries import Entry, Told, Tone
from rules.freakfest import advancement, conditions, healing, inventory, rerolls
from rules.freakfest.catalog import Catalog, CatalogEntry, ConditionEntry, Item, Weapon, spell_rank
from rules.freakfest.character import Character, Condition
from rules.freakfest.effects import effects_of
from rules.freakfest.encounter import Encounter, Fighter, Grapple, Use
from rules.freakfest.limits import MOST_GEAR, within
from rules.freakfest.loot import is_secret
from rules.freakfest.phases import require_same_phase
from rules.freakfest.tables import GRAPPLE_HOLDS_FROM
from rules.freakfest.wounds import move_health, stun, take_back
from rules.game import World
from rules.names import clean_name, find, fold, listing, pick
from rules.refusal import Refusal
from rules.table import Table

RESTORE_PUSH, RESTORE_REROLLS, SPEND_REROLL = "restore push", "restore rerolls", "spend reroll"
SET_CONDITION, LIFT_CONDITION = "set condition", "lift condition"
CALLS = {
    "give": "Give a weapon or item",
    "take": "Strike a weapon or item from the sheet",
    "confiscate": "Put a weapon or item out of reach",
    "drop": "Make them drop a weapon or item",
    "recover": "Return something dropped or confiscated",
    "repair": "Mend a jammed or broken weapon",
    "refill": "Give a kit or weapon all its charges back",
    "revive": "Bring back the dead, with the amount as their health",
    "add rank": "Give the next rank in a line, with no wait",
    "remove rank": "Take away the last rank in a line",
    RESTORE_PUSH: "Give back a Final Push that is spent",
    RESTORE_REROLLS: "Give back the rerolls spent today",
    SPEND_REROLL: "Count one of today’s rerolls as spent",
    SET_CONDITION: "Set a condition of your own naming",
    LIFT_CONDITION: "Lift such a condition",
}
_BY_NAME = {
    LIFT_CONDITION: conditions.lift,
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
            within("The count", amount or 1, 1, MOST_GEAR)
            return inventory.receive(character, catalog.gear(detail), amount or 1)
        case "refill":
            return inventory.refill(character, detail, catalog)
        case _ if call == SET_CONDITION:
            return conditions.afflict(character, _condition(detail))
        case "add rank":
            return advancement.take_rank(character, detail, catalog, world, waive_wait=True)
        case "remove rank":
            return advancement.remove_rank(character, detail, catalog)
        case _ if call == RESTORE_PUSH:
            spent = character.class_in(catalog).final_push and not character.final_push_ready(world)
            account = _push_restored(character, spent)
            character.final_push_day = None
            return account
        case _ if call == RESTORE_REROLLS:
            character.wake(world)
            return rerolls.restore(character)
        case _ if call == SPEND_REROLL:
            character.wake(world)
            return rerolls.spend(character, effects_of(character, catalog))
    return _BY_NAME[call](character, detail)


def _condition(detail: str) -> Condition:
    """One with its figures, as `parcel` wraps it, or else just its name."""
    try:
        return codec.load(Condition, detail)
    except ValueError:
        return Condition(clean_name(detail))


def parcel(call: str, typed: str, catalog: Catalog) -> str:
    """A call's detail for an encounter, which has no catalog: a new entry travels with its figures."""
    if call == SET_CONDITION:
        return codec.dump(Condition(clean_name(typed)).with_defaults(catalog))
    if call not in _FROM_THE_CATALOG:
        return typed
    return wrapped(catalog.gear(typed) if call == "give" else catalog.rank(typed), catalog)


def wrapped(entry: CatalogEntry, catalog: Catalog) -> str:
    """Return an entry with the conditions that it inflicts, which come after it."""
    named = filter(None, map(catalog.find, entry.references()))
    return codec.dump(Catalog.holding([entry, *(it for it in named if isinstance(it, ConditionEntry))]))


def make_call(
    encounter: Encounter, fighter: Fighter, name: str, detail: str, amount: int, table: Table
) -> None:
    character = fighter.character
    if name == "revive":
        move_health(encounter, fighter, healing.revival(character, amount or 1), "is brought back", table)
        return
    # An NPC's sheet may be hidden. If it is not, the moderator's act has told of the change.
    audience: tuple[str, ...] | None = () if fighter.npc else None
    if name == RESTORE_PUSH:
        table.say(_ruled(_push_restored(character, fighter.push_spent), audience))
        fighter.final_push = Use.READY
        return
    if name in _FROM_THE_CATALOG:
        try:
            entry, *inflicted = parcelled(name, detail)
        except ValueError:
            raise Refusal("That needs an entry from the catalog: use /mod give or /mod sheet.") from None
        entry.check()
        # An ordinary item may have been made a weapon since the fighter came by one.
        if isinstance(entry, Weapon) and fighter.catalog.find_gear(entry.name) == Item(entry.name):
            del fighter.catalog.items[fold(entry.name)]
        fighter.learn([entry, *inflicted])
        detail = entry.name
    if name in (SET_CONDITION, LIFT_CONDITION):
        audience = None
    elif audience is None and _names_a_secret(detail, fighter):
        audience = (fighter.name,)
    had = fighter.working_gear
    world = World(story_day=character.reroll_day or 0)
    account = rule_on_sheet(character, name, detail, amount, fighter.catalog, world)
    if table.is_private:
        fighter.count_as_brought(had)
    table.say(_ruled(account, audience))
    if character.trick_shot_at is None and fighter.trick_shot != Use.USED:
        fighter.trick_shot = Use.ready_if(character.has_trick_shot(fighter.catalog))


def _names_a_secret(typed: str, fighter: Fighter) -> bool:
    """A ruling takes part of a name, and its account gives the whole."""
    gear = list(dict.fromkeys(gear.name for gear in fighter.character.inventory))
    ranks = fighter.character.ranks
    meant = (typed, find(typed, gear), find(spell_rank(typed, ranks), ranks))
    return any(is_secret(name, fighter.catalog) for name in meant if name)


def parcelled(call: str, detail: str) -> Catalog:
    """The entries that a call's detail brings into an encounter."""
    return codec.load(Catalog, detail) if call in _FROM_THE_CATALOG else Catalog()


def _ruled(account: str, audience: tuple[str, ...] | None) -> Entry:
    return Entry(None, account, Tone.RULING, audience=audience, told=Told(lead=account.removesuffix(".")))


def _is(fighter: Fighter, state: str) -> Entry:
    return Entry(fighter.name, f"is {state}", Tone.RULING, told=Told(lead=f"{fighter.name} is {state}"))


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
        table.say(_is(fighter, f"no longer {name}"))
    elif name == "stunned":
        stun(fighter, table)
    else:
        holder = encounter.fighters.get(source)
        if holder is None or holder is fighter or not holder.standing or holder.flight:
            raise Refusal("A grapple needs a source: someone else who is standing and not running.")
        fighter.grapple, fighter.flight = Grapple(source, GRAPPLE_HOLDS_FROM), None
        table.say(_is(fighter, f"held by {source}"))


CANCEL_HIT = "cancel hit"


def cancel_hit(encounter: Encounter, target: Fighter, typed: str, damage: int, table: Table) -> None:
    """Take back the latest hit that fits, a coming one before a landed one. 0 is any damage."""
    hits = [*target.landed, *target.pending]
    hits = [*target.outlived, *hits] if typed or damage else hits or target.outlived[-1:]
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
    require_same_phase(target, lambda it: it is hit)
    take_back(encounter, target, hit, table)
