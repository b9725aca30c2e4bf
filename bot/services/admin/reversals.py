"""Bringing back what a command outside any match destroyed.

A reversal holds each thing that changed, as it was and as the command left it. It applies only while all of
them still stand as they were left, so it never takes back anything that came later.
"""

import json
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from bot.referee import limits
from bot.referee.availability import require_free
from bot.referee.server import ServerSettings, Visit
from bot.referee.sitting import Sitting
from bot.services.admin import reversal_queries, reversal_steps
from bot.services.checks import queries as check_queries
from bot.services.dice import saved_roll_queries
from bot.services.dice.saved_roll_queries import MOST_SAVED, SavedRoll
from bot.services.events import queries as event_queries
from bot.services.whiff import queries as whiff_queries
from bot.store import characters, matches, servers
from bot.store.characters import CharacterRow, HistoryLine
from rules import codec
from rules.names import fold
from rules.refusal import Refusal
from rules.registry import GAMES


@dataclass(slots=True)
class _Holdings:
    """Some of a server's data. A thing that does not exist is left out."""

    characters: dict[int, CharacterRow] = field(default_factory=dict)
    #: By kind and folded name, with a colon between.
    entries: dict[str, str] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    #: By channel.
    whiffs: dict[int, str] = field(default_factory=dict)
    #: Of the characters that were named, by id and folded name, with a colon between.
    saved_rolls: dict[str, SavedRoll] = field(default_factory=dict)

    def apart_from(self, other: "_Holdings") -> "_Holdings":
        def differing(name: str) -> dict[Any, Any]:
            theirs = getattr(other, name)
            return {
                key: it for key, it in getattr(self, name).items() if key not in theirs or theirs[key] != it
            }

        return _Holdings(*map(differing, _Holdings.__slots__))

    def under(self, other: "_Holdings") -> "_Holdings":
        """Both together. Where both have a thing, the other's."""
        return _Holdings(*(getattr(self, name) | getattr(other, name) for name in _Holdings.__slots__))


@dataclass(slots=True)
class Reversal:
    #: What it takes back, such as "the deletion of Ana".
    what: str = ""
    #: Whether the channel was told of that.
    public: bool = False
    #: Whether it took a moderator.
    ruling: bool = False
    before: _Holdings = field(default_factory=_Holdings)
    after: _Holdings = field(default_factory=_Holdings)
    #: Of the characters that were deleted.
    histories: dict[int, list[HistoryLine]] = field(default_factory=dict)
    #: The server's own catalog entries that what it brings back names, as `_Holdings` has them.
    needs: list[str] = field(default_factory=list)
    #: Whether it is an edit of a sheet, which a server may want approved.
    edit: bool = False
    #: For its button, once it is stored. 0 if nothing changed.
    id: int = 0
    #: The match and the number of each step that it added, as when it hurt someone who is in a fight.
    steps: list[tuple[int, int]] = field(default_factory=list)
    #: The ids of the lines that it added to sheets' histories.
    lines: list[int] = field(default_factory=list)
    #: The channel's match and that match's last step, which tell which of the two came later.
    follows: tuple[int, int] | None = None
    #: The check that it makes void, and the event that it reopens.
    check_id: int = 0
    event_id: int = 0
    #: Of a command that takes several transactions: the reversals of the later ones, and what is left to do.
    parts: list[int] = field(default_factory=list)
    unfinished: str = ""
    #: The catalog entries that it made, as `_Holdings` has them, for the undo to delete.
    made: list[str] = field(default_factory=list)

    @property
    def goes_beyond_matches(self) -> bool:
        """Whether it did anything but add steps."""
        return self.before != self.after or bool(self.check_id or self.event_id)

    def take_in(self, other: "Reversal", *, earlier: bool = True) -> None:
        first, last = (other, self) if earlier else (self, other)
        self.before, self.after = last.before.under(first.before), first.after.under(last.after)
        self.steps, self.lines = first.steps + last.steps, first.lines + last.lines
        self.needs = list(dict.fromkeys(first.needs + last.needs))


