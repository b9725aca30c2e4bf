"""Weapons and items changing hands and wearing out.

Each function changes the characters that it is given and returns an account, or refuses and changes nothing.
"""

from collections.abc import Callable

from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character, Gear, Place, Wear
from rules.freakfest.limits import MOST_GEAR
from rules.freakfest.swing import Swing
from rules.names import find, fold, suggest
from rules.refusal import Refusal
from rules.table import Die


def give(character: Character, name: str, catalog: Catalog) -> str:
    entry = catalog.gear(name)
    _stow(character, Gear.new(entry))
    return f"{character.name} receives {entry.name}."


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


def drop(character: Character, name: str) -> str:
    gear = held(character, name)
    gear.place = Place.DROPPED
    return f"{character.name} drops {gear.name}."


def recover(character: Character, name: str) -> str:
    """A moderator's ruling that something dropped or confiscated is back in hand."""
    gear = _first(character, name, lambda gear: gear.place != Place.HELD, "is not dropped or confiscated")
    gear.place = Place.HELD
    return f"{character.name} gets {gear} back."


def hand_over(giver: Character, receiver: Character, name: str) -> str:
    if giver is receiver:
        raise Refusal(f"{giver.name} needs someone else to hand it to.")
    giver.require_awake()
    receiver.require_alive()
    gear = held(giver, name)
    _stow(receiver, gear)
    giver.inventory.remove(gear)
    return f"{giver.name} hands {gear} to {receiver.name}."


def repair(character: Character, name: str) -> str:
    """A moderator's ruling that a jammed or broken weapon works again."""
    gear = _first(character, name, lambda gear: gear.wear != Wear.SOUND, "needs no repair")
    gear.wear = Wear.SOUND
    return f"{character.name}’s {gear.name} is repaired."


def attempt_repair(character: Character, name: str, catalog: Catalog, die: Die) -> str:
    """The character's own try at clearing a jam, between encounters."""
    character.require_awake()
    gear = jammed(character, name)
    needed = repair_roll(character, gear, catalog)
    if needed is None:
        raise Refusal(f"{character.name} has neither a rank nor a class that can repair {gear.name}.")
    face = die(20) if needed > 1 else needed
    rolled = f" (d20 {face}, needing {needed})" if needed > 1 else ""
    if face < needed:
        return f"{character.name} fails to clear the jam in {gear.name}{rolled}."
    gear.wear = Wear.SOUND
    return f"{character.name} clears the jam in {gear.name}{rolled}."


def repair_roll(character: Character, gear: Gear, catalog: Catalog) -> int | None:
    """The lowest natural roll that clears the jam: 1 needs no roll, and None is beyond the character."""
    weapon = catalog.weapons.get(fold(gear.name))
    if weapon and Swing.of(character, weapon, catalog).training.repairs:
        return 1
    return character.class_in(catalog).repairs_on


def held(character: Character, name: str) -> Gear:
    return _first(character, name, lambda gear: gear.place == Place.HELD, "is out of reach")


def jammed(character: Character, name: str) -> Gear:
    return _first(
        character,
        name,
        lambda gear: gear.at_hand and gear.wear == Wear.JAMMED,
        "is not a jammed weapon in hand",
    )


def use_up(character: Character, gear: Gear) -> None:
    """Spend one charge."""
    gear.charges -= 1
    if not gear.charges:
        character.inventory.remove(gear)


def _stow(character: Character, gear: Gear) -> None:
    if len(character.inventory) >= MOST_GEAR:
        raise Refusal(f"{character.name}’s sheet already lists {MOST_GEAR} things, and has no room for more.")
    character.inventory.append(gear)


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
