"""The marks that play leaves on rooms. Each is one row, and is undone by itself."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, ClassVar, TypeVar

from pydantic import Field
from sqlalchemy import ColumnElement

from bot.referee import lobby
from bot.referee.delivery import official
from bot.referee.journal import Undoing, puts_back
from bot.referee.match import Status
from bot.referee.transaction import Transaction
from bot.store import changes, characters, room_marks, tables
from bot.store.changes import Change
from bot.store.room_marks import MarkRow, Stored
from rules import codec
from rules.freakfest.character import Gear
from rules.names import few, fold

#: A mark's kind of change in the journal.
MARK = "mark"
M = TypeVar("M", bound="Mark")


@dataclass(frozen=True)
class Mark:
    """A room has one of each kind, unless a kind's `key` says otherwise. Rooms go by their folded names."""

    kind: ClassVar[str]

    room: str
    #: Its row's, for buttons and timers.
    id: Annotated[int, Field(exclude=True)] = field(default=0, compare=False, kw_only=True)

    @property
    def key(self) -> str:
        return self.room


@dataclass(frozen=True)
class OwnMark(Mark):
    """A character has one of each kind, which goes when the character is deleted."""

    character_id: int

    @property
    def key(self) -> str:
        return str(self.character_id)


@dataclass(frozen=True)
class Opened(Mark):
    kind = "opened"

    #: The room's channel as the catalog had it, and what that turned out to be. It may be renamed later.
    channel: str = ""
    channel_id: int = 0
    #: Of a thread, which the bot loses sight of once it is archived.
    parent_id: int = 0
    is_private: bool = False


@dataclass(frozen=True)
class Entered(Mark):
    """Somebody has been there, so the story has its words."""

    kind = "entered"


@dataclass(frozen=True)
class Unlocked(Mark):
    kind = "unlocked"


@dataclass(frozen=True)
class Position(OwnMark):
    """It counts only while its room is open."""

    kind = "position"

    came_from: str = ""
    #: Where they arrived and, if known, their player's roles then: someone else's act may send them on.
    channel_id: int = 0
    role_ids: tuple[int, ...] | None = None
    moderates: bool = False


@dataclass(frozen=True)
class Searched(OwnMark):
    kind = "searched"

    day: int

    @property
    def key(self) -> str:
        return f"{self.character_id}:{self.room}"


@dataclass(frozen=True)
class Spent(Mark):
    """One finding of a find, or one springing of a trap. It outlasts the character."""

    kind = "spent"

    #: The entry's kind and folded name.
    entry: str
    by: int
    number: int

    @property
    def key(self) -> str:
        return f"{self.number}:{self.entry}:{self.room}"


@dataclass(frozen=True)
class Pile(Mark):
    """Things of one name that lie in a room."""

    kind = "pile"

    name: str
    gear: tuple[Gear, ...]
    secret: bool = False

    @property
    def key(self) -> str:
        return f"{fold(self.name)} {self.room}"


@dataclass(frozen=True)
class Foe:
    template: str
    name: str = ""
    side: str = ""
    automatic: bool = True
    #: With None, as the server has it.
    hidden: bool | None = None
    #: As its last fight left it. A unique NPC's is kept with that NPC.
    sheet: str = ""


@dataclass(frozen=True)
class Survivors(Mark):
    """What is left of a room's encounter, for as long as the catalog lists that as it did."""

    kind = "survivors"

    listed: tuple[str, ...]
    foes: tuple[Foe, ...]
    #: The characters who were still up when a moderator ended the fight, and may pass.
    truce: tuple[int, ...] = ()


@dataclass(frozen=True)
class Monster(Mark):
    """A unique NPC that a moderator has put in a room."""

    kind = "monster"

    name: str

    @property
    def key(self) -> str:
        return fold(self.name)


@dataclass(frozen=True)
class Fight(Mark):
    kind = "fight"

    match_id: int


@dataclass(frozen=True)
class Waiting(Mark):
    """Its encounter waits for a channel's match to end."""

    kind = "waiting"

    channel_id: int
    at: float = 0


@dataclass(frozen=True)
class Peril(OwnMark):
    """A trap would kill them, and waits for a moderator."""

    kind = "peril"

    trap: str
    damage: int
    inflicts: str
    channel_id: int
    at: float


@dataclass(frozen=True)
class BodySearch(OwnMark):
    """Somebody asks for leave to take what this fallen character carries."""

    kind = "body search"

    asker_id: int
    channel_id: int
    at: float


@dataclass(frozen=True)
class Pondering(OwnMark):
    """They are working out this room's puzzle."""

    kind = "pondering"

    due: float
    channel_id: int

    @property
    def key(self) -> str:
        return f"{self.character_id}:{self.room}"


