"""Stored sheets as a reader knows them, who may have missed some of their facts."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.referee.audience import Visibility
from bot.referee.sheet_record import less
from bot.referee.transaction import Transaction
from bot.sheet_kinds import FREAK_FEST
from bot.store import facts, tables
from bot.store.characters import CharacterRow
from bot.store.database import each
from bot.store.facts import Changes, Fact, Kind, Seeming
from rules.freakfest import healing
from rules.freakfest.character import Character
from rules.game import World

Fields = dict[str, Any]
#: The fields on which the outcome of a rest or a ruling depends.
_BODY = ("health", "base_health", "conditions", "last_combat_day")


async def as_known(
    tx: Transaction, rows: Sequence[CharacterRow], sight: Visibility, before: int | None = None
) -> list[CharacterRow]:
    """Return stored characters as they would be without the facts that `sight` may not see.

    Rows that were read `before` a command changed them come with the id of its reversal.
    """
    if sight.is_moderator:
        return list(rows)
    places = await facts.places(tx.connection, [row.id for row in rows])
    hidden = await each(lambda it: None if sight.sees(*it[1:]) else it[0], places)
    ids = {*filter(None, hidden), *(row.id for row in rows if row.held_by)}
    histories: dict[int, list[Fact]] = {id_: [] for id_ in ids}
    if not histories:
        return list(rows)
    theirs = tables.facts.c.character_id.in_(histories), facts.STANDING
    for fact in await facts.find(tx.connection, tx.guild_id, *theirs):
        if before is None or fact.reversal_id != before:
            histories[fact.character_id].append(fact)

    def known(row: CharacterRow) -> CharacterRow:
        stored, history = json.loads(row.sheet), histories[row.id]
        sheet = _without(stored, history, sight)
        if row.kind == FREAK_FEST:
            sheet |= _as_it_seems(stored, history, sight)
        return row if sheet == stored else replace(row, sheet=json.dumps(sheet))

    return await each(lambda row: known(row) if row.id in histories else row, rows)


def _without(stored: Fields, history: list[Fact], sight: Visibility) -> Fields:
    # A change that is seen shows the figure itself, whatever unseen ones came before it.
    sheet, shown = dict(stored), set[str]()
    for fact in reversed(history):
        if sight.sees(fact.channel_id, fact.audience):
            shown.update(fact.effect.changes)
            continue
        for name, (before, after) in fact.effect.changes.items():
            if isinstance(before, list):
                sheet[name] = less(sheet.get(name, []), after) + before
            elif name not in shown and sheet.get(name) == after:
                sheet[name] = before
    return sheet


def _as_it_seems(stored: Fields, history: list[Fact], sight: Visibility) -> Fields:
    """Follow the body from the start. Once the reader has missed something, an act does what it seems to."""
    body: Fields = {name: stored.get(name) for name in _BODY} | {"conditions": stored.get("conditions", [])}
    history = [fact for fact in history if fact.kind is not Kind.CREATED]
    for fact in reversed(history):
        _change(body, {name: (now, was) for name, (was, now) in fact.effect.changes.items()})
    # What was undone out of sight is no longer here, but shaped what the reader was told.
    missed = any(it.kind is Kind.UNDO and not sight.sees(it.channel_id, it.audience) for it in history)
    for fact in history:
        seems, changes = fact.effect.seems, fact.effect.changes
        if not sight.sees(fact.channel_id, fact.audience):
            missed |= not changes.keys().isdisjoint(_BODY)
        elif seems and (not sight.sees(*seems.fight) if seems.fight else missed):
            missed = True
            _change(body, _seeming_changes(body, seems))
        else:
            _change(body, changes)
            if missed and "base_health" in changes:
                body["health"] = min(body["health"], body["base_health"])
    return body if missed else {}


def _seeming_changes(body: Fields, seems: Seeming) -> Changes:
    character = Character("", **{name: body[name] for name in _BODY if name != "conditions"})
    if not seems.days:
        return {} if character.dead else seems.changes
    healing.pass_days(character, World(story_day=seems.days[0]), seems.days[1])
    return {"health": (body["health"], character.health)}


def _change(body: Fields, changes: Changes) -> None:
    for name, (before, after) in ((name, changes[name]) for name in _BODY if name in changes):
        body[name] = less(body[name], [*before, *after]) + after if isinstance(after, list) else after