@dataclass(slots=True)
class Undone:
    reversal: Reversal
    #: What it took back inside matches, to be announced there.
    sittings: list[Sitting]


@asynccontextmanager
async def reversible(
    visit: Visit,
    what: str = "",
    *,
    character_ids: Collection[int] | None = (),
    deleting: CharacterRow | None = None,
    public: bool = False,
    ruling: bool = False,
    extends: int | None = None,
) -> AsyncIterator[Reversal]:
    """Keep what the block changes in the settings, the catalog, the channel's whiffs and some characters.

    The steps that it commits to matches are kept too. `character_ids` of None is all of them. The block may
    set the reversal's `what`. One that `extends` another takes its place, and is not kept if that has gone.
    """
    reversal, caller, connection = Reversal(what, public, ruling), visit.caller, visit.connection
    if deleting:
        character_ids = [deleting.id]
        reversal.histories[deleting.id] = await characters.history(connection, deleting)
    before = await _holdings(visit, caller.channel_id, character_ids)
    last_steps = await reversal_queries.last_steps(connection, visit.guild_id)
    last_line = await reversal_queries.last_line(connection)
    yield reversal
    after = await _holdings(visit, caller.channel_id, character_ids)
    reversal.before, reversal.after = before.apart_from(after), after.apart_from(before)
    reversal.steps = await reversal_steps.added_since(visit, last_steps)
    if not (before != after or reversal.steps or reversal.check_id or reversal.event_id):
        return
    reversal.lines = await reversal_queries.lines_after(connection, visit.guild_id, last_line)
    if ruling and reversal.lines and not reversal.check_id:
        await event_queries.note_ruling(visit, reversal.lines)
    await reversal_queries.expire(connection, visit.now)
    if extends is not None:
        earlier = await reversal_queries.take(connection, visit.guild_id, extends)
        if earlier is None:
            return
        reversal.take_in(codec.load(Reversal, earlier.change))
    if after.entries:
        named = set(map(fold, set(_strings(json.loads(codec.dump(reversal.before))))))
        reversal.needs = [name for name in after.entries if name.partition(":")[2] in named]
    if here := await matches.in_channel(connection, visit.guild_id, caller.channel_id):
        reversal.follows = here.row.id, here.row.last_step
    row = reversal_queries.ReversalRow(
        0, visit.guild_id, caller.channel_id, caller.user_id, visit.now, codec.dump(reversal)
    )
    reversal.id = await reversal_queries.add(connection, row)


async def by_id(visit: Visit, reversal_id: int) -> Reversal | None:
    change = await reversal_queries.change_of(visit.connection, visit.guild_id, reversal_id)
    return replace(codec.load(Reversal, change), id=reversal_id) if change else None


async def save(visit: Visit, reversal: Reversal) -> None:
    await reversal_queries.rewrite(visit.connection, reversal.id, codec.dump(reversal))


