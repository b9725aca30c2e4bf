"""What has happened to characters, as data. A sheet is the sum of its facts that are not undone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import prepared
from bot.store.database import loaded
from bot.store.tables import facts
from rules import codec


class Kind(StrEnum):
    CREATED = "created"
    EDITED = "edited"
    #: Something that a player had their character do, or that another's did to it.
    DEED = "deed"
    GIFT = "gift"
    WOUND = "wound"
    #: Any other act of a moderator's.
    RULING = "ruling"
    REST = "rest"
    #: What a match left on the sheet.
    FIGHT = "fight"
    UNDO = "undo"
    #: Something that a character did in a room.
    ROOM = "room"


#: For each field of a stored sheet that changed, its value before and after. Of a list, the items that went
#: and those that came.
Changes = dict[str, tuple[Any, Any]]


@dataclass(slots=True)
class Seeming:
    """What a public act seems to do, to a reader who has missed a wound, a cure or a fight."""

    changes: Changes = field(default_factory=dict)
    #: Of a rest: the story day that ended, and how many passed.
    days: tuple[int, int] | None = None
    #: The channel and audience of the encounter that had the character.
    fight: tuple[int, str | None] | None = None


@dataclass(slots=True)
class Effect:
    #: Inside a fight there are none until it ends.
    changes: Changes = field(default_factory=dict)
    #: What a gift brought, with nothing named that was secret at the time.
    gear: dict[str, int] = field(default_factory=dict)
    coins: int = 0
    #: The state that a wound left them in, if it knocked them out or killed them.
    fell: str = ""
    #: Of an act in a room: that room, the kind of act, and the thing or the trap, with no secret named.
    room: str = ""
    deed: str = ""
    thing: str = ""
    seems: Seeming | None = None

    @property
    def gained(self) -> list[str]:
        """The names that the sheet has come to have: of gear, of a rank or of a class."""
        values = (it for _, now in self.changes.values() for it in (now if isinstance(now, list) else [now]))
        names = (it.get("name") if isinstance(it, dict) else it for it in values)
        return [name for name in names if isinstance(name, str)]


@dataclass(slots=True)
class Fact:
    kind: Kind
    #: The words for the character's own player, and those that only its audience may read. They are shown
    #: and redacted, and never parsed. With no `text` it is left out of the history.
    text: str
    why: str = ""
    effect: Effect = field(default_factory=Effect)
    #: Where it happened and who could read that. With None, they are those of its transaction's caller.
    audience: str | None = None
    channel_id: int = 0
    #: Its cause: a step of a match, a command in the journal, or both.
    match_id: int | None = None
    step: int | None = None
    reversal_id: int | None = None
    character_id: int = 0
    guild_id: int = 0
    #: None is the referee itself.
    user_id: int | None = None
    at: float = 0.0
    undone: bool = False


_FIELDS = [facts.c[name] for name in Fact.__slots__]
_ADD = insert(facts)
STANDING = ~facts.c.undone


async def add(connection: AsyncConnection, new: Sequence[Fact]) -> None:
    rows = [
        {name: getattr(it, name) for name in Fact.__slots__} | {"effect": codec.dump(it.effect, brief=True)}
        for it in new
    ]
    await prepared.run_many(connection, _ADD, rows)


async def find(connection: AsyncConnection, guild_id: int, *conditions: ColumnElement[bool]) -> list[Fact]:
    """Return a server's facts, oldest first."""
    query = select(*_FIELDS).where(facts.c.guild_id == guild_id, *conditions).order_by(facts.c.id)
    return await loaded(
        connection,
        query,
        lambda row: Fact(Kind(row[0]), row[1], row[2], codec.load(Effect, row[3]), *row[4:]),
    )


async def history(connection: AsyncConnection, guild_id: int, character_id: int) -> list[Fact]:
    """Return those of one character that have words, newest first."""
    return (await find(connection, guild_id, facts.c.character_id == character_id, facts.c.text != ""))[::-1]


async def places(connection: AsyncConnection, character_ids: Collection[int]) -> list[tuple[int, int, str]]:
    """Return each character, channel and audience that has a standing fact."""
    query = select(facts.c.character_id, facts.c.channel_id, facts.c.audience).distinct()
    return await loaded(connection, query.where(facts.c.character_id.in_(character_ids), STANDING), tuple)


async def latest_times(connection: AsyncConnection, character_ids: Collection[int]) -> dict[int, float]:
    """Return when something last happened to each character."""
    query = select(facts.c.character_id, func.max(facts.c.at)).group_by(facts.c.character_id)
    return dict(await loaded(connection, query.where(facts.c.character_id.in_(character_ids)), tuple))


async def last_to_change(
    connection: AsyncConnection, guild_id: int, character_ids: Collection[int], name: str
) -> dict[int, Fact]:
    """Return, by character, the latest standing fact that changed a field of its sheet."""
    changed = facts.c.character_id.in_(character_ids), STANDING, facts.c.effect.contains(f'"{name}":[')
    latest = select(func.max(facts.c.id)).where(*changed).group_by(facts.c.character_id).correlate(None)
    theirs = facts.c.character_id.in_(character_ids), facts.c.id.in_(latest)
    return {it.character_id: it for it in await find(connection, guild_id, *theirs)}


async def changed_for_several(connection: AsyncConnection, guild_id: int, name: str) -> set[int]:
    """Return the characters on whose sheet a field has changed before different audiences, rests apart."""
    changed = STANDING, facts.c.effect.contains(f'"{name}":['), facts.c.kind.not_in([Kind.CREATED, Kind.REST])
    query = select(facts.c.character_id).where(facts.c.guild_id == guild_id, *changed)
    several = func.min(facts.c.audience) != func.max(facts.c.audience)
    return set(await connection.scalars(query.group_by(facts.c.character_id).having(several)))


async def mark_undone(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> None:
    await connection.execute(update(facts).where(STANDING, *conditions).values(undone=True))


async def mark_undone_of(
    connection: AsyncConnection, reversal_id: int, character_ids: Collection[int]
) -> None:
    """Mark what one command did to some characters."""
    # The sum has SQLite go by these characters, and not through all that the command did.
    await mark_undone(
        connection, facts.c.reversal_id + 0 == reversal_id, facts.c.character_id.in_(character_ids)
    )
