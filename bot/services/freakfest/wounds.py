"""Damage, healing and conditions for characters, wherever they are. See `reach`.

`why` is a sentence, such as "Failed a dexterity check." The dead are passed over, with a line that says so.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy

from bot.referee.server import Visit
from bot.services.freakfest import reach
from bot.services.freakfest.reach import Applied
from bot.store.characters import CharacterRow
from rules import codec
from rules.edits import Call, Damage, Heal, SeatEdit
from rules.entries import Tone
from rules.freakfest import afflictions, healing
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character, Condition
from rules.freakfest.encounter import Fighter
from rules.freakfest.rulings import LIFT_CONDITION, SET_CONDITION


async def damage(visit: Visit, rows: Sequence[CharacterRow], amount: int, why: str) -> Applied:
    """A class's damage reduction applies."""
    catalog = Catalog.of(await visit.world())
    return await _on_the_living(
        visit, rows, why, Tone.HIT, lambda c: healing.damage(c, amount, catalog), lambda s: Damage(s, amount)
    )


async def heal(visit: Visit, rows: Sequence[CharacterRow], amount: int, why: str) -> Applied:
    world = await visit.world()

    def mend(character: Character) -> str:
        if not character.room_to_heal(healing.may_overheal(world)):
            return f"{character.name} is at full health."
        return healing.heal(character, amount, world)

    return await _on_the_living(visit, rows, why, Tone.BOON, mend, lambda seat: Heal(seat, amount))


async def afflict(visit: Visit, rows: Sequence[CharacterRow], condition: Condition, why: str) -> Applied:
    return await _on_the_living(
        visit,
        rows,
        why,
        Tone.MISHAP,
        lambda character: afflictions.afflict(character, condition),
        lambda seat: Call(seat, SET_CONDITION, codec.dump(condition)),
    )


async def lift(visit: Visit, rows: Sequence[CharacterRow], name: str, why: str) -> Applied:
    """Refuses someone who does not have the condition."""

    def in_encounter(fighter: Fighter) -> tuple[str, list[SeatEdit]]:
        return afflictions.lift(deepcopy(fighter.character), name), [Call(fighter.name, LIFT_CONDITION, name)]

    return await reach.apply(visit, rows, why, Tone.BOON, lambda c: afflictions.lift(c, name), in_encounter)


async def _on_the_living(
    visit: Visit,
    rows: Sequence[CharacterRow],
    why: str,
    tone: Tone,
    change: Callable[[Character], str],
    edit: Callable[[str], SeatEdit],
) -> Applied:
    def on_sheet(character: Character) -> str:
        return f"{character.name} is dead, and is passed over." if character.dead else change(character)

    def in_encounter(fighter: Fighter) -> tuple[str, list[SeatEdit]]:
        return on_sheet(deepcopy(fighter.character)), [] if fighter.character.dead else [edit(fighter.name)]

    return await reach.apply(visit, rows, why, tone, on_sheet, in_encounter)
