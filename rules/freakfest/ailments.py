"""What a moderator's own conditions do at the end of each turn. Their modifiers are in the rolls."""

from rules.entries import Entry, Told, Tone
from rules.freakfest.encounter import Encounter, Fighter
from rules.freakfest.harm import flat, wound
from rules.table import Table


def suffer(encounter: Encounter, fighter: Fighter, table: Table) -> None:
    for condition in list(fighter.character.conditions):
        if condition.damage and not fighter.character.dead:
            told = Told(lead=f"{fighter.name} is {condition.name}", rest="and takes")
            wound(encounter, fighter, flat(condition.damage), f"is {condition.name}", table, told=told)
        if condition.turns is None:
            continue
        condition.turns -= 1
        if not condition.turns:
            fighter.character.conditions.remove(condition)
            if not fighter.character.dead:
                table.say(Entry(fighter.name, f"is no longer {condition.name}", Tone.BOON))
