"""Setting and lifting the conditions that moderators name.

Each function changes the character that it is given and returns an account, or refuses and changes nothing.
"""

from rules.entries import Entry, Told, Tone
from rules.freakfest import doses
from rules.freakfest.character import Character, Condition
from rules.freakfest.encounter import Encounter, Fighter
from rules.freakfest.limits import MOST_CONDITIONS
from rules.freakfest.wounds import flat, wound
from rules.names import find, suggest
from rules.refusal import Refusal
from rules.table import Table


def afflict(character: Character, condition: Condition) -> str:
    """It takes the place of one of the same name."""
    character.require_alive()
    condition.check()
    if not character.take_on(condition):
        raise Refusal(f"{character.name} has {MOST_CONDITIONS} conditions already. Lift one first.")
    return f"{character.name} is now {condition}."


def lift(character: Character, typed: str) -> str:
    names = [each.name for each in character.conditions]
    name = find(typed, names)
    if name is None:
        raise Refusal(f"{character.name} is not {typed[:60]}. {suggest(typed, names)}".strip())
    character.conditions = [each for each in character.conditions if each.name != name]
    return f"{character.name} is no longer {name}."


def suffer(encounter: Encounter, fighter: Fighter, table: Table) -> None:
    for condition in list(fighter.character.conditions):
        if fighter.doses and not fighter.character.dead:
            doses.pass_turn(fighter.doses, fighter.character, condition.name, fighter.effects)
        if condition.damage and not fighter.character.dead:
            told = Told(lead=f"{fighter.name} is {condition.name}", rest="and takes")
            text, unhurt = f"is {condition.name}", (told.lead, "but takes no damage")
            wound(encounter, fighter, flat(condition.damage), text, table, told=told, unhurt=unhurt)
        if condition.turns is None:
            continue
        condition.turns -= 1
        if not condition.turns:
            fighter.character.conditions.remove(condition)
            if not fighter.character.dead:
                table.say(Entry(fighter.name, f"is no longer {condition.name}", Tone.BOON))
