"""The home's Freak Fest character, and the panels of what it can do between encounters."""

import asyncio
from collections import Counter
from functools import partial

from discord import ButtonStyle, ui

from bot.chat.request import Request
from bot.cogs.base import Cog, on_home, route
from bot.cogs.freakfest.between_encounters import Act, carry_out
from bot.cogs.freakfest.messages import in_words
from bot.cogs.play.home import show_home
from bot.referee.transaction import Transaction
from bot.services.freakfest import deeds, downtime
from bot.services.play import possible
from bot.services.play.possible import OFFERS, Possibilities, Whom, name_of
from bot.sheet_kinds import FREAK_FEST
from bot.store.characters import CharacterRow
from bot.views.board import bar
from bot.views.cards import Card, Row, button, route_id, text_box
from bot.views.home import Home, back
from bot.views.panel import Picks, choosing
from bot.views.text import bold, channel, clip, escape, joined, number, small
from rules.asks import Choice, Field
from rules.freakfest import FreakFest, coins
from rules.freakfest.catalog import CatalogEntry
from rules.freakfest.limits import STATS
from rules.freakfest.loot import several
from rules.names import signed
from rules.refusal import Refusal

_THING, _TARGET, _COUNT = "thing", "target", "count"
_ADVICE = {
    "drop": "In a room, it lies there for anyone to take. Elsewhere, only a moderator can give it back.",
    "treat": "It uses up a kit’s charge or a healing item, and heals as much as your pool allows.",
    "rank": "After the starting ranks, they come three weeks apart.",
    "disadvantage": "Rolls with that stat are at a disadvantage. The choice is made once.",
}


class Deeds(Cog):
    @on_home(30)
    async def add_character(self, tx: Transaction, home: Home) -> None:
        if not (tx.settings.plays(FreakFest.key) and (row := home.active(FREAK_FEST))):
            return
        can = await Possibilities.of(tx, row)
        home.lines += _lines(can)
        if can.sheet.dead:
            home.lines.append(small("Only a moderator can revive them."))
            home.needs_character = True
        offers = await asyncio.to_thread(can.offers) if can.is_crowded else can.offers()
        home.buttons += [button(OFFERS[key].label, "deed", key, row.id) for key in offers]

    @route("deed")
    async def open_panel(self, request: Request, key: str, character_id: int) -> None:
        await _draw(request, key, character_id, {})

    @route("deedpick")
    async def pick(self, request: Request, key: str, character_id: int, part: int, field: str) -> None:
        await _draw(request, key, character_id, request.picks(field))

    @route("deeddo")
    async def confirm(self, request: Request, key: str, character_id: int, seal: int, price: int) -> None:
        picks = {field: values[0] for field, values in request.picks().items() if values}
        thing, count = picks.get(_THING, ""), int(picks.get(_COUNT, 1))
        deed = deeds.buying(thing, count) if key == "buy" else OFFERS[key].deed(thing)
        act = partial(downtime.act, deed=possible.as_priced(key, thing, price, deed))
        try:
            await _do(request, key, character_id, seal, act, picks.get(_TARGET))
        except possible.PriceChanged as change:
            await _draw(request, key, character_id, request.picks(), str(change))

    @route("payform")
    async def ask_amount(self, request: Request, character_id: int, seal: int) -> None:
        async with request.read() as tx:
            await possible.own(tx, character_id, seal)
        payee = "".join(request.picks().get(_TARGET, ()))
        form = ui.Modal(title=f"Pay {payee}", custom_id=route_id("paid", character_id, seal, payee))
        await request.modal(form.add_item(text_box("How many coins", "amount", 9)))

    @route("paid")
    async def pay(self, request: Request, character_id: int, seal: int, payee: str) -> None:
        typed = request.filled_in["amount"]
        if not typed.isdecimal():
            raise Refusal(f"“{typed}” is not a number of coins. Write it in digits, such as 12.")
        await _do(request, "pay", character_id, seal, partial(downtime.pay, amount=int(typed)), payee)