async def reverse(visit: Visit, reversal_id: int, reason: str = "") -> Undone:
    """`reason` comes with /mod undo, and not with a command's own button."""
    await reversal_queries.expire(visit.connection, visit.now)
    row = await reversal_queries.take(visit.connection, visit.guild_id, reversal_id)
    reversal = codec.load(Reversal, row.change) if row else None
    if row is None or reversal is None or await is_spent(visit, reversal):
        raise Refusal(
            "That preview is out of date: it has been undone already, or has gone on. Use /mod undo again."
            if reason
            else f"That has been undone already, or is over {reversal_queries.KEPT_DAYS} days old."
        )
    if reversal.ruling or row.user_id != visit.caller.user_id:
        visit.require_moderator()
    for part_id in reversal.parts:
        part = await reversal_queries.take(visit.connection, visit.guild_id, part_id)
        if part is None:
            raise Refusal(f"A player's data has been deleted since, so {reversal.what} cannot be undone.")
        reversal.take_in(codec.load(Reversal, part.change), earlier=False)
        row.at = part.at
    now = await _holdings(visit, row.channel_id, reversal.before.characters)
    if reversal.edit and visit.settings.approval and not visit.is_moderator:
        raise Refusal("Edits now wait for a moderator's approval, so change it back with /character edit.")
    if gone := [name.partition(":")[2] for name in reversal.needs if name not in now.entries]:
        raise Refusal(f"That would bring back “{gone[0]}”, which has been deleted since. Restore it first.")
    await _require_sheets_unchanged(visit, reversal, now)
    if reversal.ruling:
        await reversal_queries.mark_undone(visit.connection, reversal.lines, row.at)
    if sittings := await reversal_steps.undo_all(visit, reversal.steps, reversal.what, reason):
        now = await _holdings(visit, row.channel_id, reversal.before.characters)
    await _restore_characters(visit, reversal, now)
    await _restore_saved_rolls(visit, reversal)
    await _restore_catalog(visit, reversal, now)
    await _restore_settings(visit, reversal, now)
    for channel_id, state in reversal.before.whiffs.items():
        _require_unchanged(reversal, "This channel's fight", now.whiffs, reversal.after.whiffs, channel_id)
        await whiff_queries.save(visit.connection, visit.guild_id, channel_id, state)
    if reversal.check_id:
        await check_queries.void(visit, reversal.check_id)
    if reversal.event_id:
        await event_queries.reopen(visit, reversal.event_id)
    if reversal.ruling or row.user_id != visit.caller.user_id:
        await visit.audit(f"undoes {reversal.what}", reason)
    return Undone(reversal, sittings)


async def is_spent(visit: Visit, reversal: Reversal) -> bool:
    """Whether all that it did was inside matches, and has been undone there."""
    if reversal.goes_beyond_matches:
        return False
    return not await reversal_steps.standing(visit, reversal.steps)


async def _holdings(visit: Visit, channel_id: int, ids: Collection[int] | None) -> _Holdings:
    connection, guild_id = visit.connection, visit.guild_id
    catalog, fight = (
        await servers.entries(connection, guild_id),
        await whiff_queries.state(connection, guild_id, channel_id),
    )
    return _Holdings(
        {row.id: row for row in await characters.find(connection, guild_id, ids=ids)},
        {f"{kind}:{key}": body for kind, shelf in catalog.items() for key, body in shelf.items()},
        json.loads(codec.dump(visit.settings)),
        {channel_id: fight} if fight else {},
        await saved_roll_queries.of_many(connection, ids) if ids else {},
    )


def _require_unchanged(
    reversal: Reversal, name: str, now: dict[Any, Any], left: dict[Any, Any], key: object
) -> None:
    if now.get(key) != left.get(key):
        raise Refusal(f"{name} has changed since, so {reversal.what} cannot be undone.")


async def _require_sheets_unchanged(visit: Visit, reversal: Reversal, now: _Holdings) -> None:
    for id_, row in reversal.before.characters.items():
        current, left = now.characters.get(id_), reversal.after.characters.get(id_)
        if (current and _without_portrait(current.sheet)) == (left and _without_portrait(left.sheet)):
            continue
        lines = await characters.history(visit.connection, row) if current else []
        standing = (
            line.text
            for line in lines
            if not (line.text.startswith("Undone") or line.text.endswith(reversal_queries.UNDONE))
        )
        later = next(standing, "") if current else "The sheet has been deleted."
        raise Refusal(
            f"{row.name} has changed since, so {reversal.what} cannot be undone."
            + (f" What came later: {later[:300]}" if later else "")
        )


async def _restore_characters(visit: Visit, reversal: Reversal, now: _Holdings) -> None:
    kept = []
    for id_, row in reversal.before.characters.items():
        current = now.characters.get(id_)
        if current is None or current.name_key != row.name_key:
            await _require_name_free(visit, row)
        if current is None:
            await _put_back(visit, row, reversal.histories.get(id_, []))
        else:
            if current.held_by != row.held_by:
                require_free(current)
            sheet = _with_later_portrait(row.sheet, reversal.after.characters[id_].sheet, current.sheet)
            kept.append(replace(current, name=row.name, name_key=row.name_key, sheet=sheet))
    await characters.rewrite(visit.connection, visit.guild_id, kept)
    notes = dict.fromkeys(reversal.before.characters, f"Undone: {reversal.what}")
    await characters.note_many(visit.connection, notes, visit.caller.user_id, visit.now)


