"""The rows of the moderators' inbox. All else in it is read from where it is stored anyway."""

from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import loaded, upsert
from bot.store.tables import claims, memos, steps

#: Seconds for which an answer or a claim is kept.
_KEPT = 30 * 86_400


class Need(StrEnum):
    #: A player is owed an answer, where they asked or else privately.
    ANSWER = "answer"
    PRIVATE_ANSWER = "private answer"
    #: Moderators have only to know.
    NEWS = "news"
    #: Why a match has stopped. It is shown with the match, and goes when that plays on.
    REASON = "reason"
    #: A player objects to a move. The game's own feature lists it.
    CLAIM = "claim"
    #: From one moderator to the others.
    NOTE = "note"


@dataclass(slots=True)
class Memo:
    kind: Need
    text: str
    #: The player's own words, if any came with it.
    post: str = ""
    #: Who is owed the answer, or wrote the note.
    user_id: int | None = None
    #: The step that gave rise to it, and the seat that it is about.
    match_id: int | None = None
    step: int | None = None
    seat: str = ""
    #: Once it has one it is out of the inbox, and kept only for its player to read again.
    answer: str = ""
    id: int = 0
    guild_id: int = 0
    channel_id: int = 0
    audience: str = ""
    at: float = 0.0


_FIELDS = [memos.c[name] for name in Memo.__slots__]
OPEN = memos.c.answer == ""


async def add(connection: AsyncConnection, memo: Memo) -> None:
    values = {name: getattr(memo, name) for name in Memo.__slots__ if name != "id"}
    memo.id = (await connection.execute(insert(memos).returning(memos.c.id), values)).scalar_one()


async def find(connection: AsyncConnection, guild_id: int, *conditions: ColumnElement[bool]) -> list[Memo]:
    """Return a server's memos, oldest first."""
    query = select(*_FIELDS).where(memos.c.guild_id == guild_id, *conditions).order_by(memos.c.id)
    return await loaded(connection, query, lambda row: Memo(Need(row[0]), *row[1:]))


async def remove(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> None:
    await connection.execute(delete(memos).where(*conditions))


async def answer(connection: AsyncConnection, memo: Memo, words: str, now: float) -> None:
    await remove(connection, memos.c.guild_id == memo.guild_id, ~OPEN, memos.c.at < now - _KEPT)
    await connection.execute(update(memos).where(memos.c.id == memo.id).values(answer=words, at=now))


def _by_gift(step: int) -> str:
    return f"With a gift, in step {step} of the fight."


async def answer_by_gift(
    connection: AsyncConnection, guild_id: int, match_id: int, seat: str, step: int, now: float
) -> None:
    """Settle the oldest of what a seat is owed an answer to, by the gift that was made in a step."""
    owed = memos.c.match_id == match_id, memos.c.seat == seat, memos.c.kind == Need.ANSWER
    for memo in (await find(connection, guild_id, OPEN, *owed))[:1]:
        await answer(connection, memo, _by_gift(step), now)


async def take_back_gifts(connection: AsyncConnection, match_id: int, undone: range) -> None:
    """Open again what the gifts in some steps had settled, as old as it was."""
    made = select(steps.c.at).where(steps.c.match_id == match_id, steps.c.number == memos.c.step)
    settled = memos.c.match_id == match_id, memos.c.answer.in_([_by_gift(step) for step in undone])
    at = func.coalesce(made.scalar_subquery(), memos.c.at)
    await connection.execute(update(memos).where(*settled).values(answer="", at=at))


async def reopen(connection: AsyncConnection, memo_id: int, at: float) -> None:
    await connection.execute(update(memos).where(memos.c.id == memo_id).values(answer="", at=at))


async def claimed(connection: AsyncConnection, guild_id: int) -> dict[str, int]:
    """Return the moderator who has taken on each item, by its key."""
    rows = await connection.execute(
        select(claims.c.key, claims.c.user_id).where(claims.c.guild_id == guild_id)
    )
    return {key: user_id for key, user_id in rows}  # noqa: C416


async def claim(
    connection: AsyncConnection, guild_id: int, key: str, user_id: int | None, now: float
) -> None:
    """Give an item to a moderator or, with none, to nobody."""
    stale = (claims.c.key == key) | (claims.c.at < now - _KEPT)
    await connection.execute(delete(claims).where(claims.c.guild_id == guild_id, stale))
    if user_id:
        await upsert(connection, claims, {"guild_id": guild_id, "key": key, "user_id": user_id, "at": now})
