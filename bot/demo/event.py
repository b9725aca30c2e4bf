"""A short ready-made event, which the demo's first message offers: a search, a trap, a boss and the recap."""

from dataclasses import replace

import discord
from discord.ext import commands

from bot.chat.base_bot import BaseBot
from bot.chat.notices import announce
from bot.chat.request import Request
from bot.cogs.base import Cog, route
from bot.cogs.checks.commands import announce_check
from bot.cogs.events.publishing import Edition
from bot.referee import lobby, rulings
from bot.referee.caller import Caller
from bot.referee.match import Auto
from bot.referee.new_matches import require_free_channel
from bot.services.checks import opening, queries
from bot.services.checks.opening import CheckOptions
from bot.services.checks.rolling import Occasion, Rolling
from bot.services.events import events
from bot.services.freakfest.campaign import Change, change_sheet
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters
from bot.views.cards import Card, button, cards
from bot.views.entries import story
from bot.views.help import welcome
from bot.views.text import small
from rules import codec
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Npc
from rules.freakfest.character import Character
from rules.refusal import Refusal

NAME = "Night at the Carnival"
_BOSS = Npc("The Ringmaster", 1, -2, 1, health=10, secret=True, attacks=("Whip 1d4", "Thrown Cane 2 thrown"))
_SEARCH = CheckOptions(
    "perception",
    "Ana, Ben",
    dc=9,
    reward="Bandage, 20 coins",
    post="The carnival is shut, but a light burns in the ticket booth. Something has been left inside.",
)
_TRAP = CheckOptions(
    "dexterity", "Ana, Ben", dc=15, damage="1d4", post="A wire glints across the way to the big top."
)
_LABELS = ("Play a short event", "Next: the trap", "Next: the boss", "End the event")
_GUIDES = (
    "**A search.** Press **Roll** on the card above. Ben has rolled already.\n"
    + small(
        "A moderator makes that card with `/check`. Its DC is hidden, and its reward goes on your sheet."
    ),
    "**A trap.** Press **Roll** again. Whoever fails takes the damage.\n"
    + small("`/event status` shows who is hurt, and `/character show` your gear and coins."),
    "**A boss.** On your turn, press **Attack** below. Ben and the boss play themselves.\n"
    + small("You can end the event at any time."),
)


def first_message() -> Card:
    """Short enough for a phone, where a longer one would hide its buttons and the event that follows it."""
    card, (greeting, _) = welcome(), _welcome_in_two()
    more = button("More to try", "demomore")
    return replace(card, blocks=[greeting], rows=[[_next(0), card.rows[0][0]], [more, *card.rows[0][1:]]])


def _welcome_in_two() -> tuple[str, str]:
    greeting, heading, rest = welcome().blocks[0].partition("\n### ")
    return greeting.strip(), (heading + rest).strip()


def _next(scene: int) -> "discord.ui.Button[discord.ui.LayoutView]":
    return button(_LABELS[scene], "demo", scene, style=discord.ButtonStyle.primary)


