"""Keeping a roll under a name, for one character."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from bot.referee.journal import Undoing, puts_back
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.characters.roster import active_sheet
from bot.services.dice.names import Names, SavedRoll, saved_for
from bot.store import characters
from bot.store.changes import Change, Reversal
from bot.store.characters import CharacterRow
from bot.store.tables import saved_rolls
from rules import codec
from rules.dice import DiceError
from rules.dice.parser import parse
from rules.names import clean_name, fold
from rules.refusal import Refusal

#: Typed as the dice, it lists the saved rolls.
LISTING = "saved"
MOST_SAVED = 25
_KIND = "saved roll"


@dataclass(frozen=True, slots=True)
class Shelf:
    character: CharacterRow
    rolls: list[SavedRoll]


@dataclass(frozen=True, slots=True)
class Saving:
    name: str
    replaced: SavedRoll | None
    reversal: Reversal | None


async def of_active(tx: Transaction) -> Shelf:
    row = await active_sheet(tx)
    if row is None:
        raise Refusal(
            "Saved rolls belong to a character on a server, and you have no active one here. "
            "/character create makes one."
        )
    return Shelf(row, await saved_for(tx, row.id))


async def of_character(tx: Transaction, character_id: int) -> Shelf:
    row = await roster.by_id(tx, character_id)
    return Shelf(row, await saved_for(tx, row.id))


async def save(tx: Transaction, name: str, typed: str) -> Saving:
    roll = SavedRoll(clean_name(name), typed.replace("\0", "").strip())
    shelf = await of_active(tx)
    row, held = shelf.character, {fold(each.name): each for each in shelf.rolls}
    _check_name(row, roll.name)
    _check_expression(Names(row, {key: each.expression for key, each in held.items()}), roll.expression)
    earlier = held.get(fold(roll.name))
    if not earlier and len(held) >= MOST_SAVED:
        raise Refusal(
            f"A character can keep {MOST_SAVED} saved rolls. Roll “{LISTING}” to list them and delete one."
        )
    if earlier is None or earlier.expression == roll.expression:
        await _put(tx, row.id, roll)
        return Saving(roll.name, None, None)
    with tx.reversible(undo := Reversal(f"the change to the saved roll {roll.name}")):
        await _put(tx, row.id, roll)
        await tx.journal(Change(_KIND, f"{row.id}:{fold(roll.name)}", codec.dump(earlier), codec.dump(roll)))
    return Saving(roll.name, earlier, undo)


async def delete(tx: Transaction, character_id: int, marked: str) -> tuple[SavedRoll, Reversal]:
    shelf = await of_character(tx, character_id)
    roll = next((roll for roll in shelf.rolls if mark(roll) == marked), None)
    if roll is None:
        raise Refusal(f"That saved roll has been changed or deleted. Roll “{LISTING}” for the list as it is.")
    with tx.reversible(reversal := Reversal(f"the deletion of the saved roll {roll.name}")):
        await _remove(tx, character_id, roll.name)
        await tx.journal(Change(_KIND, f"{character_id}:{fold(roll.name)}", codec.dump(roll), None))
    return roll, reversal


@puts_back(_KIND)
async def _restore(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    for change in made:
        roll, owner = codec.load(SavedRoll, change.before or ""), int(change.key.partition(":")[0])
        if not await characters.find(tx.connection, tx.guild_id, ids=[owner]):
            raise undoing.refusal("The character has been deleted since")
        held = {fold(it.name): it for it in await saved_for(tx, owner)}
        now = held.get(fold(roll.name))
        undoing.require_unchanged(f"The saved roll {roll.name}", codec.dump(now) if now else None, change)
        if now is None and len(held) >= MOST_SAVED:
            raise Refusal(f"A character can keep {MOST_SAVED} saved rolls. Delete one first.")
        await _put(tx, owner, roll)


def mark(roll: SavedRoll) -> str:
    """Stands for it in a button's id, which has no room for its text."""
    return f"{zlib.crc32(repr(roll).encode()):08x}"


def _check_name(row: CharacterRow, name: str) -> None:
    """Rolling the name must give the saved roll, and nothing else."""
    names = Names(row, {fold(name): "0d1"})
    with suppress(DiceError):
        parsed = parse(name, names.stats, names.saved)
        if (str(parsed), parsed.label) == ("0d1", name) and fold(name) != LISTING:
            return
    raise Refusal(
        f"“{name}” cannot name a saved roll. Use letters, digits and spaces, start with a word, "
        f"and avoid dice, adv, dis, “{LISTING}” and the names of stats."
    )


def _check_expression(names: Names, typed: str) -> None:
    with_saved = names.parse(typed)
    with suppress(DiceError):
        if parse(typed, names.stats).root == with_saved.root:
            return
    raise Refusal("A saved roll cannot use another saved roll. Write out its dice.")


async def _put(tx: Transaction, character_id: int, roll: SavedRoll) -> None:
    """Store a roll, in the place of any that has its name."""
    await _remove(tx, character_id, roll.name)
    values = {"name_key": fold(roll.name), "name": roll.name, "expression": roll.expression}
    await tx.connection.execute(saved_rolls.insert().values(character_id=character_id, **values))


async def _remove(tx: Transaction, character_id: int, name: str) -> None:
    which = saved_rolls.c.character_id == character_id, saved_rolls.c.name_key == fold(name)
    await tx.connection.execute(saved_rolls.delete().where(*which))
