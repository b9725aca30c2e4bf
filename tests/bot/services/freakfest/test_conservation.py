"""Whatever happens at once, no coin and no item is made or lost."""

import asyncio
import random
from collections import Counter
from dataclasses import replace

import pytest

from bot.referee import lobby, rulings, turns, undo
from bot.referee.jobs import Jobs
from bot.referee.journal import Undoing, step_of
from bot.referee.transaction import STEP
from bot.services.admin import restoring  # noqa: F401
from bot.services.characters import editing, roster
from bot.services.freakfest import downtime, sheet_rulings
from bot.sheet_kinds import FREAK_FEST
from bot.store import changes, tables
from rules.asks import Answer
from rules.freakfest import inventory, shop
from rules.freakfest.catalog import Item
from rules.freakfest.character import Character, Gear
from rules.refusal import Refusal
from tests.support.desk import ANA, BEN, MOD, Desk
from tests.support.dice import seeded_die

pytestmark = pytest.mark.usefixtures("without_threads")

PLAYERS = (ANA, BEN, replace(BEN, user_id=BEN.user_id + 1, name="Cy"))
PRICE, PURSE, GIFT = 3, 20, 5


class Market:
    """Things that people do, and the totals that those which succeeded must leave."""

    def __init__(self, desk, chance):
        self.desk, self.chance, self.jobs = desk, chance, Jobs(desk.referee)
        self.coins, self.ropes, self.gifts = PURSE * len(PLAYERS), len(PLAYERS), []
        #: The ropes that were given inside a fight, by its id and the step, as an undo there takes them back.
        self.in_fights = {}

    def tx(self, caller):
        return self.desk.referee.transaction(caller)

    async def buy(self, player, other):
        count = self.chance.randint(1, 2)
        async with self.tx(player) as tx:
            row = await downtime.own(tx, None)
            await downtime.act(
                tx, row, row, lambda at: shop.buy(at.actor, "Rope", count, at.catalog, at.world)
            )
        self.coins, self.ropes = self.coins - PRICE * count, self.ropes + count

    async def pair(self, tx, other):
        row = await downtime.own(tx, None)
        return row, await downtime.other_than(tx, row, other.name)

    async def pay(self, player, other):
        async with self.tx(player) as tx:
            await downtime.pay(tx, *await self.pair(tx, other), self.chance.randint(1, 12))

    async def hand(self, player, other):
        async with self.tx(player) as tx:
            pair = await self.pair(tx, other)
            await downtime.act(tx, *pair, lambda at: inventory.hand_over(at.actor, at.other, "Rope"))

    async def hand_in_fight(self, player, other):
        async with self.desk.act_on_match(MOD) as action:
            ask = turns.open_ask(action)
            target = self.chance.choice([seat for seat in action.match.seats if seat.name != ask.seat])
            await turns.answer(action, ask, Answer.of("hand over", item="Rope", target=target.name))

    async def give(self, player, other):
        ropes = self.chance.randint(0, 1)
        async with self.tx(MOD) as tx:
            rows = await roster.owned_by(tx, None)
            fighting = sum(row.held_by is not None for row in rows if row.name in (player.name, other.name))
            job = await sheet_rulings.give(
                tx, f"{player.name}, {other.name}", f"{GIFT} coins" + ", Rope" * ropes, ""
            )
            with tx.reversible(job.reversal):
                for part in job.parts:
                    await job.apply(tx, part)
            made = await changes.find(
                tx.connection, tx.guild_id, tables.changes.c.reversal_id == job.reversal.id
            )
        steps = [step_of(it) for it in made if it.kind == STEP]
        self.coins += 2 * GIFT
        self.ropes += ropes * (2 - fighting)
        self.in_fights |= dict.fromkeys(steps, ropes * fighting)
        self.gifts.append((job.reversal.id, steps, ropes * (2 - fighting)))

    async def take_back(self, player, other):
        gift = reversal_id, steps, ropes = self.gifts[-1] if self.gifts else (0, [], 0)
        await self.jobs.run(MOD, Undoing(reversal_id=reversal_id))
        self.gifts.remove(gift)
        self.coins -= 2 * GIFT
        self.ropes -= ropes
        for step in steps:
            self.in_fights.pop(step, None)

    async def start(self, player, other):
        async with self.desk.new_match(MOD, "freakfest", {}) as action:
            for each in (player, other):
                await lobby.seat_player(action, each.user_id, each.name, None, each.name)

    async def moderate(self, act):
        async with self.desk.act_on_match(MOD) as action:
            action.require_unfinished()
            await act(action) if asyncio.iscoroutinefunction(act) else act(action)

    async def begin(self, player, other):
        await self.moderate(lobby.begin)

    async def seat(self, player, other):
        async def add(action):
            await lobby.seat_player(action, player.user_id, player.name, None, None)

        await self.moderate(add)

    async def remove(self, player, other):
        await self.moderate(lambda action: rulings.remove(action, player.name, ""))

    async def end(self, player, other):
        await self.moderate(lambda action: rulings.end(action, ""))

    async def undo(self, player, other):
        async with self.desk.act_on_match(MOD) as action:
            step = action.loaded.row.id, action.match.undoable
            await undo.undo(action, "Oops")
        self.in_fights.pop(step, None)


TRADE = [
    "buy",
    "pay",
    "hand",
    "hand",
    "hand_in_fight",
    "hand_in_fight",
    "give",
    "give",
    "take_back",
    "take_back",
]
DEEDS = [*TRADE, "start", "begin", "begin", "seat", "remove", "end", "undo"]


@pytest.mark.parametrize("seed", range(3))
async def test_simultaneous_trade_endings_and_undo_conserve_coins_and_items(database_url, seed):
    chance, done = random.Random(seed), Counter()
    async with Desk(database_url, seeded_die(seed)) as desk:
        market = Market(desk, chance)
        async with market.tx(MOD) as tx:
            await tx.save_entries([("item", "Rope", Item("Rope", price=PRICE))])
            for player in PLAYERS:
                sheet = Character(player.name, coins=PURSE, inventory=[Gear("Rope")])
                await editing.create(tx, player.user_id, FREAK_FEST, sheet)
        for _ in range(60):
            deeds = chance.choices(DEEDS, k=5)
            acts = [getattr(market, deed)(*chance.sample(PLAYERS, 2)) for deed in deeds]
            for deed, outcome in zip(deeds, await asyncio.gather(*acts, return_exceptions=True), strict=True):
                if not isinstance(outcome, Refusal | None):
                    raise outcome
                done[deed] += outcome is None
            async with desk.referee.read(MOD) as tx:
                sheets = [each.sheet for each in await roster.profiles(tx, await roster.owned_by(tx, None))]
            assert min(sheet.coins for sheet in sheets) >= 0
            assert sum(sheet.coins for sheet in sheets) == market.coins
            assert sum(len(sheet.inventory) for sheet in sheets) == market.ropes + sum(
                market.in_fights.values()
            )
            done["gear given in a fight"] += bool(market.in_fights)
    assert all(done[deed] for deed in (*TRADE, "end", "undo", "gear given in a fight")), done
