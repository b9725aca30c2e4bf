"""Deleting all that is stored of a user or a server, at the host's command.

It goes in short transactions, so that the bot plays on. What names a user goes last, so that running it again
finishes what a fault cut short.
"""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import ValidationError
from sqlalchemy import ColumnElement, Table, exists, func, select, update

from bot.referee import lobby, unique_npcs
from bot.referee.audience import without_user
from bot.referee.caller import Caller
from bot.referee.jobs import Jobs
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchAction
from bot.referee.redaction import Redaction, Renamer, apart_from, disown
from bot.referee.referee import Referee
from bot.referee.sheet_record import CHARACTER
from bot.referee.transaction import Transaction
from bot.services import whiffs
from bot.services.admin import forget_queries
from bot.services.admin.forget_queries import delete_rows, few_at_a_time
from bot.services.characters.sheets import character_of
from bot.services.checks import queries as checks
from bot.services.checks.state import Check
from bot.services.dice import rolls
from bot.services.events import events as stored_events
from bot.services.tournaments import leaving as tournaments
from bot.services.tournaments.state import Tournament
from bot.sheet_kinds import FREAK_FEST
from bot.store import changes, characters, facts, interactions, matches, tables
from bot.store.characters import CharacterRow
from bot.store.events import Event
from bot.store.matches import StepRow
from rules import codec, kept_npcs
from rules.edits import End
from rules.entries import Entry, Tone
from rules.freakfest.catalog import Catalog
from rules.olympics import events
from rules.refusal import Refusal
from rules.registry import GAMES

_MEMO_WORDS = ("text", "post", "seat", "answer")


@dataclass(slots=True)
class Forgotten:
    #: Rows, by table.
    deleted: Counter[str] = field(default_factory=Counter)
    #: Other people's matches that the user was taken out of.
    redacted: int = 0
    #: The channels of those that could not go on.
    closed: list[int] = field(default_factory=list)
    #: Why, for each server that was left as it was.
    refused: list[str] = field(default_factory=list)


async def forget_server(referee: Referee, guild_id: int) -> Forgotten:
    report = Forgotten()
    for table in reversed(tables.metadata.sorted_tables):
        if "guild_id" in table.c:
            its = table.c.guild_id == guild_id
            report.deleted[table.name] = await delete_rows(referee.database, guild_id, table, its)
    return report


async def forget_user(referee: Referee, user_id: int, also_called: Collection[str] = ()) -> Forgotten:
    report = Forgotten()
    async with referee.database.read() as connection:
        servers = await forget_queries.servers_of(connection, user_id)
        aliases = {*also_called, *await interactions.names_of(connection, user_id)}
    for guild_id in servers:
        try:
            await _Forgetting(referee, guild_id, user_id, aliases, report).run()
        except Refusal as refusal:
            report.refused.append(f"Nothing was deleted on server {guild_id}. {refusal}")
    direct = tables.rolls.c.guild_id.is_(None) & (tables.rolls.c.user_id == user_id)
    report.deleted["rolls"] += await delete_rows(referee.database, 0, tables.rolls, direct)
    if not report.refused:
        await delete_rows(referee.database, 0, tables.interactions, tables.interactions.c.user_id == user_id)
    return report


