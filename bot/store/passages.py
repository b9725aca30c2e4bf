"""What has been told outside any match or check: narration, a deed with its post, a room's words."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import prepared
from bot.store.database import loaded
from bot.store.tables import passages


@dataclass(slots=True)
class Passage:
    guild_id: int
    channel_id: int
    audience: str
    #: Whose words it holds.
    user_id: int | None
    at: float
    #: The id of its interaction, or of the message that it was taken from. It orders what shares a time.
    sequence: int
    #: The JSON of its entries.
    entries: str
    #: The title of the scene that it belongs to, if it names one.
    scene: str = ""
    #: The name that the story gives its post, if the channel showed another.
    teller: str = ""
    #: Of someone who has no sheet to take one from.
    portrait: str = ""
    #: False for what was undone, and for what is kept only so that it can be struck.
    in_story: bool = True
    id: int = 0


_FIELDS = [passages.c[name] for name in Passage.__slots__]
_ADD = insert(passages).returning(passages.c.id)


async def add(connection: AsyncConnection, passage: Passage) -> None:
    values = {name: getattr(passage, name) for name in Passage.__slots__ if name != "id"}
    ((passage.id,),) = await prepared.run(connection, _ADD, values)


async def find(connection: AsyncConnection, guild_id: int, *conditions: ColumnElement[bool]) -> list[Passage]:
    """Return a server's passages, oldest first."""
    query = select(*_FIELDS).where(passages.c.guild_id == guild_id, *conditions).order_by(passages.c.id)
    return await loaded(connection, query, lambda row: Passage(*row))


async def change(connection: AsyncConnection, passage_id: int, **values: object) -> None:
    await connection.execute(update(passages).where(passages.c.id == passage_id).values(values))