async def _do(request: Request, key: str, character_id: int, seal: int, act: Act, on: str | None) -> None:
    async def as_shown(tx: Transaction, row: CharacterRow, other: CharacterRow) -> str:
        await possible.own(tx, character_id, seal)
        return await act(tx, row, other)

    async with request.read() as tx:
        name = (await possible.own(tx, character_id, seal)).name
    # The panel is the answer, so the channel is told by an ordinary message.
    request.in_the_open = False
    account, _ = await carry_out(request, key, name, None, as_shown, on, is_loss=key == "drop")
    await show_home(request, account)


async def _draw(request: Request, key: str, character_id: int, picks: Picks, warning: str = "") -> None:
    async with request.read() as tx:
        can = await Possibilities.of(tx, await possible.own(tx, character_id))
    if card := await asyncio.to_thread(_panel, can, key, picks):
        card.blocks += [f"⚠️ {escape(warning)}"] if warning else []
        await request.show(card)
    else:
        await show_home(request, warning or f"{OFFERS[key].label} is no longer possible for {can.row.name}.")


def _panel(can: Possibilities, key: str, picks: Picks) -> Card | None:
    """Return the selects of a deed, each with only what the picks before it allow."""
    offer, rows = OFFERS[key], list[Row]()
    things = {name_of(thing): thing for thing in can.things(key)}
    if not things:
        return None

    def choose(field: Field) -> str | None:
        select, picked = choosing(("deedpick", key, can.row.id), field, picks)
        rows.extend(select)
        return picked

    name = "" if "" in things else choose(Field(_THING, offer.noun, list(map(choice_of, things.values()))))
    is_ready = name is not None
    if name is not None and offer.whom is not Whom.NOBODY:
        targets = list(can.targets(key, things[name]))
        own = can.row.name if can.row.name in targets else None
        label = "On" if offer.whom is Whom.PATIENT else "To"
        is_ready = bool(choose(Field.among(_TARGET, label, targets, own)))
    if name and key == "buy" and (most := can.most_to_buy(things[name])) > 1:
        is_ready = bool(choose(Field.among(_COUNT, "How many", map(str, range(1, most + 1)), "1")))
    about = (can.row.id, possible.seal(can.row))
    price = possible.price_of(things[name]) if name else 0
    route_and_parts = ("payform", *about) if key == "pay" else ("deeddo", key, *about, price)
    confirm = button(offer.label, *route_and_parts, style=ButtonStyle.success)
    confirm.disabled = not is_ready
    purse = coins.written(can.sheet.coins) if key in ("buy", "pay") else ""
    lines = [joined(bold(can.row.name), offer.label, purse)]
    lines += [small(escape(choice_of(things[name]).note))] if name and choice_of(things[name]).note else []
    lines += [small(_ADVICE[key])] if key in _ADVICE else []
    return Card(["\n".join(lines)], [*rows, [confirm, back()]])


def choice_of(thing: str | CatalogEntry) -> Choice:
    """Return a choice with a catalog entry's price in its label, and its figures in its note."""
    if isinstance(thing, str):
        return Choice(thing)
    price = coins.written(cost) if (cost := possible.price_of(thing)) else ""
    return Choice(thing.name, joined(thing.name, price), joined(in_words(thing), thing.note))


def _lines(can: Possibilities) -> list[str]:
    sheet = can.sheet
    health = f"{bar(sheet.health, sheet.base_health)} {number(sheet.health)}/{sheet.base_health}"
    stats = [f"{term.label} {signed(term.value)}" for term in map(sheet.stat, STATS)]
    gear = [several(name, count) for name, count in Counter(map(str, sheet.inventory)).items()]
    has = joined(", ".join(map(str, sheet.conditions)), coins.written(sheet.coins), ", ".join(gear))
    return [
        f"{bold(sheet.name)} {health} {sheet.state}",
        small(escape(joined(sheet.class_name, *stats))),
        small(escape(clip(has, 140))),
        *([small(f"In a fight in {channel(can.fights_in)}: gear is used there.")] if can.fights_in else []),
    ]