class _Forgetting:
    """Takes one user off one server."""

    def __init__(
        self, referee: Referee, guild_id: int, user_id: int, aliases: set[str], report: Forgotten
    ) -> None:
        self._referee, self._database, self._caller = referee, referee.database, Caller(guild_id, 0)
        self._guild_id, self._user_id, self._report = guild_id, user_id, report
        #: What they go by, and the names of everything else on the server.
        self._names, self._staying = set(aliases), set[str]()

    async def run(self) -> None:
        if await Jobs(self._referee).servers_behind(self._guild_id):
            raise Refusal("The bot has unfinished work there, which it does as it runs.")
        async with self._referee.read(self._caller) as tx:
            everyone = await characters.find(tx.connection, self._guild_id)
            remaining = [row for row in everyone if row.owner_id != self._user_id]
            self._staying = await _things(tx, remaining) | {row.name for row in remaining}
            own = {row.id: row.name for row in everyone if row.owner_id == self._user_id}
            edits = await facts.find(tx.connection, self._guild_id, tables.facts.c.character_id.in_(own))
            self._names.update(own.values())
            self._names.update(name for it in edits for name in it.effect.changes.get("name", ()) if name)
            self._names |= await _deleted_names(tx, self._user_id)
            self._names |= await rolls.names_of_roller(tx, self._user_id)
            match_ids, check_ids, tournament_ids = [
                await forget_queries.ids_on_server(tx.connection, table, self._guild_id)
                for table in (tables.matches, tables.checks, tables.tournaments)
            ]
        # Or their first use would hold up the bot, in a transaction.
        codec.prepare(Check, Event, Tournament)
        others = set(self._staying)
        for match_id in match_ids:
            if redaction := await self._rehearse(match_id):
                self._names |= redaction.names
                others |= redaction.others
        for tournament_id in tournament_ids:
            async with self._referee.transaction(self._caller) as tx:
                await tournaments.withdraw_user(tx, self._user_id, tournament_id)
        for match_id in match_ids:
            while not await self._forget_in_match(match_id):
                pass
        # Outside their own matches, a name that something else on the server has is taken to mean that.
        renamer = Renamer(self._user_id, apart_from(self._names, self._staying), others)
        for feature, ids, size in ((checks, check_ids, 3), (tournaments, tournament_ids, 1)):
            for some in few_at_a_time(ids, size):
                async with self._referee.transaction(self._caller) as tx:
                    await feature.forget(tx, self._user_id, renamer, some)
        async with self._referee.transaction(self._caller) as tx:
            await stored_events.forget(tx, self._user_id, renamer)
            await _reword_unique_npcs(tx, renamer)
            await forget_queries.reword_saved_rolls(tx.connection, self._guild_id, renamer.text)
        await self._reword(renamer)
        await self._delete_own_rows(renamer)

    async def _read(self, match_id: int) -> tuple[LoadedMatch | None, Redaction | None]:
        """Return a match and the user's part in it. Neither, if it has gone or cannot be read."""
        async with self._referee.read(self._caller) as tx:
            steps = await forget_queries.whole_steps(tx.connection, match_id)
            try:
                loaded, aliases = await tx.load_match(match_id), apart_from(self._names, self._staying)
                return loaded, Redaction(self._user_id, steps, self._staying, aliases) if loaded else None
            except ValidationError:
                return None, None

    async def _rehearse(self, match_id: int) -> Redaction | None:
        """Refuse a match that the user cannot be taken out of, before anything is changed."""
        loaded, redaction = await self._read(match_id)
        if not (loaded and redaction and redaction.needed and redaction.people != {self._user_id}):
            return redaction
        try:
            with suppress(ValidationError):
                redaction.steps(loaded.game)
                if loaded.row.open_in is not None:
                    async with self._referee.rehearsal(self._caller) as tx, tx.match(match_id) as action:
                        _withdraw(action, self._user_id)
        except Refusal as refusal:
            match = f"match {match_id} in channel {loaded.row.channel_id}"
            raise Refusal(f"They cannot be taken out of {match}, which others share: {refusal}") from None
        return redaction

    async def _forget_in_match(self, match_id: int) -> bool:
        """Return False if play went on meanwhile, so that it must be done again."""
        loaded, redaction = await self._read(match_id)
        if redaction and not redaction.needed:
            return True
        rewritten: list[StepRow] = []
        with suppress(ValidationError):
            if loaded and redaction and redaction.people != {self._user_id}:
                if loaded.row.open_in is not None and self._user_id in redaction.people:
                    async with self._referee.transaction(self._caller) as tx, tx.match(match_id) as action:
                        _withdraw(action, self._user_id)
                    self._report.closed += [loaded.row.channel_id] if action.match.position.over else []
                    loaded, redaction = await self._read(match_id)
                rewritten = redaction.steps(loaded.game)[::-1] if loaded and redaction else []
        if not (redaction and rewritten):
            # What cannot be read cannot be played either, and may hold anything.
            about = forget_queries.by_or_about(tables.steps, self._user_id, "snapshot", "entries")
            theirs = exists().where(tables.steps.c.match_id == match_id, about)
            await self._delete(tables.matches, (tables.matches.c.id == match_id) & theirs)
            return True
        # Newest first, as it is the earlier steps that tell what in the later ones is theirs.
        for some in few_at_a_time(rewritten, 10):
            async with self._database.write(self._guild_id) as connection:
                if some[0] is rewritten[0]:
                    stored = await matches.by_id(connection, self._guild_id, match_id)
                    if stored is None or stored.row.last_step != some[0].number:
                        return stored is None
                    rename = redaction.renamer.text
                    await forget_queries.rename_result(connection, match_id, self._user_id, rename)
                    title = rename(stored.row.title)
                    await matches.change(connection, match_id, prompt_text=None, title=title)
                await forget_queries.rewrite_steps(connection, some)
        self._report.redacted += 1
        return True

    async def _reword(self, renamer: Renamer) -> None:
        user_id, text = self._user_id, renamer.text

        def fact(row: Any) -> dict[str, object]:
            effect = without_user(renamer.conditions(row.effect), user_id)
            # What they did to another's character stands, without their words.
            if row.user_id == user_id:
                return {"text": "", "why": "", "user_id": None, "effect": effect}
            return {"text": text(row.text), "why": text(row.why), "effect": effect}

        def act(row: Any) -> dict[str, object]:
            return {"act": text(row.act), "reason": text(row.reason), "entries": renamer.entries(row.entries)}

        rewrite = partial(forget_queries.rewrite, self._database, self._guild_id)
        await rewrite(tables.facts, fact)
        await rewrite(
            tables.characters,
            lambda it: {
                "sheet": renamer.conditions(it.sheet),
                "proposed": it.proposed and renamer.conditions(it.proposed),
            },
        )
        await rewrite(tables.audit, act)
        await rewrite(
            tables.passages,
            lambda it: {
                "entries": renamer.entries(it.entries),
                "scene": text(it.scene),
                "teller": text(it.teller),
            },
        )
        await rewrite(tables.memos, lambda it: {name: text(getattr(it, name)) for name in _MEMO_WORDS})
        await rewrite(
            tables.rolls, lambda it: {"expression": text(it.expression), "result": renamer.json(it.result)}
        )
        await rewrite(tables.whiffs, lambda it: {"state": _without_whiffs(user_id, renamer, it.state)})
        for table in tables.WITH_AUDIENCE:
            await rewrite(table, lambda it: {"audience": without_user(it.audience, user_id)})
        steps = tables.steps
        theirs = select(tables.matches.c.id).where(tables.matches.c.guild_id == self._guild_id)
        moved = update(steps).where(steps.c.match_id.in_(theirs), steps.c.audience.contains(str(user_id)))
        async with self._database.write(self._guild_id) as connection:
            await connection.execute(moved.values(audience=func.replace(steps.c.audience, str(user_id), "0")))

    async def _delete_own_rows(self, renamer: Renamer) -> None:
        user_id, reversals = self._user_id, tables.reversals
        async with self._database.read() as connection:
            kept = await connection.execute(select(reversals).where(reversals.c.guild_id == self._guild_id))
            naming = [row.id for row in kept if renamer.json(row.change) != row.change]
            for change in await changes.find(connection, self._guild_id):
                if any(it and renamer.conditions(it) != it for it in (change.before, change.after)):
                    naming.append(change.reversal_id)
        await self._delete(reversals, forget_queries.reversals_of(user_id) | reversals.c.id.in_(naming))
        await self._delete(
            tables.notices,
            forget_queries.by_or_about(tables.notices, user_id, "message")
            | (tables.notices.c.channel_id == user_id),
        )
        for table in (tables.memos, tables.claims, tables.passages, tables.players):
            await self._delete(table, table.c.user_id == user_id)
        await self._delete(tables.audit, tables.audit.c.user_id == user_id)
        await self._delete(tables.rolls, tables.rolls.c.user_id == user_id)
        await self._delete(tables.characters, tables.characters.c.owner_id == user_id)

    async def _delete(self, table: Table, condition: ColumnElement[bool]) -> None:
        here = condition & (table.c.guild_id == self._guild_id)
        self._report.deleted[table.name] += await delete_rows(self._database, self._guild_id, table, here)


