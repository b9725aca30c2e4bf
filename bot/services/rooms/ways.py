"""The ways out of a room, as one character finds them."""

from dataclasses import dataclass

from bot.referee import audience
from bot.referee.transaction import Transaction
from bot.services.whereabouts import marks, sites
from bot.services.whereabouts.marks import Opened, Position, Unlocked
from bot.store.characters import CharacterRow
from rules.freakfest.catalog import Room
from rules.freakfest.character import Character
from rules.freakfest.rooms.exploring import has_key
from rules.freakfest.rooms.layout import Layout


@dataclass(frozen=True, slots=True)
class Reader:
    """A character's player, for judging which channels they can read."""

    user_id: int
    #: None if they are not known.
    role_ids: tuple[int, ...] | None = None
    moderates: bool = False

    @classmethod
    def of(cls, tx: Transaction, row: CharacterRow, position: Position | None) -> "Reader":
        if tx.caller.user_id == row.owner_id:
            return cls(row.owner_id, tuple(sorted(tx.caller.role_ids)), tx.is_moderator)
        return cls(row.owner_id, position.role_ids, position.moderates) if position else cls(row.owner_id)

    def reads(self, readers: str) -> bool:
        """A private thread goes by its channel, as a ping lets a player into it."""
        known = audience.read(readers)
        cases = ((), known.denied_roles) if self.role_ids is None else (self.role_ids,)
        return self.moderates or all(known.admits(self.user_id, roles) for roles in cases)


@dataclass(frozen=True, slots=True)
class Way:
    key: str
    room: Room
    is_locked: bool
    #: Why the character cannot go there, or "".
    bar: str

    @property
    def is_puzzle(self) -> bool:
        return self.is_locked and bool(self.room.answer)


class Map:
    """The server's open rooms. Players hear of no other."""

    def __init__(
        self, tx: Transaction, opened: dict[str, Opened], layout: Layout, unlocked: set[str]
    ) -> None:
        self._tx, self._opened, self._layout, self._unlocked = tx, opened, layout, unlocked
        self.rooms = layout.rooms

    @classmethod
    async def of(cls, tx: Transaction) -> "Map":
        opened = {it.room: it for it in await marks.every(tx, Opened)}
        if not opened:
            return cls(tx, opened, Layout({}), set())
        rooms = {key: room for key, room in (await sites.rooms(tx)).items() if key in opened}
        return cls(tx, opened, Layout(rooms), {it.room for it in await marks.every(tx, Unlocked)})

    def ways(self, key: str, sheet: Character, reader: Reader) -> list[Way]:
        """Return the ways from a room. From one that is not open, or from none, they are the starts."""
        keys = self._layout.ways(
            key if key in self.rooms else "", lambda it: not self._way(it, sheet, reader).bar
        )
        return [self._way(it, sheet, reader) for it in keys]

    def _way(self, key: str, sheet: Character, reader: Reader) -> Way:
        room, bar = self.rooms[key], ""
        is_locked = room.has_lock and key not in self._unlocked
        channel = sites.channel_of(self._tx, room, self._opened[key])
        if is_locked and not has_key(sheet, room):
            opens = "/room solve takes its answer" if room.answer else "Someone has to bring its key"
            bar = f"{room.name} is locked. {opens}."
        elif room.channel and channel is None:
            bar = f"{room.name} is played in a channel that the bot cannot find. A moderator can mend that."
        elif channel and not reader.reads(channel.audience):
            bar = f"{room.name} is played in a channel that you cannot read. A moderator can let you in."
        return Way(key, room, is_locked, bar)
