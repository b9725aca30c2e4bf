"""The one way in which a stored sheet changes: with a fact that says how, and a line in the journal."""

import json
from typing import TYPE_CHECKING, Any

from bot.store import characters, facts
from bot.store.changes import Change
from bot.store.characters import CharacterRow
from bot.store.facts import Changes, Fact, Kind
from rules import codec

if TYPE_CHECKING:
    from bot.referee.transaction import Transaction

#: The journal's kinds of change: a character's row, and what was deleted with one.
CHARACTER, BELONGINGS = "character", "belongings"

#: A character as it is stored or None if it is new, as it is to be, and what has happened to it.
Write = tuple[CharacterRow | None, CharacterRow, Fact]


async def write(tx: "Transaction", *writes: Write) -> None:
    """Store characters, each with its fact. New ones are given their ids."""
    if added := [new for old, new, _ in writes if old is None]:
        await characters.add(tx.connection, added)
    await characters.rewrite(
        tx.connection, tx.guild_id, (new for old, new, _ in writes if old and old != new)
    )
    for old, new, fact in writes:
        fact.character_id = new.id
        fact.effect.changes = changes_between(old.sheet if old else "{}", new.sheet)
    await note(tx, *(fact for _, _, fact in writes))
    if tx.touched.reversal:
        # What a match leaves on a sheet is taken back by that match's own undo.
        own = [(old, new) for old, new, fact in writes if fact.kind is not Kind.FIGHT]
        await tx.journal(
            *(
                Change(CHARACTER, str(new.id), codec.dump(old) if old else None, codec.dump(new))
                for old, new in own
            )
        )


async def note(tx: "Transaction", *new: Fact) -> None:
    """Store facts, as made by the caller just now."""
    caller = tx.caller
    for fact in new:
        fact.guild_id, fact.at = caller.guild_id, fact.at or tx.now
        if fact.kind is not Kind.FIGHT:
            fact.user_id, fact.reversal_id = caller.user_id, await tx.reversal_id()
        if fact.audience is None:
            fact.channel_id, fact.audience = caller.channel_id, caller.audience
    await facts.add(tx.connection, new)


async def delete(tx: "Transaction", row: CharacterRow) -> None:
    belongings = json.dumps(await characters.belongings(tx.connection, row))
    await characters.remove(tx.connection, row)
    key = str(row.id)
    await tx.journal(Change(CHARACTER, key, codec.dump(row), None), Change(BELONGINGS, key, belongings, None))


def changes_between(before: str, after: str) -> Changes:
    old, new = ({}, {}) if before == after else (json.loads(before), json.loads(after))
    found: Changes = {}
    for name, value in new.items():
        if isinstance(value, list) and value != (was := old.get(name, [])):
            found[name] = less(was, value), less(value, was)
        elif not isinstance(value, list) and value != old.get(name):
            found[name] = old.get(name), value
    return found


def less(items: list[Any], taken: list[Any]) -> list[Any]:
    left = list(items)
    for item in taken:
        if item in left:
            left.remove(item)
    return left