async def _deleted_names(tx: Transaction, user_id: int) -> set[str]:
    """Return the names of a user's characters that are deleted, and still kept for an undo."""
    each = tables.changes.c
    theirs = each.kind == CHARACTER, each.after.is_(None), each.before.contains(str(user_id))
    rows = (
        codec.load(CharacterRow, it.before or "")
        for it in await changes.find(tx.connection, tx.guild_id, *theirs)
    )
    return {row.name for row in rows if row.owner_id == user_id}


async def _things(tx: Transaction, remaining: list[CharacterRow]) -> set[str]:
    """The names of the server's gear, classes, ranks, NPCs and events, as far as they can be read."""
    world = await tx.world()
    names: set[str] = set()
    with suppress(Refusal, ValidationError):
        names.update(entry.name for entry in Catalog.of(world))
        names.update(events(world), *(game.npcs(world) for game in GAMES.values()))
    for row in remaining:
        if row.kind == FREAK_FEST:
            with suppress(ValidationError):
                sheet = character_of(row)
                names.update([sheet.class_name], sheet.ranks, (gear.name for gear in sheet.inventory))
    return names


async def _reword_unique_npcs(tx: Transaction, renamer: Renamer) -> None:
    for stored in (await tx.world()).catalog.get(kept_npcs.KIND, {}).values():
        with suppress(ValidationError):
            kept = codec.load(kept_npcs.KeptNpc, stored)
            kept.history = [(at, renamer.text(news)) for at, news in kept.history]
            kept.sheet = renamer.conditions(kept.sheet)
            await unique_npcs.store(tx, kept)


def _without_whiffs(user_id: int, renamer: Renamer, state: str) -> str:
    stored = codec.load(whiffs.ChannelWhiffs, state)
    stored.rollers = {number: roller for number, roller in stored.rollers.items() if roller != user_id}
    stored.fight.whiffs = [renamer.within(it) for it in stored.fight.whiffs if it.number in stored.rollers]
    return codec.dump(stored)


def _withdraw(action: MatchAction, user_id: int) -> None:
    """Close a match that cannot go on without the user, and else carry on without them."""
    match, game = action.match, action.game
    seat, awaited = match.own_seat(user_id), action.loaded.awaited_user
    invited = match.invitation is not None and match.invitation.user_id == user_id
    disown(match, user_id)
    if invited or (seat and (match.position.begun or game.begins_when_full)):
        news = f"A player's data has been deleted, which ends this {game.noun}."
        action.say(Entry(None, news, Tone.RULING))
        match.invitation = match.pause = None
        action.play(End(), hurry=lambda ask: True)
    elif seat:
        lobby.remove(action, seat, "leaves")
    elif awaited == user_id:
        action.restart_clock()
        action.play()
