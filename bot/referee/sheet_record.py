"""The one way in which a stored sheet changes: with a fact that says how, and a line in the journal."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bot.referee.audience import Visibility
from bot.store import characters, facts, tables
from bot.store.changes import Change
from bot.store.characters import CharacterRow
from bot.store.database import each
from bot.store.facts import Effect, Fact, Kind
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
        fact.effect.changes = _changes(old.sheet if old else "{}", new.sheet)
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


async def show_as(tx: "Transaction", row: CharacterRow, before: str, after: str, secret: Fact) -> None:
    """Show the caller's channel a change that was not made. The `secret` fact takes it back."""
    stored, told = json.loads(row.sheet), _changes(before, after).items()
    made = {name: (was if isinstance(was, list) else stored.get(name), now) for name, (was, now) in told}
    unmade = {name: (now, was) for name, (was, now) in made.items()}
    shown = Fact(secret.kind, "", effect=Effect(made), character_id=row.id)
    await note(tx, shown, replace(secret, effect=Effect(unmade), character_id=row.id))


async def delete(tx: "Transaction", row: CharacterRow) -> None:
    belongings = json.dumps(await characters.belongings(tx.connection, row))
    await characters.remove(tx.connection, row)
    key = str(row.id)
    await tx.journal(Change(CHARACTER, key, codec.dump(row), None), Change(BELONGINGS, key, belongings, None))


async def as_known(tx: "Transaction", rows: Sequence[CharacterRow], sight: Visibility) -> list[CharacterRow]:
    """Return stored characters as they would be without the facts that `sight` may not see."""
    places = [] if sight.is_moderator else await facts.places(tx.connection, [row.id for row in rows])
    unseen = {it for it in {(where, who) for _, where, who in places} if not sight.sees(*it)}
    concealed: dict[int, list[Fact]] = {id_: [] for id_, where, who in places if (where, who) in unseen}
    if not concealed:
        return list(rows)
    theirs = tables.facts.c.character_id.in_(concealed), facts.STANDING
    for fact in await facts.find(tx.connection, tx.guild_id, *theirs):
        concealed[fact.character_id].append(fact)
    return await each(
        lambda row: _without(row, concealed[row.id], sight) if row.id in concealed else row, rows
    )


def _without(row: CharacterRow, history: list[Fact], sight: Visibility) -> CharacterRow:
    # A change that is seen shows the figure itself, whatever unseen ones came before it.
    sheet, shown = json.loads(row.sheet), set[str]()
    for fact in reversed(history):
        if sight.sees(fact.channel_id, fact.audience):
            shown.update(fact.effect.changes)
            continue
        for name, (before, after) in fact.effect.changes.items():
            if isinstance(before, list):
                sheet[name] = _less(sheet.get(name, []), after) + before
            elif name not in shown and sheet.get(name) == after:
                sheet[name] = before
    return replace(row, sheet=json.dumps(sheet))


def _changes(before: str, after: str) -> dict[str, tuple[Any, Any]]:
    old, new = ({}, {}) if before == after else (json.loads(before), json.loads(after))
    found: dict[str, tuple[Any, Any]] = {}
    for name, value in new.items():
        if isinstance(value, list) and value != (was := old.get(name, [])):
            found[name] = _less(was, value), _less(value, was)
        elif not isinstance(value, list) and value != old.get(name):
            found[name] = old.get(name), value
    return found


def _less(items: list[Any], taken: list[Any]) -> list[Any]:
    left = list(items)
    for item in taken:
        if item in left:
            left.remove(item)
    return left
