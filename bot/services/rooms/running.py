"""A moderator's opening, closing and resetting of rooms, and putting characters and monsters in them."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

from bot.referee import audience, unique_npcs
from bot.referee.jobs import STEP_COST, Job, Part, in_parts
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.freakfest import subjects, uniques
from bot.services.freakfest.campaign import RESET, Change
from bot.services.rooms import explorers, fights, foes, moving
from bot.services.rooms.report import Report
from bot.services.rooms.things import few_of
from bot.services.rooms.ways import Reader
from bot.services.whereabouts import marks, sites
from bot.services.whereabouts.marks import Fight, Monster, Opened, Position, Waiting, among
from bot.services.whereabouts.sites import Site
from bot.sheet_kinds import FREAK_FEST
from bot.store import room_marks
from bot.store.changes import Reversal
from bot.store.characters import CharacterRow
from rules.entries import Entry, Tone
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog, Room
from rules.freakfest.catalog.rooms import ALL, NOWHERE
from rules.names import counted, few, find, fold, pick, split_names
from rules.refusal import Refusal

#: Characters in one `/room put`. Each may cost a request for its player's roles.
MOST_PUT = 100
_ROOM_COST = 3


async def rooms_named(tx: Transaction, typed: str) -> list[Room]:
    """Return the rooms of a list with commas, or all."""
    tx.require_moderator()
    rooms = {room.name: room for room in (await sites.rooms(tx)).values()}
    if not rooms:
        raise Refusal("This server has no rooms yet. /mod import takes a chapter, and /mod catalog one room.")
    parts = dict.fromkeys(split_names(typed, rooms) or [typed])
    names = [name for it in parts for name in (rooms if fold(it) == ALL else [pick(it, rooms, "room")])]
    return [rooms[name] for name in dict.fromkeys(names)]


@dataclass(kw_only=True)
class Arranging(Job):
    """Its items are folded names of rooms."""

    kind: ClassVar[str] = "rooms"
    #: As the log has it, and as an undo does.
    verb: ClassVar[str]
    noun: ClassVar[str]

    typed: str
    #: Names of all that it is about.
    names: list[str] = field(default_factory=list)
    report: Report = field(default_factory=Report)

    async def plan(self, tx: Transaction) -> list[Part]:
        rooms = await rooms_named(tx, self.typed)
        self.names, costs = [room.name for room in rooms], await self.costs(tx)
        self.reversal = Reversal(
            f"the {self.noun} of {counted(len(rooms), 'room')}", public=True, ruling=True
        )
        return in_parts(([key], _ROOM_COST + costs.get(key, 0)) for key in map(fold, self.names))

    async def costs(self, tx: Transaction) -> dict[str, int]:
        """Return what some rooms cost beyond an empty one's."""
        return {it.room: STEP_COST for it in await marks.every(tx, Position)}

    async def begin(self, tx: Transaction) -> None:
        tx.require_moderator()
        await tx.audit(f"{self.verb} {few_of(self.names)}")

    async def apply(self, tx: Transaction, items: Part) -> None:
        for key in items:
            if site := await sites.load(tx, key):
                await self.arrange(tx, site)

    async def arrange(self, tx: Transaction, site: Site) -> None:
        raise NotImplementedError

    async def _tell_those_in(self, tx: Transaction, site: Site, news: str) -> None:
        if site.is_open and (rows := await explorers.rows_in(tx, site)):
            entry = Entry(None, news.format(room=site.name, who=few([it.name for it in rows])), Tone.RULING)
            self.report.tell(
                among_them(tx, site), entry, calling=(it.owner_id for it in rows), in_story=False
            )


@dataclass(kw_only=True)
class Opening(Arranging):
    kind: ClassVar[str] = "opening rooms"
    verb: ClassVar[str] = "opens"
    noun: ClassVar[str] = "opening"

    async def arrange(self, tx: Transaction, site: Site) -> None:
        was = site.mark(Opened)
        channel = site.channel = site.channel or sites.channel_of(tx, site.room, None)
        if not channel and (fault := sites.channel_fault(tx, site.room, None)):
            raise Refusal(f"{fault} Nothing was opened.")
        opened = Opened(site.key)
        if channel:
            thread = channel.parent_id, audience.read(channel.audience).partial
            opened = Opened(site.key, site.room.channel, channel.id, *thread)
        await site.save(tx, (was, opened))
        if site.room.start and not was:
            self.report.tell(site.there(tx), Entry(site.name, "is open"), in_story=False).invites = True
        if not was:
            await fights.meet(among_them(tx, site), self.report, site)


@dataclass(kw_only=True)
class Closing(Arranging):
    kind: ClassVar[str] = "closing rooms"
    verb: ClassVar[str] = "closes"
    noun: ClassVar[str] = "closing"

    async def arrange(self, tx: Transaction, site: Site) -> None:
        await self._tell_those_in(tx, site, "{room} is closed, which leaves {who} in no room.")
        await site.save(tx, (site.mark(Opened), None), (site.mark(Waiting), None))


