"""One room as it stands: its entries, its marks and its channel."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from bot.referee import audience
from bot.referee.channels import Channel
from bot.referee.transaction import Transaction
from bot.services.whereabouts import marks
from bot.services.whereabouts.marks import M, Mark, Opened, OwnMark, Pile, Position, Spent, Unlocked, among
from bot.store import servers
from rules.freakfest.catalog import Catalog, Find, Room, Trap
from rules.freakfest.character import Character, Gear, Place
from rules.freakfest.loot import is_secret
from rules.game import World
from rules.names import fold
from rules.refusal import Refusal

E = TypeVar("E", Find, Trap)
#: Kinds of thing in one room.
MOST_PILES = 100


@dataclass(slots=True)
class Site:
    room: Room
    finds: list[Find]
    traps: list[Trap]
    marks: list[Mark]
    #: None where it names no channel, or one that the bot cannot find.
    channel: Channel | None

    @property
    def key(self) -> str:
        return fold(self.room.name)

    @property
    def name(self) -> str:
        return self.room.name

    @property
    def is_open(self) -> bool:
        return self.mark(Opened) is not None

    @property
    def is_locked(self) -> bool:
        return self.room.has_lock and self.mark(Unlocked) is None

    def mark(self, kind: type[M], key: object = None) -> M | None:
        return next((it for it in among(self.marks, kind) if key is None or it.key == str(key)), None)

    def spent(self, entry: Find | Trap) -> list[Spent]:
        return [it for it in among(self.marks, Spent) if it.entry == entry_key(entry)]

    def left(self, entries: Iterable[E]) -> list[E]:
        counts = Counter(it.entry for it in among(self.marks, Spent))
        return [entry for entry in entries if counts[entry_key(entry)] < entry.count]

    def spending(self, entry: Find | Trap, character_id: int) -> Spent:
        number = 1 + max((it.number for it in self.spent(entry)), default=0)
        return Spent(self.key, entry_key(entry), character_id, number)

    def there(self, tx: Transaction) -> Transaction:
        """Return the transaction as if made in the room's channel, if it has one."""
        return in_channel(tx, self.channel) if self.channel else tx

    async def save(self, tx: Transaction, *pairs: tuple[Mark | None, Mark | None]) -> None:
        await marks.save(tx, *pairs)
        gone = [old for old, _ in pairs]
        self.marks = [it for it in self.marks if it not in gone]
        self.marks += [new for _, new in pairs if new and new.room == self.key]

    async def put_down(self, tx: Transaction, things: Iterable[Gear], catalog: Catalog) -> None:
        for gear in things:
            old = self.mark(Pile, Pile(self.key, gear.name, ()).key)
            piled = (*(old.gear if old else ()), replace(gear, place=Place.HELD))
            secret = is_secret(gear.name, catalog) or bool(old and old.secret)
            await self.save(tx, (old, Pile(self.key, gear.name, piled, secret)))


def entry_key(entry: Find | Trap) -> str:
    return f"{entry.word} {fold(entry.name)}"


def in_channel(tx: Transaction, channel: Channel) -> Transaction:
    caller = tx.caller
    is_here = channel.id == caller.channel_id and caller.audience
    return tx if is_here else tx.by(replace(caller, channel_id=channel.id, audience=channel.audience))


async def load(tx: Transaction, key: str) -> Site | None:
    """Return a room, open or not, by its folded name."""
    catalog = Catalog.own(World(await servers.entries_in(tx.connection, tx.guild_id, key)))
    if (room := catalog.rooms.get(key)) is None:
        return None
    site = Site(
        room, [*catalog.finds.values()], [*catalog.traps.values()], await marks.in_room(tx, key), None
    )
    site.channel = channel_of(tx, room, site.mark(Opened))
    return site


async def of_character(tx: Transaction, character_id: int) -> Site | None:
    """Return the open room that a character is in."""
    position = await marks.one(tx, Position, character_id)
    site = await load(tx, position.room) if position else None
    return site if site and site.is_open else None


async def rooms(tx: Transaction) -> dict[str, Room]:
    """Return every room of the catalog, open or not, by folded name."""
    return Catalog.own(World(await servers.entries_of(tx.connection, tx.guild_id, Room.word))).rooms


async def clear_away(tx: Transaction, deleted: Iterable[tuple[str, str]]) -> None:
    """Given the kinds and folded names of deleted entries, leave nothing for a later room to inherit."""
    for key in (key for kind, key in deleted if kind == Room.word):
        await marks.remove(tx, *(it for it in await marks.in_room(tx, key) if not isinstance(it, OwnMark)))


def channel_of(tx: Transaction, room: Room, opened: Opened | None) -> Channel | None:
    """Return the channel that a room was opened in or, if it was in none, the only one of its name."""
    if not room.channel:
        return None
    if opened and opened.channel == room.channel:
        if found := tx.channels.by_id(tx.guild_id, opened.channel_id):
            return found
        if parent := tx.channels.by_id(tx.guild_id, opened.parent_id):
            readers = replace(audience.read(parent.audience), partial=opened.is_private)
            return Channel(opened.channel_id, str(readers), parent.id)
        # A new channel of that name may have other readers, so it takes a moderator to open the room there.
        return None
    named = tx.channels.named(tx.guild_id, room.channel)
    return named[0] if len(named) == 1 else None


def channel_fault(tx: Transaction, room: Room, opened: Opened | None) -> str:
    """Return why a room's channel cannot be used, or ""."""
    if not room.channel or channel_of(tx, room, opened):
        return ""
    namesakes = tx.channels.named(tx.guild_id, room.channel)
    if len(namesakes) == 1:
        return f"{room.name} was played in another #{room.channel}. /room open moves it to the new one."
    why = "several channels have that name" if namesakes else "the bot can see no such channel"
    return f"{room.name} is to be played in #{room.channel}, and {why}."


def take_dropped(before: Character, after: Character) -> list[Gear]:
    """Take off a sheet what has been dropped since `before`, and return it."""
    earlier, dropped = [it for it in before.inventory if it.place == Place.DROPPED], []
    for gear in (it for it in list(after.inventory) if it.place == Place.DROPPED):
        if gear in earlier:
            earlier.remove(gear)
        else:
            after.inventory.remove(gear)
            dropped.append(gear)
    return dropped


async def leave_keys(tx: Transaction, character_id: int, sheet: Character) -> None:
    """Put the keys of a character who is being deleted on the floor of their room, if they are in one."""
    if sheet.inventory and (site := await of_character(tx, character_id)):
        unlocked = {it.room for it in await marks.every(tx, Unlocked)}
        keys = {fold(room.needs) for key, room in (await rooms(tx)).items() if key not in unlocked}
        left = [gear for gear in sheet.inventory if gear.at_hand and fold(gear.name) in keys]
        await site.put_down(tx, left, Catalog.of(await tx.world(sheet.entry_names)))


async def leave_dropped(
    tx: Transaction, character_id: int, before: Character, after: Character, catalog: Catalog
) -> None:
    """Move what a character has just dropped from their sheet to their room, if they are in one."""
    has_dropped = any(gear.place == Place.DROPPED for gear in after.inventory)
    if (
        has_dropped
        and (site := await of_character(tx, character_id))
        and (dropped := take_dropped(before, after))
    ):
        if len(among(site.marks, Pile)) >= MOST_PILES:
            raise Refusal(
                f"{MOST_PILES} kinds of thing lie in {site.name} already. Hand it to someone instead."
            )
        await site.put_down(tx, dropped, catalog)
