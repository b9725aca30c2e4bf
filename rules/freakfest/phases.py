"""An NPC's entrance, and the next phase that takes its place when it drops."""

from rules.entries import Entry, Told, Tone
from rules.freakfest.encounter import Encounter, Fighter
from rules.freakfest.recruit import Recruit
from rules.game import World
from rules.table import Table


def enter(encounter: Encounter, fighter: Fighter, table: Table) -> None:
    """Tell an NPC's entrance. Of several alike, only the first has one."""
    if (entry := fighter.entry) and entry.entrance:
        alike = (it for it in encounter.fighters.values() if it.template == fighter.template)
        if next(alike) is fighter:
            _tell(fighter, f"{fighter.name} arrives", "arrives", entry.entrance, table)


def change_phase(encounter: Encounter, fighter: Fighter, table: Table) -> None:
    """If the fighter has dropped and has a next phase, put that in its seat, so that it is still one foe."""
    if fighter.character.health > 0 or fighter.gone or (phase := fighter.next_phase) is None:
        return
    recruit = Recruit.npc(phase, fighter.catalog, World())
    recruit.character.name, was = fighter.name, fighter.phase or fighter.name
    recruit.equip(fighter)
    fighter.character, fighter.phase = recruit.character, phase.name
    fighter.final_push, fighter.trick_shot = recruit.final_push, recruit.trick_shot
    fighter.landed, fighter.reaches = [], []
    if encounter.turn == fighter.name and encounter.reacted and encounter.last_action is None:
        encounter.actions_left = fighter.actions
    _tell(fighter, f"{was} gives way to {phase.name}", f"gives way to {phase.name}", phase.entrance, table)


def _tell(fighter: Fighter, lead: str, text: str, entrance: str, table: Table) -> None:
    rest = entrance and f": {entrance}"
    table.say(Entry(fighter.name, text + rest, Tone.MISHAP, told=Told(lead=lead, rest=rest)))
