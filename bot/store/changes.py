"""The journal's tables: commands that can be undone, and each thing that they changed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, bindparam, delete, exists, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import prepared
from bot.store.database import loaded, upsert
from bot.store.tables import changes, facts, reversals
from rules import codec

KEPT_DAYS = 30
#: Old changes that are dropped in passing, each time that something is kept.
_SWEPT = 200
_BEGIN = insert(reversals).returning(reversals.c.id)
_ANY_OLD = select(reversals.c.id).where(reversals.c.at < bindparam("since")).limit(1)


@dataclass(slots=True)
class Reversal:
    """One command that can be undone."""

    #: What an undo takes back, such as "the deletion of Ana".
    what: str
    #: Whether the channel was told of that.
    public: bool = False
    #: Whether it takes a moderator to undo.
    ruling: bool = False
    #: Whether it is an edit of a sheet, which a server may want approved.
    edit: bool = False
    #: The channel's match and that match's last step, which tell which of the two came later.
    follows: tuple[int, int] | None = None
    #: For its button. 0 until it has changed something.
    id: int = 0
    channel_id: int = 0
    user_id: int | None = None
    at: float = 0.0


@dataclass(slots=True)
class Change:
    """One thing as it was, and as a command left it. None is a thing that does not exist."""

    kind: str
    key: str
    before: str | None
    after: str | None
    id: int = 0
    reversal_id: int = 0


async def begin(connection: AsyncConnection, guild_id: int, reversal: Reversal) -> None:
    """Store a reversal, and give it its id."""
    await expire(connection, reversal.at, _SWEPT)
    values = {name: getattr(reversal, name) for name in ("channel_id", "user_id", "at")}
    values |= {"guild_id": guild_id, "change": codec.dump(reversal)}
    ((reversal.id,),) = await prepared.run(connection, _BEGIN, values)


async def add(connection: AsyncConnection, reversal_id: int, new: Sequence[Change]) -> None:
    """Store changes. A thing that is changed again keeps its first `before`."""
    rows: dict[tuple[str, str], dict[str, object]] = {}
    for it in new:
        first: dict[str, object] = {
            "reversal_id": reversal_id,
            "kind": it.kind,
            "key": it.key,
            "before": it.before,
        }
        rows.setdefault((it.kind, it.key), first)["after"] = it.after
    await upsert(
        connection, changes, *rows.values(), key=("reversal_id", "kind", "key"), replacing=("after",)
    )


async def hand_over(connection: AsyncConnection, old_id: int, new_id: int) -> None:
    """Make all of one reversal part of another."""
    for table in (changes, facts):
        await connection.execute(
            update(table).where(table.c.reversal_id == old_id).values(reversal_id=new_id)
        )
    await remove(connection, old_id)


async def remove(connection: AsyncConnection, reversal_id: int) -> None:
    await connection.execute(delete(reversals).where(reversals.c.id == reversal_id))


async def forget_changes(connection: AsyncConnection, ids: Collection[int]) -> None:
    await connection.execute(delete(changes).where(changes.c.id.in_(ids)))


async def expire(connection: AsyncConnection, now: float, most: int | None = None) -> None:
    """Drop what is too old to undo, on every server."""
    since = now - KEPT_DAYS * 86_400
    if not await prepared.run(connection, _ANY_OLD, {"since": since}):
        return
    old = reversals.c.at < since
    theirs = select(changes.c.id).join_from(changes, reversals).where(old).limit(most).correlate(None)
    await connection.execute(delete(changes).where(changes.c.id.in_(theirs)))
    await connection.execute(
        delete(reversals).where(old, ~exists().where(changes.c.reversal_id == reversals.c.id))
    )


async def latest(
    connection: AsyncConnection, guild_id: int, now: float, *conditions: ColumnElement[bool]
) -> Reversal | None:
    """Return the newest that fits and is not too old."""
    query = select(reversals).where(
        reversals.c.guild_id == guild_id, reversals.c.at >= now - KEPT_DAYS * 86_400
    )
    row = (
        await connection.execute(query.where(*conditions).order_by(reversals.c.id.desc()).limit(1))
    ).first()
    if row is None:
        return None
    stored = codec.load(Reversal, row.change)
    return replace(stored, id=row.id, channel_id=row.channel_id, user_id=row.user_id, at=row.at)


async def by_id(connection: AsyncConnection, guild_id: int, now: float, reversal_id: int) -> Reversal | None:
    return await latest(connection, guild_id, now, reversals.c.id == reversal_id)


async def find(connection: AsyncConnection, guild_id: int, *conditions: ColumnElement[bool]) -> list[Change]:
    """Return changes on a server, oldest first."""
    query = select(*(changes.c[name] for name in Change.__slots__)).join_from(changes, reversals)
    query = query.where(reversals.c.guild_id == guild_id, *conditions).order_by(changes.c.id)
    return await loaded(connection, query, lambda row: Change(*row))