class ReadyMadeEvent(Cog):
    """Does what a moderator would, and plays Ben, so that the visitor needs to be nobody but Ana."""

    def __init__(self, bot: BaseBot, moderator: Caller, ana_id: int, ben_id: int) -> None:
        super().__init__(bot)
        self._moderator, self._ana_id, self._ben_id = moderator, ana_id, ben_id
        self._scene = 0
        self._fight_id: int | None = None
        self._fight_is_decided = False

    @route("demo")
    async def play_scene(self, request: Request, scene: int) -> None:
        if scene not in (0, self._scene):
            raise Refusal("That part has been played. Use the latest button, further down.")
        async with self.bot.referee.read(self._moderator) as tx:
            unrolled = await queries.still_open(tx) if scene else []
        for check in unrolled:
            await self.bot.run_job(self._moderator, Rolling(check_id=check.id, occasion=Occasion.TIME_OUT))
        await (self._search, self._trap, self._boss, self._recap)[scene]()
        self._scene = (scene + 1) % len(_LABELS)
        await request.update(Card(request.pressed_blocks) if scene else first_message())

    @route("demomore")
    async def show_more(self, request: Request) -> None:
        _, suggestions = _welcome_in_two()
        await request.private(Card([suggestions]))

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        """End a fight that is decided. By then the button that ends the event has scrolled away."""
        if self._fight_id is None or self._fight_is_decided:
            return
        async with self.bot.referee.read(self._moderator) as tx:
            scene = await tx.load_match(self._fight_id)
        is_decided = scene and (scene.match.position.over or scene.progress.state.decided)
        if self._fight_is_decided or not is_decided:
            return
        await self._end_fight()
        await self._say([Card(["**The fight is over.** Now for the recap."], [[_next(3)]])])

    async def _search(self) -> None:
        async with self.bot.transaction(self._moderator) as tx:
            await require_free_channel(tx)
            await announce(tx, cards(story([await events.start(tx, NAME)])))
        await self._call_for(_SEARCH, 0)

    async def _trap(self) -> None:
        await self._call_for(_TRAP, 1)

    async def _boss(self) -> None:
        async with self.bot.transaction(self._moderator) as tx:
            await tx.save_entries([("npc", _BOSS.name, _BOSS)])
            await announce(tx, [_guide(2)])
            async with tx.new_match(FreakFest.key, {}, title="The big top") as action:
                for user_id in (self._ana_id, self._ben_id):
                    await lobby.seat_player(action, user_id, "", None, None)
                action.match.orders[action.match.seats[-1].name].auto = Auto.EVERYTHING
                await lobby.add_npc(action, _BOSS.name)
                lobby.begin(action)
            self._fight_id, self._fight_is_decided = action.loaded.row.id, False

    async def _recap(self) -> None:
        await self._end_fight()
        async with self.bot.referee.read(self._moderator) as tx:
            job = await events.Ending.of(tx, "50 coins")
        edition = await Edition.of(self.bot, self._moderator, job.event)
        await self._raise_the_fallen()
        await self.bot.run_job(self._moderator, job, edition.announce)
        after = "That was `/event end`. View as the Moderator to run one yourself: `/help` has the steps."
        await self._say(cards([small(after)]))

    async def _raise_the_fallen(self) -> None:
        """Bring back whoever the boss has felled, as the demo's other fights need them standing."""
        async with self.bot.referee.read(self._moderator) as tx:
            jobs = []
            for row in await characters.find(tx.connection, tx.guild_id):
                if row.kind == FREAK_FEST and (sheet := codec.load(Character, row.sheet)).health <= 0:
                    change = Change(
                        "revive" if sheet.dead else "heal", amount=sheet.base_health - sheet.health
                    )
                    jobs.append(await change_sheet(tx, row, change, "So that you can play on"))
        for job in jobs:
            await self.bot.run_job(self._moderator, job)

    async def _call_for(self, asked: CheckOptions, scene: int) -> None:
        async with self.bot.transaction(self._moderator) as tx:
            await opening.open_check(tx, check := await opening.prepare(tx, asked))
            await announce_check(tx, check)
        ben = replace(self._moderator, user_id=self._ben_id, manages_server=False)
        await self.bot.run_job(ben, Rolling(check_id=check.id, occasion=Occasion.ROLL))
        await self._say([_guide(scene)])

    async def _end_fight(self) -> None:
        self._fight_is_decided = True
        async with self.bot.transaction(self._moderator) as tx:
            if (scene := await tx.load_match(self._fight_id or 0)) and not scene.match.position.over:
                async with tx.match(scene) as action:
                    rulings.end(action, "")

    async def _say(self, pages: list[Card]) -> None:
        async with self.bot.transaction(self._moderator) as tx:
            await announce(tx, pages)


def _guide(scene: int) -> Card:
    return Card([_GUIDES[scene]], [[_next(scene + 1)]])
