"""How an undo puts back what every feature changes: steps, characters, catalog entries and settings."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from bot.referee import limits, lobby, sheet_record, undo
from bot.referee.audience import EVERYONE
from bot.referee.availability import require_free
from bot.referee.journal import Undoing, puts_back, step_of
from bot.referee.server import ServerSettings
from bot.referee.sheet_record import BELONGINGS, CHARACTER
from bot.referee.transaction import ENTRY, SETTING, STEP, Transaction
from bot.services.whereabouts import sites
from bot.store import changes, characters, facts, servers, tables
from bot.store.changes import Change
from bot.store.characters import CharacterRow
from bot.store.facts import Fact, Kind
from rules import codec
from rules.names import fold
from rules.refusal import Refusal
from rules.registry import GAMES

_RESTORED = ("owner_id", "name", "name_key", "active", "approved", "proposed")


@puts_back(STEP)
async def _steps(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    """A step's `before` is the action that came before it. Together they must be their match's last."""
    for match_id, group in groupby(sorted(made, key=step_of), lambda change: step_of(change)[0]):
        chain = [(int(change.before or 0), step_of(change)[1]) for change in group]
        loaded, what = await tx.load_match(match_id), undoing.target.what
        is_unbroken = all(number == earlier for (_, number), (earlier, _) in pairwise(chain))
        if not (loaded and is_unbroken and loaded.match.undoable == chain[-1][1]):
            raise Refusal(
                f"Part of {what} fell in a {loaded.title if loaded else 'match'}, which has gone on since. "
                "Take back its later moves first, with /mod undo in its channel."
            )
        where, caller = loaded.row, tx.caller
        fight = tx.sight_of(where.channel_id, where.audience)
        # The words of this channel, and what it was that they take back, stay with those who could read it.
        first = tx.channels.by_id(tx.guild_id, undoing.target.channel_id)
        is_told = where.channel_id == undoing.target.channel_id or bool(
            first and fight.sees(first.id, first.audience)
        )
        reason = f"It was part of {what}" if is_told else "A correction"
        if undoing.reason and fight.sees(caller.channel_id, caller.audience):
            reason = undoing.reason
        there = replace(caller, channel_id=where.channel_id, audience=where.audience)
        async with tx.by(there).match(loaded) as action:
            await undo.undo(action, reason, since=chain[0][1])
        undoing.is_told |= action.announced and where.channel_id == undoing.target.channel_id


@puts_back(CHARACTER)
async def _characters(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    def loaded(stored: str | None) -> CharacterRow | None:
        return codec.load(CharacterRow, stored) if stored else None

    async def as_stored() -> dict[int, CharacterRow]:
        return {row.id: row for row in await characters.find(tx.connection, tx.guild_id, ids=then)}

    async def restore() -> None:
        now, rewritten = await as_stored(), []
        await _require_unplayed(
            tx, undoing, [now[id_] for id_, (old, _) in then.items() if id_ in now and not old]
        )
        for id_, (before, after) in then.items():
            current = now.get(id_)
            if known := before or after:
                await _require_unchanged(tx, undoing, known, current, after)
            if before and current and after:
                rewritten.append(await _restored(tx, before, after, current))
            elif before:
                await _put_back(tx, before)
            elif current:
                require_free(current)
                await characters.remove(tx.connection, current)
        await characters.rewrite(tx.connection, tx.guild_id, rewritten)
        for row in rewritten:
            if row.active and not now[row.id].active:
                await characters.activate(tx.connection, row)

    then = {int(change.key): (loaded(change.before), loaded(change.after)) for change in made}
    await _require_entries(tx, undoing, [json.loads(old.sheet) for old, _ in then.values() if old])
    # What was changed in mid-fight, such as coins, is nothing that the fight has a copy of.
    stored = await as_stored()
    joined = [row for row in stored.values() if (old := then[row.id][0]) and old.held_by != row.held_by]
    await lobby.while_free(tx, joined, restore)
    await facts.mark_undone_of(tx.connection, undoing.reversal_id, then)
    target, kept = undoing.target, [id_ for id_, (before, _) in then.items() if before]
    if target.public or target.ruling:
        fact = Fact(Kind.UNDO, "A change was undone.", f"It was {target.what}.", audience=None)
    else:
        fact = Fact(Kind.UNDO, f"Undone: {target.what}", "", audience=EVERYONE)
    await sheet_record.note(tx, *(replace(fact, character_id=id_) for id_ in kept))


@puts_back(BELONGINGS)
async def _belongings(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    for change in made:
        await characters.put_back_belongings(tx.connection, json.loads(change.before or "{}"))


@puts_back(ENTRY)
async def _entries(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    by_name = {(change.key.partition(":")[0], change.key.partition(":")[2]): change for change in made}
    now = await servers.entries(tx.connection, tx.guild_id, [key for _, key in by_name])
    for (kind, key), change in by_name.items():
        name = json.loads(change.after or change.before or "{}").get("name", key)
        undoing.require_unchanged(f"The catalog’s {name}", now.get(kind, {}).get(key), change)
    await _require_entries(tx, undoing, [json.loads(change.before) for change in made if change.before])
    await tx.write_entries({name: change.before for name, change in by_name.items()})
    await sites.clear_away(tx, [name for name, change in by_name.items() if not change.before])


@puts_back(SETTING)
async def _settings(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    values = json.loads(codec.dump(tx.settings))
    for change in made:
        if change.key == "moderator_role":
            tx.require_manager()
        label = f"The {change.key.replace('_', ' ')} setting"
        undoing.require_unchanged(label, json.dumps(values[change.key]), change)
        values[change.key] = json.loads(change.before or "null")
    tx.settings = ServerSettings.load(json.dumps(values))
    await tx.save_settings()


async def _require_entries(tx: Transaction, undoing: Undoing, restored: list[object]) -> None:
    """Refuse to bring back something that names a catalog entry which has been deleted since."""
    each = tables.changes.c
    deletions = each.kind == ENTRY, each.after.is_(None), each.reversal_id > undoing.reversal_id
    for change in await changes.find(tx.connection, tx.guild_id, *deletions):
        key = change.key.partition(":")[2]
        is_named = key in map(fold, _strings(restored))
        if is_named and not await servers.entries(tx.connection, tx.guild_id, [key]):
            raise Refusal(f"That would bring back “{key}”, which has been deleted since. Restore it first.")


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
    elif isinstance(value, str):
        yield value


async def _require_unchanged(
    tx: Transaction, undoing: Undoing, row: CharacterRow, now: CharacterRow | None, left: CharacterRow | None
) -> None:
    """Nothing rests on a portrait, so a new one holds up no undo."""
    one, other = (it and json.loads(it.sheet) | {"portrait": ""} for it in (now, left))
    if one == other:
        return
    history = await facts.history(tx.connection, tx.guild_id, row.id)
    standing = (it.text for it in history if it.kind is not Kind.UNDO and not it.undone)
    later = next(standing, "") if now else "The sheet has been deleted."
    advice = f" What came later: {later[:300]}" if later else ""
    raise Refusal(f"{undoing.refusal(f'{row.name} has changed since')}{advice}")


async def _require_unplayed(tx: Transaction, undoing: Undoing, new: list[CharacterRow]) -> None:
    """What a character does in rooms need not change their sheet, and would be deleted with it."""
    its, names = tables.facts.c, {row.id: row.name for row in new}
    played = its.character_id.in_(names), its.kind == Kind.ROOM, facts.STANDING
    for fact in await facts.find(tx.connection, tx.guild_id, *played) if new else ():
        raise undoing.refusal(f"{names[fact.character_id]} has been in a room since")


async def _restored(
    tx: Transaction, before: CharacterRow, after: CharacterRow, now: CharacterRow
) -> CharacterRow:
    changed = {key: getattr(before, key) for key in _RESTORED if getattr(before, key) != getattr(after, key)}
    row, portrait = replace(now, sheet=before.sheet, **changed), json.loads(now.sheet).get("portrait")
    if portrait != json.loads(after.sheet).get("portrait"):
        row.sheet = json.dumps(json.loads(before.sheet) | {"portrait": portrait})
    if (row.name_key, row.owner_id) != (now.name_key, now.owner_id):
        await _require_name_free(tx, row)
    return row


async def _require_name_free(tx: Transaction, row: CharacterRow) -> None:
    # A game that holds its characters knows them by name across the server.
    everywhere = any(game.holds_sheets and game.sheet_kind == row.kind for game in GAMES.values())
    owner_id = None if everywhere else row.owner_id
    namesakes = await characters.find(
        tx.connection, tx.guild_id, owner_id=owner_id, kind=row.kind, name_key=row.name_key
    )
    if any(other.id != row.id for other in namesakes):
        raise Refusal(f"Another character is named {row.name} now. Rename that one, and press this again.")


async def _put_back(tx: Transaction, row: CharacterRow) -> None:
    await _require_name_free(tx, row)
    owned = await characters.find(tx.connection, tx.guild_id, owner_id=row.owner_id)
    if len(owned) >= limits.CHARACTERS_PER_PLAYER:
        raise Refusal(f"A player can keep {limits.CHARACTERS_PER_PLAYER} characters. Delete one first.")
    await characters.put_back(tx.connection, row)
    if row.active:
        await characters.activate(tx.connection, row)
