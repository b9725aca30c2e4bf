"""Which of the bot's messages show posts or open a match, so that they can be edited and linked to."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import loaded, upsert
from bot.store.tables import post_messages

_COLUMNS = post_messages.c


@dataclass(slots=True)
class PostMessage:
    message_id: int
    guild_id: int
    channel_id: int
    #: Where its words are stored, such as `match:7`, `check:3` or `passage:12`.
    source: str
    #: Of a match, the steps that it and the other pages of its news tell.
    first_step: int = 0
    last_step: int = 0


async def add(connection: AsyncConnection, rows: Sequence[PostMessage]) -> None:
    await upsert(connection, post_messages, *{it.message_id: asdict(it) for it in rows}.values())


async def find(
    connection: AsyncConnection, guild_id: int, *conditions: ColumnElement[bool]
) -> list[PostMessage]:
    """Return them in the order in which they were posted."""
    query = select(post_messages).where(_COLUMNS.guild_id == guild_id, *conditions)
    return await loaded(connection, query.order_by(_COLUMNS.message_id), lambda row: PostMessage(*row))


async def firsts(
    connection: AsyncConnection, guild_id: int, sources: Sequence[str]
) -> dict[str, PostMessage]:
    """Return the first message of each source that has any."""
    theirs = _COLUMNS.guild_id == guild_id, _COLUMNS.source.in_(sources)
    ids = select(func.min(_COLUMNS.message_id)).where(*theirs).group_by(_COLUMNS.source).correlate(None)
    return {it.source: it for it in await find(connection, guild_id, _COLUMNS.message_id.in_(ids))}
