"""Weapons and items changing hands and wearing out.

Each function changes the characters that it is given and returns an account, or refuses and changes nothing.
"""

from collections.abc import Callable, Iterable

from rules.freakfest.catalog import Catalog, Item, Weapon
from rules.freakfest.character import Character, Gear, Place, Wear
from rules.freakfest.limits import MOST_GEAR
from rules.freakfest.loot import several
from rules.freakfest.swing import Swing
from rules.game import World
from rules.names import counted, find, fold, suggest
from rules.refusal import Refusal
from rules.table import Die


def receive(character: Character, entry: Weapon | Item, count: int = 1) -> str:
    require_room(character, count)
    character.inventory += [Gear.new(entry) for _ in range(count)]
    return f"{character.name} receives {several(entry.name, count)}."


def refill(character: Character, name: str, catalog: Catalog) -> str:
    """A moderator's ruling that a kit has all its charges again. Of several, the emptiest."""
    gear = min(_named(character, name), key=lambda gear: gear.charges)
    item = catalog.find_gear(gear.name)
    if not (item and item.charges and (item.charges > 1 or (isinstance(item, Item) and item.kit))):
        raise Refusal(f"{gear.name} has no charges to refill.")
    if gear.charges >= item.charges:
        raise Refusal(f"{character.name}’s {gear.name} is already full.")
    gear.charges = item.charges
    return f"{character.name}’s {gear.name} is refilled to {counted(item.charges, 'charge')}."


def take(character: Character, name: str) -> str:
    """Strike it from the sheet for good. Of several, a broken or lost one goes first."""
    gear = min(_named(character, name), key=lambda gear: gear.at_hand)
    character.inventory.remove(gear)
    return f"{character.name} no longer has {gear}."


def confiscate(character: Character, name: str) -> str:
    """It stays on the sheet, out of reach until it is recovered."""
    gear = _first(character, name, lambda gear: gear.place != Place.CONFISCATED, "is already confiscated")
    gear.place = Place.CONFISCATED
    return f"{character.name}’s {gear.name} is confiscated."


def within_reach(character: Character, names: Iterable[str]) -> list[str]:
    """Return the name of each of these that could be confiscated, as often as the character has it."""
    keys = set(map(fold, names))
    return [it.name for it in character.inventory if fold(it.name) in keys and it.place != Place.CONFISCATED]


def out_of_reach(character: Character, names: Iterable[str]) -> list[str]:
    """Return the name of each of these that could be recovered, as often as the character has it."""
    keys = set(map(fold, names))
    return [it.name for it in character.inventory if fold(it.name) in keys and it.place != Place.HELD]


def drop(character: Character, name: str) -> str:
    """It stays on the sheet for a moderator to return, unless it is broken."""
    gear = held(character, name)
    if gear.wear == Wear.BROKEN:
        character.inventory.remove(gear)
        return f"{character.name} throws away {gear}."
    gear.place = Place.DROPPED
    return f"{character.name} drops {gear.name}."


def recover(character: Character, name: str) -> str:
    """A moderator's ruling that something dropped or confiscated is back in hand."""
    gear = _first(character, name, lambda gear: gear.place != Place.HELD, "is not dropped or confiscated")
    gear.place = Place.HELD
    return f"{character.name} gets {gear} back."


def hand_over(giver: Character, receiver: Character, name: str, any_amount: bool = False) -> str:
    """`any_amount` is for a receiver with no stored sheet to fill."""
    if giver is receiver:
        raise Refusal(f"{giver.name} needs someone else to hand it to.")
    giver.require_awake()
    receiver.require_alive()
    gear = held(giver, name)
    if not any_amount:
        require_room(receiver)
    receiver.inventory.append(gear)
    giver.inventory.remove(gear)
    return f"{giver.name} hands {gear} to {receiver.name}."