@dataclass(kw_only=True)
class Resetting(Arranging):
    kind: ClassVar[str] = "resetting rooms"
    verb: ClassVar[str] = "resets"
    noun: ClassVar[str] = "resetting"

    async def costs(self, tx: Transaction) -> dict[str, int]:
        return {key: it // 5 for key, it in (await room_marks.counts(tx.connection, tx.guild_id)).items()}

    async def arrange(self, tx: Transaction, site: Site) -> None:
        if await explorers.fight_in(tx, site):
            raise Refusal(f"{site.name} has a fight going. End that first, with /mod end in its channel.")
        await self._tell_those_in(tx, site, "{room} is made new, which leaves {who} in no room.")
        await marks.remove(tx, *(it for it in site.marks if not isinstance(it, Opened)))
        site.marks = []
        if site.room.encounter:
            catalog = Catalog.of(world := await tx.world())
            for key in {fold(foe.template) for foe in foes.listed(site, world, catalog)}:
                if (npc := catalog.npcs.get(key)) and npc.unique:
                    await uniques.change(tx, npc, Change(RESET), "")
                    await marks.remove(tx, await marks.one(tx, Monster, key))


@dataclass(kw_only=True)
class Putting(Job):
    """Its items are characters' ids."""

    kind: ClassVar[str] = "putting in a room"

    #: A folded name, or "" for no room.
    room: str
    act: str
    own: bool
    monsters: list[str]
    #: The players whose roles have been asked for.
    readers: list[Reader] = field(default_factory=list)
    arrived: list[int] = field(default_factory=list)
    report: Report = field(default_factory=Report)
    #: For the moderator alone.
    remarks: list[str] = field(default_factory=list)

    @classmethod
    async def of(
        cls, tx: Transaction, who: str, where: str
    ) -> tuple["Putting", list[CharacterRow], Site | None]:
        """Return the job, the characters that it moves and their new room."""
        rooms = [] if fold(where) == NOWHERE else await rooms_named(tx, where)
        if rooms[1:]:
            raise Refusal(f"Nobody can be in more than one room. Name one, or {NOWHERE}.")
        site = await sites.load(tx, fold(rooms[0].name)) if rooms else None
        known = {row.name for row in await roster.owned_by(tx, None, FREAK_FEST)}
        npcs = {name: npc for name, npc in (await uniques.on_server(tx)).items() if name not in known}
        parts = {it: find(it, [*known, *npcs]) or "" for it in split_names(who, [*known, *npcs])}
        monsters = list({name: None for it, name in parts.items() if name in npcs and fold(it) != ALL})
        rest = ", ".join(it for it, name in parts.items() if name not in monsters)
        named = await subjects.targets(tx, rest, alive=False) if rest or not monsters else None
        rows = named.rows if named else []
        if len(rows) > MOST_PUT:
            raise Refusal(f"Put {MOST_PUT} characters at a time at most. That is {len(rows):,}.")
        if site and rows and not site.is_open:
            raise Refusal(f"{site.name} is closed. /room open opens it.")
        if site and rows and (fault := sites.channel_fault(tx, site.room, site.mark(Opened))):
            raise Refusal(fault)
        names = few([*(row.name for row in rows), *monsters])
        job = cls(
            parts=in_parts(([row.id], _ROOM_COST) for row in rows),
            reversal=Reversal("that change of room", public=True, ruling=True),
            room=site.key if site else "",
            act=f"puts {names} in {site.name if site else 'no room'}",
            own=any(row.owner_id == tx.caller.user_id for row in rows),
            monsters=monsters,
            remarks=named.remarks if named else [],
        )
        return job, rows, site

    async def begin(self, tx: Transaction) -> None:
        tx.require_moderator()
        await tx.audit(self.act, own=self.own)
        await tx.reversal_id()
        for name in self.monsters:
            if await unique_npcs.match_with(tx, FreakFest.key, name):
                raise Refusal(f"{name} is in an encounter, so that must wait until it ends.")
            # In no room it still has a mark, or it would be back in the room whose encounter lists it.
            await marks.save(tx, (await marks.one(tx, Monster, fold(name)), Monster(self.room, name)))

    async def apply(self, tx: Transaction, items: Part) -> None:
        site, readers = await sites.load(tx, self.room), {it.user_id: it for it in self.readers}
        for who in [it for item in items if (it := await explorers.by_id(tx, int(item)))]:
            if who.site and (fight := who.site.mark(Fight)) and fight.match_id == who.row.held_by:
                raise Refusal(f"{who.name} is in a fight. /mod remove takes them out of it first.")
            if site is None:
                await moving.take_out(tx, self.report, who)
            elif who.room != site.key:
                who.reader = readers.get(who.row.owner_id, who.reader)
                if site.channel and not who.reader.reads(site.channel.audience):
                    raise Refusal(
                        f"{who.name}’s player cannot read {site.name}’s channel. Let them in first."
                    )
                await moving.place(tx, self.report, who, site, "is now in")
                self.arrived.append(who.row.id)

    async def finish(self, tx: Transaction) -> None:
        if (site := await sites.load(tx, self.room)) and site.is_open:
            if self.monsters and (left := foes.survivors(site)):
                await site.save(tx, (left, replace(left, truce=())))
            await fights.meet(tx if self.arrived else among_them(tx, site), self.report, site, self.arrived)


def among_them(tx: Transaction, site: Site) -> Transaction:
    """Return the transaction as if made in the room's channel or, with none, where someone came into it."""
    arrivals = (tx.channels.by_id(tx.guild_id, it.channel_id) for it in among(site.marks, Position))
    channel = site.channel or next(filter(None, arrivals), None)
    return sites.in_channel(tx, channel) if channel else tx
