"""A server's settings, and one caller's visit to its data."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee import limits
from bot.referee.caller import Caller
from bot.referee.match import Pace
from bot.store import audit, deadlines, servers, threads
from rules import codec
from rules.entries import Entry
from rules.game import World
from rules.names import fold
from rules.refusal import Refusal
from rules.table import Die


@dataclass(slots=True)
class ServerSettings:
    moderator_role: int | None = None
    log_channel: int | None = None
    #: New sheets and edits wait for a moderator.
    approval: bool = False
    turn_limit: int | None = None
    hide_npcs: bool = False
    #: Defaults for the games' options, by `rules.game.house_rule_name`.
    house_rules: dict[str, str] = field(default_factory=dict)
    story_day: int = 0
    #: For the games that can be played in rounds.
    pace: Pace = Pace.TURNS

    @classmethod
    def load(cls, stored: str | None) -> "ServerSettings":
        return codec.load(cls, stored) if stored else cls()


@dataclass(slots=True)
class Visit:
    """A caller, the server's data and the time. A visit that writes is one transaction."""

    connection: AsyncConnection
    caller: Caller
    settings: ServerSettings
    now: float
    die: Die
    #: Whether there is something new for the log channel.
    audited: bool = False
    #: Told, inside the transaction, of each sitting that ends a match or reopens one. They may refuse it.
    watchers: Sequence[Callable[[Any], Awaitable[None]]] = ()
    #: When the soonest timer that it set is due.
    due: float | None = None
    #: Whether a long run of automatic play is left half done, for whoever posts it to finish.
    in_parts: bool = False

    @property
    def guild_id(self) -> int:
        return self.caller.guild_id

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

    async def world(self) -> World:
        catalog = await servers.entries(self.connection, self.guild_id)
        return World(catalog, self.settings.house_rules, self.settings.story_day, self.now)

    async def set_timer(self, kind: str, key: int, due: float) -> None:
        """Have the clock call the handler of this kind with the key. It replaces that key's earlier timer."""
        await deadlines.set_timer(self.connection, self.guild_id, kind, key, self.now, due)
        self.due = min(due, self.due or due)

    async def drop_timer(self, kind: str, key: int) -> None:
        await deadlines.drop_timer(self.connection, kind, key)

    async def note_thread(self) -> None:
        """Call it when something that may be listed later takes place in the caller's channel."""
        if self.caller.in_thread:
            await threads.note(self.connection, self.guild_id, self.caller.channel_id, self.caller.parent_id)

    async def save_settings(self) -> None:
        await servers.save_settings(self.connection, self.guild_id, codec.dump(self.settings))

    async def save_entries(self, entries: Sequence[tuple[str, str, object]]) -> None:
        """Add to the catalog, or replace. Each entry is a kind, a name and a dataclass."""
        bodies = {(kind, fold(name)): codec.dump(entry) for kind, name, entry in entries}
        await self.require_room(bodies)
        await servers.save_entries(self.connection, self.guild_id, bodies)

    async def require_room(self, keys: Iterable[tuple[str, str]]) -> None:
        """Refuse entries, given by kind and folded name, that would overfill the catalog."""
        stored = await servers.entries(self.connection, self.guild_id)
        together = {*keys, *((kind, key) for kind, named in stored.items() for key in named)}
        if len(together) > limits.CATALOG_ENTRIES_PER_SERVER:
            raise Refusal(f"A server's catalog holds {limits.CATALOG_ENTRIES_PER_SERVER:,} entries at most.")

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
        self.audited = self.audited or not row.posted
