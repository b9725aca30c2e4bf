"""Health between encounters: items, medics, rest and moderators' rulings.

Each function changes the characters that it is given and returns an account, or refuses and changes nothing.
Someone who is their own patient is passed twice, as the same object.
"""

from rules.freakfest.catalog import Catalog, Item
from rules.freakfest.character import Character, Gear
from rules.freakfest.damage_dice import healing_dice
from rules.freakfest.effects import effects_of
from rules.freakfest.inventory import carried, held, use_up
from rules.freakfest.limits import MOST_HEALTH, OVERHEAL, house_rule, within
from rules.freakfest.loot import is_secret
from rules.game import World
from rules.names import counted, find, fold, listing
from rules.refusal import Refusal
from rules.table import Die, SelfPlayingTable, system_die

REST_HEALS = 2
MOST_DAYS = 365


def use_item(
    user: Character, patient: Character, name: str, catalog: Catalog, world: World, die: Die = system_die
) -> str:
    user.require_awake()
    gear = held(user, name)
    item = catalog.items.get(fold(gear.name))
    if item is None or not user.can_use(item, catalog):
        if item and item.has_effects and not item.kit:
            raise Refusal(f"{gear.name} works while it is carried, so there is no need to use it.")
        reason = "is for a medic’s treatments" if item and item.kit else "does not heal"
        raise Refusal(f"{gear.name} {reason}.")
    require_need(patient, item, may_overheal(world))
    use_up(user, gear)
    amount, dice = _roll(item, die)
    gain = min(amount, patient.room_to_heal(may_overheal(world)))
    account = [
        f"{user.name} uses {gear.name}{'' if patient is user else f' on {patient.name}'}{dice}.",
        _move(patient, gain) if item.heals else "",
        _cured(patient, item),
        "" if item.secret else _as_a_sentence(item.note),
    ]
    return " ".join(filter(None, account))


def _as_a_sentence(note: str) -> str:
    return note if not note or note.rstrip("\"'”’)").endswith(tuple(".!?…。")) else f"{note}."


def require_need(patient: Character, item: Item, overheal: bool) -> None:
    """Refuse a patient on whom the item would be wasted."""
    patient.require_alive()
    if item.is_for_a_moderator or patient.conditions_among(item.cures):
        return
    if not item.heals:
        raise Refusal(f"{patient.name} is not {listing(item.cures, 'or')}.")
    room_to_heal(patient, overheal)


def cure(patient: Character, item: Item) -> list[str]:
    """Lift the conditions that the item cures, and return their names."""
    cured = patient.conditions_among(item.cures)
    patient.conditions = [each for each in patient.conditions if each not in cured]
    return [each.name for each in cured]


def _cured(patient: Character, item: Item) -> str:
    names = cure(patient, item)
    return f"{patient.name} is no longer {listing(names, 'or')}." if names else ""


def _roll(item: Item, die: Die) -> tuple[int, str]:
    """Return what the item heals and, if that is dice, the words for their roll."""
    total = healing_dice(item.heals).roll(SelfPlayingTable(die), "").total
    return total, f" ({item.heals} = {total})" if isinstance(item.heals, str) else ""


def treat(
    medic: Character,
    patient: Character,
    amount: int | None,
    name: str | None,
    catalog: Catalog,
    world: World,
    die: Die = system_die,
) -> str:
    """Heal by what the item gives, and then by `amount` from the medic's daily pool, or as much as can be."""
    medic.require_awake()
    pool, own = medic_pool(medic, catalog, world)
    if not medic.is_medic(catalog):
        raise Refusal(f"{medic.name} has no medic’s rank.")
    left, whom = (own, "self-treatment") if patient is medic else (pool, "treatment")
    if not left:
        raise Refusal(f"{medic.name} has no {whom} left today.")
    within(f"With what {medic.name} has left today, {whom}", amount, 1, left)
    room = room_to_heal(patient, may_overheal(world))
    owner, item, gear = _supplies(medic, patient, name, catalog)
    rolled, dice = _roll(item, die)
    from_item = min(rolled, room)
    gain = min(amount or left, room - from_item)

    use_up(owner, gear)
    if medic.treatment_day != world.story_day:
        medic.treatment_day, medic.treated, medic.self_treated = world.story_day, 0, 0
    medic.treated += gain
    medic.self_treated += gain if patient is medic else 0
    used = gear.name if owner is medic else f"{owner.name}’s {gear.name}"
    used += dice
    used += f" ({from_item} from the item + {gain} from the pool)" if from_item else ""
    return (
        f"{medic.name} treats {'their own wounds' if patient is medic else patient.name} with {used}, "
        f"and has {pool - gain} left in today’s pool. "
        f"{_move(patient, from_item + gain)} {_cured(patient, item)}"
    ).strip()


