"""Servers that have removed the bot and still have data stored.

The mark is one more key in a server's stored settings. Loading them passes it over, and saving them drops it,
which only a server that has the bot can do.
"""

import json
from collections.abc import Callable

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee.referee import Referee
from bot.services.admin import checkup_queries
from bot.store import servers
from bot.store.shards import Shards

_MARK = "removed_bot_at"


async def departed(connection: AsyncConnection, guild_id: int | None = None) -> dict[int, float]:
    """Each such server, or just the one named, with when the bot noticed."""
    found = await checkup_queries.settings_holding(connection, _MARK, guild_id)
    return {id_: at for id_, stored in found.items() if (at := json.loads(stored).get(_MARK))}


async def review(
    referee: Referee, shards: Shards, has_bot: Callable[[int], bool], guild_id: int | None = None
) -> None:
    """Set or lift the mark of every server of these shards, or just of the one named."""
    async with referee.database.read() as connection:
        stored = await checkup_queries.stored_servers(connection, shards, guild_id)
        marked = await departed(connection, guild_id)
    for id_ in stored:
        if has_bot(id_) == (id_ in marked):
            async with referee.database.write(id_) as connection:
                settings = json.loads(await servers.settings(connection, id_) or "{}")
                settings.pop(_MARK, None)
                if not has_bot(id_):
                    settings[_MARK] = referee.now()
                await servers.save_settings(connection, id_, json.dumps(settings))