@dataclass(frozen=True)
class Guesses(OwnMark):
    """The times of their latest wrong answers."""

    kind = "guesses"

    times: tuple[float, ...]


_KINDS = {it.kind: it for it in (*Mark.__subclasses__(), *OwnMark.__subclasses__()) if it is not OwnMark}


@lru_cache(maxsize=4096)
def _load(id_: int, kind: str, body: str) -> Mark:
    mark = codec.load(_KINDS[kind], body)
    object.__setattr__(mark, "id", id_)
    return mark


def among(marks: Iterable[Mark], kind: type[M]) -> list[M]:
    return [mark for mark in marks if isinstance(mark, kind)]


def _loaded(rows: Iterable[Stored]) -> list[Mark]:
    return [_load(*row) for row in rows]


async def in_room(tx: Transaction, room: str) -> list[Mark]:
    return _loaded(await room_marks.in_room(tx.connection, tx.guild_id, room))


async def every(tx: Transaction, kind: type[M]) -> list[M]:
    """Return all of the server's marks of a kind, oldest first."""
    return among(_loaded(await room_marks.of_kind(tx.connection, tx.guild_id, kind.kind)), kind)


async def one(tx: Transaction, kind: type[M], key: object) -> M | None:
    rows = await room_marks.of_kind(tx.connection, tx.guild_id, kind.kind, str(key))
    return next(iter(among(_loaded(rows), kind)), None)


async def by_id(tx: Transaction, kind: type[M], id_: int) -> M | None:
    return next(iter(among(await find(tx, room_marks.its.id == id_), kind)), None)


async def find(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Mark]:
    return _loaded(await room_marks.find(tx.connection, tx.guild_id, *conditions))


async def save(tx: Transaction, *pairs: tuple[Mark | None, Mark | None]) -> None:
    """Store changes, each a mark as it is stored and as it is to be. None is no mark."""
    real = [(old, new) for old, new in pairs if old != new]
    await room_marks.remove(tx.connection, tx.guild_id, [_row(old) for old, new in real if old and not new])
    for old, new in real:
        if new:
            await (room_marks.change if old else room_marks.add)(tx.connection, tx.guild_id, _row(new))
    named = ((f"{it.kind}:{it.key}", old, new) for old, new in real if (it := old or new))
    await tx.journal(*(Change(MARK, name, _json(old), _json(new)) for name, old, new in named))


async def remove(tx: Transaction, *marks: Mark | None) -> None:
    await save(tx, *((mark, None) for mark in marks))


def _json(mark: Mark | None) -> str | None:
    return codec.dump(mark) if mark else None


def _row(mark: Mark) -> MarkRow:
    owner = mark.character_id if isinstance(mark, OwnMark) else None
    return MarkRow(mark.kind, mark.key, mark.room, owner, codec.dump(mark))


@puts_back(MARK)
async def _put_back(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    for change in made:
        word, _, key = change.key.partition(":")
        before, after = (codec.load(_KINDS[word], it) if it else None for it in (change.before, change.after))
        if (now := await one(tx, _KINDS[word], key)) != after:
            raise undoing.refusal("That room has changed since")
        if isinstance(now, Unlocked) and not before and (names := await _let_in(tx, undoing, now.room)):
            raise undoing.refusal(f"{few(names)} went through that door afterwards")
        owners = [before.character_id] if isinstance(before, OwnMark) else []
        if not owners or await characters.find(tx.connection, tx.guild_id, ids=owners):
            await save(tx, (now, before))
        if isinstance(now, Fight) and not before:
            await _close_lobby(tx, now.match_id)


async def _let_in(tx: Transaction, undoing: Undoing, room: str) -> list[str]:
    each = tables.changes.c
    later = (
        each.reversal_id > undoing.reversal_id,
        each.kind == MARK,
        each.key.startswith(f"{Position.kind}:"),
    )
    moves = await changes.find(tx.connection, tx.guild_id, *later, each.after.is_not(None))
    ids = {it.character_id for move in moves if (it := codec.load(Position, move.after or "")).room == room}
    return [row.name for row in await characters.find(tx.connection, tx.guild_id, ids=ids)] if ids else []


async def _close_lobby(tx: Transaction, match_id: int) -> None:
    """The undo of a fight's beginning leaves an empty lobby, which would keep the channel."""
    if (loaded := await tx.load_match(match_id)) and loaded.match.status is Status.LOBBY:
        async with tx.by(official(loaded.row)).match(loaded) as action:
            lobby.call_off(action, "The encounter has not begun after all.")
            action.match.undoable = None