def medic_pool(medic: Character, catalog: Catalog, world: World) -> tuple[int, int]:
    """The health that the medic can still restore today, and how much of it can be their own."""
    ranks = [rank for rank in medic.ranks_in(catalog) if rank.healing_pool]
    if not ranks:
        return 0, 0
    rank = max(ranks, key=lambda rank: rank.level)
    spent, on_self = (medic.treated, medic.self_treated) if medic.treatment_day == world.story_day else (0, 0)
    pool = max(0, rank.healing_pool - spent)
    return pool, max(0, min(pool, rank.self_healing - on_self))


def pass_days(character: Character, world: World, days: int = 1) -> str:
    """Rest through `world.story_day`, the day that is ending, and any after it. "" if nothing changes.

    Daily abilities need no waking: each remembers the day on which it was used.
    """
    within("The number of days", days, 1, MOST_DAYS)
    last = character.last_combat_day
    rested = days - (last is not None and world.story_day <= last < world.story_day + days)
    gain = min(REST_HEALS * rested, character.room_to_heal(overheal=False))
    if character.dead or not gain:
        return ""
    return f"{character.name} rests for {counted(rested, 'day')}. {_move(character, gain)}"


def damage(character: Character, amount: int, catalog: Catalog) -> str:
    character.require_alive()
    require_amount(amount)
    terms = effects_of(character, catalog).spared(amount)
    taken = amount + sum(term.value for term in terms)
    spared = f" ({amount}{''.join(f' − {-it.value} {it.label}' for it in terms)})" if terms else ""
    return f"{character.name} takes {taken} damage{spared}. {_move(character, -taken)}"


def heal(character: Character, amount: int, world: World) -> str:
    require_amount(amount)
    gain = min(amount, room_to_heal(character, may_overheal(world)))
    return f"{character.name} is healed. {_move(character, gain)}"


def revive(character: Character, health: int = 1) -> str:
    return f"{character.name} is brought back. {_move(character, revival(character, health))}"


def revival(character: Character, health: int) -> int:
    """The change that brings a dead character back at this health, or at their base if that is lower."""
    if not character.dead:
        raise Refusal(f"{character.name} is not dead.")
    within("Health on revival", health, 1, MOST_HEALTH)
    return min(health, character.base_health) - character.health


def room_to_heal(patient: Character, overheal: bool) -> int:
    """Refuses a patient on whom healing would be wasted."""
    patient.require_alive()
    room = patient.room_to_heal(overheal)
    if not room:
        raise Refusal(f"{patient.name} is already at full health.")
    return room


def require_amount(amount: int) -> None:
    if amount < 0:
        raise Refusal(f"The amount must be 0 or more, not {amount}.")


def may_overheal(world: World) -> bool:
    return house_rule(OVERHEAL, world) == "on"


def _supplies(
    medic: Character, patient: Character, name: str | None, catalog: Catalog
) -> tuple[Character, Item, Gear]:
    """What a treatment uses up, and whose: the named item, else a kit, else the least healing item.

    The medic's own come before the patient's, whose secrets the medic does not know of.
    """
    theirs = [each for each in carried(patient) if not is_secret(each, catalog)]
    if name:
        name = find(name, dict.fromkeys([*carried(medic), *theirs])) or name
        owner = patient if name in theirs and name not in carried(medic) else medic
        offered = [(owner, held(owner, name))]
    else:
        offered = [(medic, gear) for gear in medic.inventory]
        offered += [(patient, gear) for gear in patient.inventory if gear.name in theirs]
    usable = []
    for owner, gear in offered:
        item = catalog.items.get(fold(gear.name))
        if item and gear.at_hand and (item.kit or item.heals):
            usable.append((owner, item, gear))
    if not usable:
        lack = f"{medic.name} has neither" + ("" if patient is medic else f", nor has {patient.name}")
        lack = "that is neither" if name else lack
        raise Refusal(f"A treatment uses up a healing item or a kit’s charge, and {lack}.")
    return min(
        usable, key=lambda found: (found[0] is not medic, not found[1].kit, healing_dice(found[1].heals).mean)
    )


def _move(character: Character, by: int) -> str:
    before = character.health
    character.move_health(by)
    return f"Health {before} → {character.health} ({character.state}).".replace("-", "−")