def _without_portrait(sheet: str) -> object:
    return json.loads(sheet) | {"portrait": ""}


def _with_later_portrait(before: str, left: str, now: str) -> str:
    """Nothing rests on a portrait, so a new one is kept and holds up no undo."""
    portrait = json.loads(now)["portrait"]
    return (
        before
        if portrait == json.loads(left)["portrait"]
        else json.dumps(json.loads(before) | {"portrait": portrait})
    )


def _strings(value: object) -> Iterator[str]:
    """Every text in some JSON, which may hold more JSON as text."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
    elif isinstance(value, str):
        yield value
        with suppress(ValueError):
            yield from _strings(json.loads(value)) if value.startswith("{") else ()


async def _require_name_free(visit: Visit, row: CharacterRow) -> None:
    # A game that holds its characters knows them by name across the server.
    everywhere = any(game.holds_sheets and game.sheet_kind == row.kind for game in GAMES.values())
    owner_id = None if everywhere else row.owner_id
    if await characters.find(
        visit.connection, visit.guild_id, owner_id=owner_id, kind=row.kind, name_key=row.name_key
    ):
        raise Refusal(f"Another character is named {row.name} now. Rename that one, and press this again.")


async def _put_back(visit: Visit, row: CharacterRow, history: list[HistoryLine]) -> None:
    owned = await characters.find(visit.connection, visit.guild_id, owner_id=row.owner_id)
    if len(owned) >= limits.CHARACTERS_PER_PLAYER:
        raise Refusal(f"A player can keep {limits.CHARACTERS_PER_PLAYER} characters. Delete one first.")
    await characters.put_back(visit.connection, row, history)
    if row.active:
        await characters.activate(visit.connection, row)


async def _restore_saved_rolls(visit: Visit, reversal: Reversal) -> None:
    for key, roll in reversal.before.saved_rolls.items():
        owner = int(key.partition(":")[0])
        if not await characters.find(visit.connection, visit.guild_id, ids=[owner]):
            raise Refusal(f"The character has been deleted since, so {reversal.what} cannot be undone.")
        now = await saved_roll_queries.of_many(visit.connection, [owner])
        _require_unchanged(reversal, f"The saved roll {roll.name}", now, reversal.after.saved_rolls, key)
        if key not in now and len(now) >= MOST_SAVED:
            raise Refusal(f"A character can keep {MOST_SAVED} saved rolls. Delete one first.")
        await saved_roll_queries.put(visit.connection, owner, roll)


async def _restore_catalog(visit: Visit, reversal: Reversal, now: _Holdings) -> None:
    bodies = {}
    for name, body in reversal.before.entries.items():
        _require_unchanged(reversal, "The catalog's entry", now.entries, reversal.after.entries, name)
        kind, _, key = name.partition(":")
        bodies[kind, key] = body
    await visit.require_room(bodies)
    await servers.save_entries(visit.connection, visit.guild_id, bodies)
    for name in reversal.made:
        _require_unchanged(reversal, "The catalog's entry", now.entries, reversal.after.entries, name)
        kind, _, key = name.partition(":")
        others = [body for other, body in now.entries.items() if other.startswith("npc:")]
        if key in map(fold, _strings(others)):
            raise Refusal(f"An NPC of the catalog has that now, so {reversal.what} cannot be undone.")
        await servers.delete_entry(visit.connection, visit.guild_id, kind, key)


async def _restore_settings(visit: Visit, reversal: Reversal, now: _Holdings) -> None:
    before = reversal.before.settings
    for name in before:
        label = f"The {name.replace('_', ' ')} setting"
        _require_unchanged(reversal, label, now.settings, reversal.after.settings, name)
    if "moderator_role" in before:
        visit.require_manager()
    if before:
        visit.settings = ServerSettings.load(json.dumps(now.settings | before))
        await visit.save_settings()
