"""An NPC's entrance, and the next phase that takes its place when it drops."""

from collections.abc import Callable, Iterator

from rules.entries import Entry, Told, Tone
from rules.freakfest.catalog import Npc
from rules.freakfest.encounter import Encounter, Fighter, Hit
from rules.freakfest.recruit import Recruit
from rules.game import World
from rules.names import fold
from rules.refusal import Refusal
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
    fighter.outlived += fighter.landed
    fighter.landed, fighter.reaches, fighter.doses = [], [], {}
    if encounter.turn == fighter.name and encounter.reacted and encounter.last_action is None:
        encounter.actions_left = fighter.actions
    _tell(fighter, f"{was} gives way to {phase.name}", f"gives way to {phase.name}", phase.entrance, table)


def require_same_phase(target: Fighter, is_meant: Callable[[Hit], bool]) -> None:
    """Refuse to take back a hit that landed on an earlier phase."""
    if hit := next(filter(is_meant, target.outlived), None):
        raise Refusal(
            f"{hit.attacker}’s hit landed before {target.name} gave way to {target.phase}, "
            "and a phase that has ended comes back only with /mod undo."
        )


def require_only_one(encounter: Encounter, newcomer: Fighter) -> None:
    """Refuse an NPC through whose phases a unique one would be in the fight twice."""
    for other in encounter.others(newcomer) if newcomer.template and not encounter.spar else ():
        # The referee sees to two that are added under one name.
        if other.gone or (other.template == newcomer.template and not (other.phase or newcomer.phase)):
            continue
        singular = {it.phase for it in (other, newcomer) if it.unique and it.standing}
        theirs = {it.name for it in _phases(other)}
        for phase in _phases(newcomer):
            if phase.name in theirs and (phase.unique or phase.name in singular):
                raise Refusal(
                    f"There is only one {phase.name}, and {other.name} and {newcomer.name} would both be it."
                )


def _phases(fighter: Fighter) -> Iterator[Npc]:
    """Yield an NPC's present phase, and those to come."""
    phase = fighter.entry
    while phase:
        yield phase
        phase = fighter.catalog.npcs.get(fold(phase.then))


def _tell(fighter: Fighter, lead: str, text: str, entrance: str, table: Table) -> None:
    rest = entrance and f": {entrance}"
    table.say(Entry(fighter.name, text + rest, Tone.MISHAP, told=Told(lead=lead, rest=rest)))
