"""One caller's transaction on a server's data. Every read and write goes through one."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Protocol

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee import limits, new_matches
from bot.referee.audience import Visibility
from bot.referee.caller import Caller
from bot.referee.channels import Directory
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchAction, NotHere
from bot.referee.server import ServerSettings
from bot.store import audit, changes, deadlines, matches, memos, notices, servers, story_days
from bot.store.changes import Change, Reversal
from bot.store.memos import Memo
from rules import codec
from rules.entries import Entry
from rules.game import World
from rules.names import fold
from rules.refusal import Refusal
from rules.table import Die

#: The journal's kinds of change that a transaction records by itself.
STEP, ENTRY, SETTING = "step", "entry", "setting"
HOW_TO_START = " /help shows how to start one."


class NoMatch(NotHere):
    def __init__(self, why: str = f"There is no match in this channel.{HOW_TO_START}") -> None:
        super().__init__(why)


@dataclass(slots=True)
class Touched:
    """All that a transaction leaves for the outbox and the clock."""

    guild_id: int
    #: False where it finishes someone else's work, which was in the caller's way.
    is_own: bool = True
    actions: list[MatchAction] = field(default_factory=list)
    interaction_has_step: bool = False
    #: The channels that have news.
    channels: list[int] = field(default_factory=list)
    #: The log channel, if there is something new for it.
    log_channel: int | None = None
    #: When the soonest timer that it set is due.
    due: float | None = None
    #: The command whose changes are going into the journal.
    reversal: Reversal | None = None
    #: The catalog, once it has been read whole.
    catalog: Mapping[str, Mapping[str, str]] | None = None
    #: What followed from its matches' steps, and so is posted after them.
    later: list["Touched"] = field(default_factory=list)


class Follower(Protocol):
    """A feature that goes on from a match: when someone leaves it, it idles, or its channel is freed."""

    async def follow(self, tx: "Transaction", action: MatchAction) -> None:
        """Go on from a step that has been stored."""

    async def take_back(self, tx: "Transaction", action: MatchAction) -> None:
        """Put back what followed from the steps that an action is about to void, or refuse that."""


@dataclass(slots=True)
class Transaction:
    connection: AsyncConnection
    caller: Caller
    settings: ServerSettings
    now: float
    die: Die
    touched: Touched
    #: Told, inside the transaction, of each action that ends a match or reopens one. They may refuse it.
    watchers: Sequence[Callable[[MatchAction], Awaitable[None]]] = ()
    #: Whether a long run of automatic play is left half done, for whoever posts it to finish.
    in_parts: bool = False
    followers: Iterable[Follower] = ()
    channels: Directory = field(default_factory=Directory)

    @property
    def guild_id(self) -> int:
        return self.caller.guild_id

    def by(self, caller: Caller) -> "Transaction":
        """Return the same transaction, with someone else or somewhere else as its caller."""
        return replace(self, caller=caller)

    # Who may do and see what

    @property
    def is_moderator(self) -> bool:
        return self.caller.manages_server or self.settings.moderator_role in self.caller.role_ids

    def require_moderator(self) -> None:
        if not self.is_moderator:
            raise Refusal(
                "Only a moderator can do that: someone with Manage Server or the role named in /setup."
            )

    def require_manager(self) -> None:
        if not self.caller.manages_server:
            raise Refusal("Only someone with Manage Server can change who moderates.")

    @property
    def sight(self) -> Visibility:
        """What the caller may be told privately."""
        return Visibility(
            self.caller.channel_id, self.caller.user_id, self.caller.role_ids, self.is_moderator
        )

    @property
    def channel_sight(self) -> Visibility:
        """What may be posted in the caller's channel."""
        return self.sight_of(self.caller.channel_id, self.caller.audience)

    def sight_of(self, channel_id: int, audience: str) -> Visibility:
        return Visibility(channel_id, readers=audience, moderator_role=self.settings.moderator_role)

    def is_heard_in(self, channel_id: int, audience: str) -> bool:
        """Return whether all who can read a channel could also read the caller's."""
        caller = self.caller
        is_here = channel_id == caller.channel_id
        return is_here or self.sight_of(channel_id, audience).sees(caller.channel_id, caller.audience)

    # Matches
    async def load_match(self, match_id: int) -> LoadedMatch | None:
        stored = await matches.by_id(self.connection, self.guild_id, match_id)
        return LoadedMatch.of(stored) if stored else None

    async def match_here(self) -> LoadedMatch | None:
        """Return the unfinished match of the caller's channel."""
        stored = await matches.open_in(self.connection, self.guild_id, self.caller.channel_id)
        return LoadedMatch.of(stored) if stored else None

    @asynccontextmanager
    async def match(self, which: int | LoadedMatch) -> AsyncIterator[MatchAction]:
        """Act on a match. What the block does is stored as one step."""
        loaded = await self.load_match(which) if isinstance(which, int) else which
        if loaded is None:
            raise NoMatch
        action, earlier = MatchAction(self, loaded), loaded.match.undoable
        yield action
        for follower in self.followers if action.voids else ():
            await follower.take_back(self, action)
        await action.commit()
        self.touched.actions.append(action)
        self.wake_at(loaded.row.due)
        if loaded.match.undoable == action.number:
            await self.journal(Change(STEP, f"{loaded.row.id}:{action.number}", str(earlier or 0), None))
        if not action.voids and (action.channel_freed or action.came_out or action.fell_idle):
            after = replace(self, touched=Touched(self.guild_id, is_own=False))
            for follower in self.followers:
                await follower.follow(after, action)
            self.touched.later.append(after.touched)
            self.touched.catalog = None

    @asynccontextmanager
    async def new_match(
        self,
        game: str,
        options: Mapping[str, str],
        turn_limit: str | None = None,
        *,
        title: str | None = None,
        pace: str | None = None,
        aside: bool = False,
        spar: bool = False,
    ) -> AsyncIterator[MatchAction]:
        """Open a lobby in the caller's channel, and act on it.

        A match that is played `aside` leaves the channel free and tells it nothing. It must end in the block.
        """
        loaded = await new_matches.create(self, game, options, turn_limit, title, pace, aside, spar)
        async with self.match(loaded) as action:
            action.aside = aside
            action.ask_afresh()
            yield action

    # The catalog and the settings

    async def world(self, naming: Iterable[str] | None = None) -> World:
        """Return what the server brings to its games. Given names, only those entries need be in it."""
        catalog = self.touched.catalog
        if catalog is None and naming is None:
            catalog = self.touched.catalog = await servers.entries(self.connection, self.guild_id)
        elif catalog is None:
            keys = set(map(fold, naming or ()))
            catalog = await servers.entries(self.connection, self.guild_id, keys) if keys else {}
        settings = self.settings
        return World(catalog, settings.house_rules, settings.story_day, self.now, settings.examples)

    async def save_entries(self, entries: Sequence[tuple[str, str, object]]) -> None:
        """Add to the catalog, or replace. Each entry is a kind, a name and a dataclass."""
        await self.write_entries({(kind, fold(name)): codec.dump(entry) for kind, name, entry in entries})

    async def write_entries(self, bodies: Mapping[tuple[str, str], str | None]) -> None:
        """Store entries' JSON by kind and folded name. None deletes one."""
        stored = await servers.entries(self.connection, self.guild_id, [key for _, key in bodies])
        before = {(kind, key): stored.get(kind, {}).get(key) for kind, key in bodies}
        await self.require_room(sum(bool(body) - bool(before[name]) for name, body in bodies.items()))
        await servers.save_entries(self.connection, self.guild_id, {n: it for n, it in bodies.items() if it})
        await servers.delete_entries(self.connection, self.guild_id, [n for n in bodies if not bodies[n]])
        self.touched.catalog = None
        await self.journal(*(Change(ENTRY, ":".join(name), before[name], it) for name, it in bodies.items()))

    async def require_room(self, more: int) -> None:
        most = limits.CATALOG_ENTRIES_PER_SERVER
        if more > 0 and await servers.count_entries(self.connection, self.guild_id) + more > most:
            raise Refusal(f"A server's catalog holds {most:,} entries at most.")

    async def save_settings(self) -> None:
        stored = ServerSettings.load(await servers.settings(self.connection, self.guild_id))
        await servers.save_settings(self.connection, self.guild_id, codec.dump(self.settings))
        if self.settings.story_day > stored.story_day:
            days, when = (
                (stored.story_day, self.settings.story_day),
                (self.now, self.caller.interaction_id or 0),
            )
            await story_days.add(self.connection, self.guild_id, when, *days)
        old, new = (json.loads(codec.dump(it)) for it in (stored, self.settings))
        await self.journal(
            *(Change(SETTING, name, json.dumps(old[name]), json.dumps(new[name])) for name in new)
        )

    # The journal

    @contextmanager
    def reversible(self, reversal: Reversal | None) -> Iterator[None]:
        """Keep what the block changes under this reversal, which has an id afterwards if there was any."""
        outer, self.touched.reversal = self.touched.reversal, reversal
        try:
            yield
        finally:
            self.touched.reversal = outer

    async def journal(self, *made: Change) -> None:
        """Record what a write has changed, if the command is one that can be undone."""
        if (real := [it for it in made if it.before != it.after]) and (id_ := await self.reversal_id()):
            await changes.add(self.connection, id_, real)

    async def reversal_id(self) -> int | None:
        """Return the id of the reversal that is being kept, and store it first if need be."""
        reversal, caller = self.touched.reversal, self.caller
        if reversal and not reversal.id:
            reversal.channel_id, reversal.user_id, reversal.at = caller.channel_id, caller.user_id, self.now
            if here := await matches.in_channel(self.connection, self.guild_id, caller.channel_id):
                reversal.follows = here.row.id, here.row.last_step
            await changes.begin(self.connection, self.guild_id, reversal)
        return reversal.id if reversal else None

    # The clock and the outbox

    async def set_timer(self, kind: str, key: int, due: float, *, fixed: bool = False) -> None:
        """Have the clock call the handler of this kind with the key. It replaces that key's earlier timer.

        Time for which the bot is down puts a timer back, unless it is `fixed`.
        """
        await deadlines.set_timer(self.connection, self.guild_id, kind, key, due if fixed else self.now, due)
        self.wake_at(due)

    async def drop_timer(self, kind: str, key: int) -> None:
        await deadlines.drop_timer(self.connection, kind, key)

    def wake_at(self, due: float | None) -> None:
        if due is not None:
            self.touched.due = min(due, self.touched.due or due)

    async def add_notice(
        self, channel_id: int, message: str, card: str = "", *, as_reply: bool = False
    ) -> None:
        """Store a message for a channel. With no message, the live `card` there is drawn again."""
        caller = self.caller
        sent = caller.interaction_id if as_reply and channel_id == caller.channel_id else None
        row = notices.NoticeRow(0, caller.guild_id, channel_id, caller.user_id, sent, message, card)
        await notices.add(self.connection, row)
        self.touched.channels.append(channel_id)

    async def tell_moderators(self, memo: Memo) -> None:
        """Put something into the inbox, as having come up in the caller's channel just now."""
        memo.guild_id, memo.at = self.guild_id, self.now
        memo.channel_id, memo.audience = self.caller.channel_id, self.caller.audience
        await memos.add(self.connection, memo)

    async def audit(
        self, act: str, reason: str = "", *, own: bool = False, entries: Sequence[Entry] = ()
    ) -> None:
        """Record an act for the moderators. `act` goes on from the caller's name: "gives Ana a Knife"."""
        row = audit.AuditRow(
            id=0,
            guild_id=self.guild_id,
            channel_id=self.caller.channel_id,
            user_id=self.caller.user_id,
            at=self.now,
            act=act,
            reason=reason,
            own_character=own,
            entries=codec.dump_list(Entry, entries),
            # With no log channel there is nowhere to post it, and one set up later starts afresh.
            posted=self.settings.log_channel is None,
        )
        await audit.add(self.connection, row)
        self.touched.log_channel = self.settings.log_channel
