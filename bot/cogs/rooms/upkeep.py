"""What rooms do with no command: follow their fights, time puzzles, and fill the inbox."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from zlib import crc32

from discord import ButtonStyle
from discord.ext import commands

from bot.chat.base_bot import BaseBot
from bot.chat.inbox_items import Drawn, Item
from bot.chat.request import Request
from bot.cogs.base import Cog, route
from bot.cogs.rooms.telling import tell
from bot.referee.announcements import record
from bot.referee.caller import Caller
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchAction
from bot.referee.transaction import Transaction
from bot.services.rooms import aftermath, channels, explorers, locks, overview, things, traps
from bot.services.rooms.overview import Holder
from bot.services.rooms.report import Report
from bot.services.whereabouts import marks, sites
from bot.services.whereabouts.marks import BodySearch, Fight, Opened, Peril, Position, Waiting, among
from bot.store import facts, matches
from bot.store.changes import Reversal
from bot.store.memos import Memo, Need
from bot.views.cards import button
from bot.views.text import bold, escape
from rules.freakfest.catalog import Room
from rules.names import fold
from rules.refusal import Refusal

_ROOMS = "rooms"


class RoomUpkeep(Cog):
    def __init__(self, bot: BaseBot) -> None:
        super().__init__(bot)
        bot.referee.followers[_ROOMS], bot.inbox_sources[_ROOMS] = self, _items
        bot.clock.timers[locks.PUZZLE] = _puzzle_due

    async def follow(self, tx: Transaction, action: MatchAction) -> None:
        await aftermath.follow(tx, action, tell)

    async def take_back(self, tx: Transaction, action: MatchAction) -> None:
        await aftermath.take_back(tx, action)

    @commands.Cog.listener()
    async def on_channel_gone(self, guild_id: int, channel_id: int) -> None:
        def is_bound(mark: Opened) -> bool:
            return channel_id in (mark.channel_id, mark.parent_id)

        async with self.bot.referee.read(caller := Caller(guild_id, channel_id)) as tx:
            is_played_in = await tx.match_here() and await marks.every(tx, Fight)
            is_awaited = any(it.channel_id == channel_id for it in await marks.every(tx, Waiting))
            if not (is_played_in or is_awaited or any(map(is_bound, await marks.every(tx, Opened)))):
                return
        async with self.bot.transaction(caller) as tx:
            rooms, bound = await sites.rooms(tx), [it for it in await marks.every(tx, Opened) if is_bound(it)]
            await marks.save(tx, *((it, replace(it, channel_id=0, parent_id=0)) for it in bound))
            await channels.abandon(tx, {channel_id, *(it.channel_id for it in bound)})
            if not bound:
                return
            names = things.few_of([rooms[it.room].name for it in bound if it.room in rooms])
            news = (
                f"The channel of {names} has been deleted. "
                "Nobody can go in until /mod catalog names another, or /room open finds one of that name."
            )
            await tx.tell_moderators(Memo(Need.NEWS, news))

    @route("roomperil")
    async def decide_peril(self, request: Request, peril_id: int, kills: int) -> None:
        await _rule(
            request, "that ruling on a trap", partial(traps.decide, peril_id=peril_id, kills=bool(kills))
        )

    @route("roomleave")
    async def decide_body(self, request: Request, mark_id: int, allows: int) -> None:
        await _rule(
            request, "that ruling on a search", partial(things.answer, mark_id=mark_id, allows=bool(allows))
        )

    @route("roomunlock")
    async def unlock(self, request: Request, room: str) -> None:
        await _rule(request, "that unlocking", partial(locks.force, key=fold(room)))

    @route("roomkey")
    async def lay_key(self, request: Request, character_id: int, key: str) -> None:
        async def lay(tx: Transaction, report: Report) -> None:
            who = await explorers.by_id(tx, character_id)
            if not (who and who.sheet.supply_of(key)):
                raise Refusal("That key has changed hands since.")
            ruling = await record(
                tx, f"has {who.name} leave a key", "", own=who.row.owner_id == request.user_id
            )
            report.tell(who.inside().there(tx), ruling)
            await things.lay_out(tx, report, who, only=key)

        await _rule(request, "that ruling on a key", lay)


async def _rule(request: Request, what: str, rule: Callable[[Transaction, Report], Awaitable[None]]) -> None:
    async with request.transaction(Reversal(what, public=True, ruling=True)) as tx:
        tx.require_moderator()
        await rule(tx, report := Report())
        await tell(tx, report)


async def _puzzle_due(tx: Transaction, mark_id: int) -> None:
    with tx.reversible(Reversal("the solving of that puzzle", public=True, ruling=True)):
        await locks.time_is_up(tx, report := Report(), mark_id)
        await tell(tx, report)


async def _items(tx: Transaction) -> list[Item]:
    items = [
        Item(f"rp{it.id}", it.at, it.channel_id, partial(_peril, tx, it))
        for it in await marks.every(tx, Peril)
    ]
    for asked in await marks.every(tx, BodySearch):
        items.append(Item(f"rb{asked.id}", asked.at, asked.channel_id, partial(_body, tx, asked)))
    for waiting in await marks.every(tx, Waiting):
        if (site := await sites.load(tx, waiting.room)) and site.is_open and among(site.marks, Position):
            draw = partial(_waiting, tx, site.name, waiting)
            items.append(Item(f"rw{waiting.id}", waiting.at, waiting.channel_id, draw))
    stuck = await overview.stuck_keys(tx)
    ids = [holder.row.id if holder else 0 for _, holder in stuck]
    times = await facts.latest_times(tx.connection, ids) if stuck else {}
    for id_, (room, holder) in zip(ids, stuck, strict=True):
        key = f"rk{id_}-{crc32(room.name.encode()):x}"
        items.append(Item(key, times.get(id_, 0), 0, partial(_stuck_key, tx, room, holder)))
    return items


async def _waiting(tx: Transaction, room: str, waiting: Waiting) -> Drawn:
    words = f"⏳ The fight in {bold(room)} waits for"
    if (stored := await matches.open_in(tx.connection, tx.guild_id, waiting.channel_id)) is None:
        return f"{words} room on the server, or for someone there to press Fight.", []
    other = LoadedMatch.of(stored)
    end = [] if other.match.position.begun else [button("End it", "endnow", other.row.id, other.match.asked)]
    return f"{words} {bold(other.row.title or other.game.title)} to end.", end


async def _name(tx: Transaction, character_id: int) -> str:
    who = await explorers.by_id(tx, character_id)
    return bold(who.name if who else "Someone")


async def _peril(tx: Transaction, peril: Peril) -> Drawn:
    name = await _name(tx, peril.character_id)
    words = f"💀 {escape(peril.trap)} would kill {name}, with {peril.damage} damage."
    spare = button("Knock out", "roomperil", peril.id, 0, style=ButtonStyle.primary)
    return words, [spare, button("Allow the kill", "roomperil", peril.id, 1)]


async def _body(tx: Transaction, asked: BodySearch) -> Drawn:
    asker, body = await _name(tx, asked.asker_id), await _name(tx, asked.character_id)
    words = f"🎒 {asker} would take what {body} carries."
    allow = button("Allow", "roomleave", asked.id, 1, style=ButtonStyle.primary)
    return words, [allow, button("Refuse", "roomleave", asked.id, 0)]


async def _stuck_key(tx: Transaction, room: Room, holder: Holder | None) -> Drawn:
    buttons = [button("Unlock it", "roomunlock", room.name)]
    if holder is None:
        return f"🗝️ The {escape(room.needs)} to {bold(room.name)} has been lost.", buttons
    row = holder.row
    if await sites.of_character(tx, row.id):
        buttons.insert(0, button("Drop the key", "roomkey", row.id, room.needs, style=ButtonStyle.primary))
    return (
        f"🗝️ {bold(row.name)} is {holder.absence}, and has the {escape(room.needs)} to {bold(room.name)}.",
        buttons,
    )