def repair(character: Character, name: str) -> str:
    """A moderator's ruling that a jammed or broken weapon works again."""
    gear = _first(character, name, lambda gear: gear.wear != Wear.SOUND, "needs no repair")
    gear.wear = Wear.SOUND
    return f"{character.name}’s {gear.name} is repaired."


def attempt_repair(character: Character, name: str | None, catalog: Catalog, world: World, die: Die) -> str:
    """Clearing a jam between encounters. With no turns to ration it, a roll is allowed once a story day."""
    character.require_awake()
    gear = jammed(character, name)
    needed = repair_roll(character, gear.name, catalog)
    if needed is None:
        raise Refusal(f"{character.name} has neither a rank nor a class that can repair {gear.name}.")
    rolled = ""
    if needed > 1:
        if character.repair_day == world.story_day:
            raise Refusal(f"{character.name} has had today’s try at a repair: one a story day (house rule).")
        character.repair_day = world.story_day
        face = die(20)
        rolled = f" (d20 {face}, needing {needed})"
        if face < needed:
            return f"{character.name} fails to clear the jam in {gear.name}{rolled}."
    gear.wear = Wear.SOUND
    return f"{character.name} clears the jam in {gear.name}{rolled}."


def repair_roll(character: Character, name: str, catalog: Catalog) -> int | None:
    """The lowest natural roll that clears the jam: 1 needs no roll, and None is beyond the character."""
    weapon = catalog.weapons.get(fold(name))
    if weapon and Swing.of(character, weapon, catalog).training.repairs:
        return 1
    return character.class_in(catalog).repairs_on


def held(character: Character, name: str) -> Gear:
    return _first(character, name, lambda gear: gear.place == Place.HELD, "is out of reach")


def jams(character: Character) -> list[str]:
    """The names of the jammed weapons at hand."""
    return list({gear.name: None for gear in character.inventory if _is_jammed(gear)})


def jammed(character: Character, name: str | None) -> Gear:
    """With no name, the only one."""
    names = [name] if name else jams(character)
    if not names:
        raise Refusal(f"{character.name} has no jammed weapon at hand.")
    if len(names) > 1:
        raise Refusal(f"Name the weapon. {suggest('', names)}")
    return _first(character, names[0], _is_jammed, "is not a jammed weapon in hand")


def carried(character: Character) -> list[str]:
    """The names of all that is neither dropped nor confiscated."""
    return list({gear.name: None for gear in character.inventory if gear.place == Place.HELD})


def _is_jammed(gear: Gear) -> bool:
    return gear.wear == Wear.JAMMED and gear.at_hand


def use_up(character: Character, gear: Gear) -> None:
    """Spend one charge."""
    gear.charges -= 1
    if not gear.charges:
        character.inventory.remove(gear)


def room(character: Character) -> int:
    return max(0, MOST_GEAR - len(character.inventory))


def require_room(character: Character, count: int = 1) -> None:
    if not room(character):
        raise Refusal(f"{character.name}’s sheet already lists {MOST_GEAR} things, and has no room for more.")
    if count > room(character):
        raise Refusal(f"{character.name}’s sheet has room for {room(character)} more, and that is {count}.")


def _named(character: Character, typed: str) -> list[Gear]:
    names = list({fold(gear.name): gear.name for gear in character.inventory}.values())
    name = find(typed, names)
    if name is None:
        raise Refusal(f"{character.name} has no “{typed[:60]}”. {suggest(typed, names)}".strip())
    return [gear for gear in character.inventory if fold(gear.name) == fold(name)]


def _first(character: Character, typed: str, fits: Callable[[Gear], bool], otherwise: str) -> Gear:
    """The first of that name that fits, with those that work ahead of those that do not."""
    named = _named(character, typed)
    fitting = [gear for gear in named if fits(gear)]
    if not fitting:
        raise Refusal(f"{character.name}’s {named[0]} {otherwise}.")
    return min(fitting, key=lambda gear: list(Wear).index(gear.wear))
