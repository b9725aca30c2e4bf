"""Moderators' /room commands."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import discord

from bot.chat.audiences import member_of
from bot.chat.request import Request
from bot.cogs.admin.undo_button import passed_over, with_undo
from bot.cogs.base import Cog, command, reports, route
from bot.cogs.rooms.telling import tell
from bot.cogs.suggest import Suggestions, from_server
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.freakfest import uniques
from bot.services.rooms import foes, overview
from bot.services.rooms.overview import Overview
from bot.services.rooms.running import Arranging, Closing, Opening, Putting, Resetting
from bot.services.rooms.things import few_of
from bot.services.rooms.ways import Reader
from bot.services.whereabouts import sites
from bot.services.whereabouts.marks import Fight, Monster, Pile, Position, Waiting, among
from bot.services.whereabouts.sites import Site
from bot.sheet_kinds import FREAK_FEST
from bot.views.cards import Card, cards, page_of
from bot.views.text import bold, channel, escape, joined, small
from rules.freakfest.catalog.rooms import ALL, NOWHERE
from rules.freakfest.loot import several
from rules.names import counted

_MOST_FAULTS = 5


async def _rooms(tx: Transaction) -> Suggestions:
    return [ALL, *(room.name for room in (await sites.rooms(tx)).values())]


async def _places(tx: Transaction) -> Suggestions:
    return [*(room.name for room in (await sites.rooms(tx)).values()), NOWHERE]


async def _movable(tx: Transaction) -> Suggestions:
    return [
        ALL,
        *(row.name for row in await roster.owned_by(tx, None, FREAK_FEST)),
        *await uniques.on_server(tx),
    ]


RoomNames = Annotated[str, from_server(_rooms, several=True)]


class Running(Cog):
    @command("list", moderators=True)
    async def list_rooms(self, request: Request) -> None:
        """See what is broken, who is where, what is left and who has each key (moderators)"""
        await request.private(await _page(request, 0))

    @route("roomlist")
    async def turn_list(self, request: Request, page: int) -> None:
        await request.update(await _page(request, page))

    @command("open", moderators=True)
    async def open_rooms(self, request: Request, room: RoomNames) -> None:
        """Let players into rooms (moderators)

        Args:
            room: Names with commas, or all
        """
        await request.run_job(job := Opening(typed=room))
        found = await _overview(request)
        await _answer(request, job, f"Open: {few_of(job.names)}.", *_faults(found.faults, _MOST_FAULTS))

    @command(moderators=True)
    async def close(self, request: Request, room: RoomNames) -> None:
        """Close rooms, which keep how they stand; whoever is there is in no room (moderators)

        Args:
            room: Names with commas, or all
        """
        await request.run_job(job := Closing(typed=room))
        await _answer(request, job, f"Closed: {few_of(job.names)}.")

    @command(moderators=True)
    async def reset(self, request: Request, room: RoomNames) -> None:
        """Make rooms new again, with their finds, traps, locks and encounters (moderators)

        Args:
            room: Names with commas, or all
        """
        await request.run_job(job := Resetting(typed=room))
        held = [_key(name, some) for name, some in (await _overview(request)).holders.items() if some]
        kept = [small("Characters keep what they found. `/mod sheet` takes a key back."), *held[:20]]
        await _answer(request, job, f"New again: {few_of(job.names)}.", *(kept if held else ()))

    @command(moderators=True)
    async def put(
        self,
        request: Request,
        character: Annotated[str, from_server(_movable, several=True)],
        room: Annotated[str, from_server(_places)],
    ) -> None:
        """Put characters or a unique NPC in a room, past its lock and traps (moderators)

        Args:
            character: Names with commas, or all
            room: Which room, or none
        """
        async with request.read() as tx:
            job, rows, site = await Putting.of(tx, character, room)
            moderator_role = tx.settings.moderator_role
        if (guild := request.interaction.guild) and site:
            await request.defer()
            members = [await member_of(guild, user_id) for user_id in {row.owner_id for row in rows}]
            job.readers = [_reader(member, moderator_role) for member in members if member]
        await request.run_job(job)
        await _answer(request, job, f"Done: that {job.act}.")

    @reports(Opening)
    async def report_opening(self, tx: Transaction, job: Arranging | Putting) -> None:
        with tx.reversible(job.reversal):
            await tell(tx, job.report)

    @reports(Closing)
    async def report_closing(self, tx: Transaction, job: Closing) -> None:
        await self.report_opening(tx, job)

    @reports(Resetting)
    async def report_resetting(self, tx: Transaction, job: Resetting) -> None:
        await self.report_opening(tx, job)

    @reports(Putting)
    async def report_putting(self, tx: Transaction, job: Putting) -> None:
        await self.report_opening(tx, job)


def _reader(member: discord.Member, moderator_role: int | None) -> Reader:
    roles = tuple(sorted(member._roles))
    return Reader(member.id, roles, member.guild_permissions.manage_guild or moderator_role in roles)


async def _answer(request: Request, job: Arranging | Putting, outcome: str, *lines: str) -> None:
    await passed_over(request, job, [*map(escape, job.remarks)] if isinstance(job, Putting) else ())
    await request.private(with_undo(cards([escape(outcome), *lines]), job.reversal))


async def _overview(request: Request) -> Overview:
    async with request.read() as tx:
        return await overview.overview(tx)


async def _page(request: Request, page: int) -> Card:
    found = await _overview(request)
    if not (found.sites or found.faults):
        return Card(
            ["This server has no rooms yet. `/mod import` takes a chapter, and `/mod catalog` one room."]
        )
    opened = sum(site.is_open for site in found.sites)
    heading = f"**{counted(len(found.sites), 'room')}, {opened} open**"
    heading += "" if found.faults else " · nothing is broken"

    def lines() -> list[str]:
        keys = [_key(name, some) for name, some in found.holders.items()]
        return [*_faults(found.faults), *keys, *(_room(site, found.names) for site in found.sites)]

    return page_of(heading, await asyncio.to_thread(lines), page, "roomlist")


def _faults(faults: list[str], most: int | None = None) -> list[str]:
    shown = [f"⚠️ {escape(fault)}" for fault in faults[:most]]
    return [*shown, small(f"`/room list` has all {len(faults)}.")] if len(shown) < len(faults) else shown


def _key(name: str, holders: list[overview.Holder]) -> str:
    names = [f"{it.row.name} ({it.absence})" if it.absence else it.row.name for it in holders]
    return f"🗝️ {bold(name)}: {escape(few_of(names)) or 'nobody has it'}"


def _room(site: Site, names: dict[int, str]) -> str:
    state = [
        "" if site.is_open else "closed",
        "start" if site.room.start else "",
        "locked" if site.is_locked else "",
        channel(site.channel.id) if site.channel else "",
        "⚔️ in a fight" if site.mark(Fight) else "⏳ its fight waits" if site.mark(Waiting) else "",
    ]
    return "\n".join([joined(bold(site.name), *state), *map(small, map(escape, _contents(site, names)))])


def _contents(site: Site, names: dict[int, str]) -> Iterator[str]:
    left = foes.survivors(site)
    npcs = Counter(foe.template for foe in left.foes) if left else Counter(site.room.encounter)
    npcs.update(it.name for it in among(site.marks, Monster))
    lists = {
        "Here" if site.is_open else "Here once it opens": [
            names.get(it.character_id, "") for it in among(site.marks, Position)
        ],
        "Foes": [several(*it) for it in npcs.items()],
        "Finds left": [several(it.name, it.count - len(site.spent(it))) for it in site.left(site.finds)],
        "Traps left": [several(it.name, it.count - len(site.spent(it))) for it in site.left(site.traps)],
        "Lying about": [several(it.name, len(it.gear)) for it in among(site.marks, Pile)],
    }
    yield from (f"{label}: {few_of(some, 30)}" for label, some in lists.items() if some)
