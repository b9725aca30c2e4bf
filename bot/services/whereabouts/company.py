"""Who is in which room, for the commands that are not about rooms."""

from collections.abc import Collection

from bot.referee.transaction import Transaction
from bot.services.whereabouts import marks, sites
from bot.services.whereabouts.marks import Opened, Position
from bot.store import characters
from bot.store.characters import CharacterRow
from rules.names import fold, split_names
from rules.refusal import Refusal

HERE = "here"
#: These too stand for several characters in a list of names.
ALL, ANYONE = "all", "anyone"


async def rooms_by_character(tx: Transaction) -> dict[int, str]:
    """Return the folded name of the open room that each character is in."""
    opened = {it.room for it in await marks.every(tx, Opened)}
    positions = await marks.every(tx, Position) if opened else []
    return {it.character_id: it.room for it in positions if it.room in opened}


def are_apart(rooms: dict[int, str], one: CharacterRow, other: CharacterRow) -> bool:
    return one.id in rooms and other.id in rooms and rooms[one.id] != rooms[other.id]


async def require_together(tx: Transaction, one: CharacterRow, other: CharacterRow) -> None:
    if one.id != other.id and are_apart(await rooms_by_character(tx), one, other):
        raise Refusal(f"{other.name} is not in the same room as {one.name}.")


async def in_this_channel(tx: Transaction) -> set[str]:
    """Return the open rooms that the caller's channel is for."""
    opened = await marks.every(tx, Opened)
    rooms = await sites.rooms(tx) if opened else {}
    channels = {it.room: sites.channel_of(tx, rooms[it.room], it) for it in opened if it.room in rooms}
    return {key for key, channel in channels.items() if channel and channel.id == tx.caller.channel_id}


async def words_for_company(tx: Transaction) -> list[str]:
    """Return `here` where it means something, for a list's suggestions."""
    return [HERE] if await in_this_channel(tx) else []


async def here(tx: Transaction, typed: str, names: Collection[str]) -> list[CharacterRow] | None:
    """Return whom `here` means in a list, or None if the list has no such word.

    On a server with no open room it is no word of its own, nor where someone has it for a name.
    """
    if (
        HERE not in fold(typed)
        or HERE not in map(fold, split_names(typed, names))
        or HERE in map(fold, names)
    ):
        return None
    if not await marks.every(tx, Opened):
        return None
    if not (keys := await in_this_channel(tx)):
        raise Refusal("This channel is for no room, so “here” means nobody. Name the characters.")
    ids = [id_ for id_, key in (await rooms_by_character(tx)).items() if key in keys]
    if not ids:
        raise Refusal("Nobody is in this channel’s room.")
    return await characters.find(tx.connection, tx.guild_id, ids=ids)
