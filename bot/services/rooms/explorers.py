"""A player's character in its room, and what keeps it from acting there."""

from dataclasses import dataclass, replace
from zlib import crc32

from bot.referee import sheet_record
from bot.referee.availability import require_approved
from bot.referee.loaded_match import LoadedMatch
from bot.referee.transaction import Transaction
from bot.services.characters.sheets import character_of
from bot.services.rooms import foes
from bot.services.rooms.ways import Reader
from bot.services.whereabouts import marks, sites
from bot.services.whereabouts.marks import Fight, Peril, Position, among
from bot.services.whereabouts.sites import Site
from bot.store import characters
from bot.store.characters import CharacterRow
from bot.store.facts import Fact
from rules import codec
from rules.freakfest.character import Character
from rules.names import listing
from rules.refusal import Refusal

_FIGHTS_THERE = "cannot fight or flee. Press Ask a moderator in /play, to be let in or taken out"


@dataclass(slots=True)
class Explorer:
    row: CharacterRow
    sheet: Character
    position: Position | None
    #: The open room that they are in.
    site: Site | None
    reader: Reader

    @classmethod
    async def of(cls, tx: Transaction, row: CharacterRow) -> "Explorer":
        position = await marks.one(tx, Position, row.id)
        site = await sites.load(tx, position.room) if position else None
        site = site if site and site.is_open else None
        return cls(row, character_of(row), position, site, Reader.of(tx, row, position))

    @property
    def name(self) -> str:
        return self.row.name

    @property
    def room(self) -> str:
        return self.site.key if self.site else ""

    @property
    def seal(self) -> int:
        """A number that changes with their room, so that a button acts only where it was shown."""
        return crc32(self.room.encode())

    @property
    def whole_seal(self) -> int:
        """The same, and it changes with the sheet too."""
        return crc32(self.row.sheet.encode(), self.seal)

    @property
    def shut_out(self) -> str:
        """Why they can only leave their room, if that is for want of its channel."""
        if self.site is None or not self.site.room.channel:
            return ""
        if self.site.channel and self.reader.reads(self.site.channel.audience):
            return ""
        why = "you cannot read" if self.site.channel else "the bot cannot find"
        way_out = _FIGHTS_THERE if self.row.held_by else "can only leave it"
        return f"{self.site.name} is played in a channel that {why}, so {self.name} {way_out}."

    def inside(self) -> Site:
        if self.site is None:
            raise Refusal(f"{self.name} is in no room. /room look shows the ways in.")
        return self.site

    async def require_able(self, tx: Transaction) -> None:
        require_approved(tx, self.row)
        if self.row.held_by is not None:
            fight = self.site and self.site.mark(Fight)
            if fight and fight.match_id == self.row.held_by:
                raise Refusal(
                    self.shut_out
                    or f"{self.name} is in a fight, and nobody walks out of one. /freakfest flee runs."
                )
            raise Refusal(f"{self.name} is in an encounter or its lobby, so that must wait.")
        self.sheet.require_awake()
        if peril := await marks.one(tx, Peril, self.row.id):
            raise Refusal(f"{self.name} waits for a moderator to say what {peril.trap} does.")

    async def foes_in_the_way(self, tx: Transaction) -> list[str]:
        """Return the names of the NPCs who leave them nothing to do but fight or go back."""
        if self.site is None:
            return []
        if fight := await fight_in(tx, self.site):
            return [seat.name for seat in fight.match.seats if seat.npc]
        left = foes.survivors(self.site)
        has_truce = left and self.row.id in left.truce
        return [] if has_truce else [it.name for it in await foes.standing(tx, self.site)]

    async def require_free_hands(self, tx: Transaction) -> None:
        await self.require_able(tx)
        if self.shut_out:
            raise Refusal(self.shut_out)
        if names := await self.foes_in_the_way(tx):
            raise in_the_way(self, names)

    async def write(self, tx: Transaction, *facts: Fact) -> None:
        """Store the sheet as it is now, with the facts that say how. The first has the change."""
        before, self.row = self.row, replace(self.row, sheet=codec.dump(self.sheet))
        await sheet_record.write(
            tx, (before, self.row, facts[0]), *((self.row, self.row, it) for it in facts[1:])
        )


def in_the_way(who: Explorer, names: list[str]) -> Refusal:
    foe_names = listing(list(dict.fromkeys(names))[:4])
    return Refusal(
        f"{who.name} faces {foe_names}, and can only fight or go back. /room look has the buttons."
    )


async def fight_in(tx: Transaction, site: Site) -> LoadedMatch | None:
    """Return the room's unfinished encounter."""
    loaded = await tx.load_match(mark.match_id) if (mark := site.mark(Fight)) else None
    return loaded if loaded and not loaded.match.position.over else None


async def rows_in(tx: Transaction, site: Site) -> list[CharacterRow]:
    """Return the characters in a room, by name."""
    ids = [it.character_id for it in among(site.marks, Position)]
    return await characters.find(tx.connection, tx.guild_id, ids=ids) if ids else []


async def by_id(tx: Transaction, character_id: int) -> Explorer | None:
    rows = await characters.find(tx.connection, tx.guild_id, ids=[character_id])
    return await Explorer.of(tx, rows[0]) if rows else None
