"""A short ready-made event, which the demo's first message offers: the example chapter, and its recap."""

import asyncio
from dataclasses import replace
from importlib.resources import files

import discord
from discord.ext import commands

from bot.chat.base_bot import BaseBot
from bot.chat.notices import announce
from bot.chat.request import Request
from bot.cogs.base import Cog, route
from bot.cogs.events.publishing import Edition
from bot.referee import rulings
from bot.referee.caller import Caller
from bot.referee.match import Auto
from bot.referee.new_matches import require_free_channel
from bot.services.events import events
from bot.services.freakfest.campaign import Change, change_sheet
from bot.services.imports.imports import Importing, ServerImport
from bot.services.imports.spreadsheets.reading import read_file
from bot.services.rooms.running import Closing, Opening, Putting, Resetting
from bot.services.whereabouts import marks
from bot.services.whereabouts.marks import Fight
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters
from bot.store.events import current
from bot.views.cards import Card, button, cards
from bot.views.entries import story
from bot.views.help import welcome
from bot.views.text import small
from rules import codec
from rules.freakfest.catalog.rooms import ALL
from rules.freakfest.character import Character
from rules.refusal import Refusal

NAME = "Night at the Carnival"
CHAPTER = files(__package__).joinpath("carnival.csv")
_GUIDE = "**Find the key, and get into the Big Top.** Press **Look around** to begin.\n" + small(
    "These rooms came from one spreadsheet, and no moderator is needed from here on. "
    "`/play` always shows where you are."
)


def first_message() -> Card:
    """Short enough for a phone, where a longer one would hide its buttons and the event that follows it."""
    card, (greeting, _) = welcome(), _welcome_in_two()
    begin = button("Play a short event", "demobegin", style=discord.ButtonStyle.primary)
    more = button("More to try", "demomore")
    return replace(card, blocks=[greeting], rows=[[begin, card.rows[0][0]], [more, *card.rows[0][1:]]])


def _welcome_in_two() -> tuple[str, str]:
    greeting, heading, rest = welcome().blocks[0].partition("\n### ")
    return greeting.strip(), (heading + rest).strip()


class ReadyMadeEvent(Cog):
    """Opens the chapter as a moderator would, and plays Ben, so that the visitor need be nobody but Ana."""

    def __init__(self, bot: BaseBot, moderator: Caller, ben_id: int) -> None:
        super().__init__(bot)
        self._moderator, self._ben_id = moderator, ben_id
        #: The chapter's fight, until the channel has been offered the end of the event.
        self._fight_id: int | None = None
        self._ben_was_sent_to = 0
        self._lock = asyncio.Lock()

    @route("demobegin")
    async def begin(self, request: Request) -> None:
        async with self.bot.referee.read(self._moderator) as tx:
            await require_free_channel(tx)
            if await current(tx.connection, tx.guild_id):
                raise Refusal("An event is going. /play shows where you are, and the Moderator can end it.")
            plan = await ServerImport(read_file(CHAPTER.read_bytes())).plan(tx)
        await request.update(first_message())
        importing = Importing.of(plan, tx.guild_id, self._moderator.user_id)
        for job in (importing, Resetting(typed=ALL), Closing(typed=ALL)):
            await self.bot.run_job(self._moderator, job)
        async with self.bot.transaction(self._moderator) as tx:
            await announce(tx, cards(story([await events.start(tx, NAME)]), [_GUIDE]))
        await self.bot.run_job(self._moderator, Opening(typed=ALL))

    @route("demoend")
    async def end(self, request: Request) -> None:
        async with self._lock:
            async with self.bot.transaction(self._moderator) as tx:
                job, self._fight_id = await events.Ending.of(tx, "50 coins"), None
                for fight in await marks.every(tx, Fight):
                    async with tx.match(fight.match_id) as action:
                        rulings.end(action, "")
            await request.update(Card(request.pressed_blocks))
        edition = await Edition.of(self.bot, self._moderator, job.event)
        await self._raise_the_fallen()
        await self.bot.run_job(self._moderator, job, edition.announce)
        after = (
            "That was `/event end`. As the Moderator, `/room list` shows the chapter, and `/help` the steps."
        )
        await self._say(cards([small(after)]))

    @route("demomore")
    async def show_more(self, request: Request) -> None:
        _, suggestions = _welcome_in_two()
        await request.private(Card([suggestions]))

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        """Send Ben into the fight once its opening has been read, and offer the recap once it is over."""
        async with self._lock:
            async with self.bot.referee.read(self._moderator) as tx:
                going = [it.match_id for it in await marks.every(tx, Fight)]
            if going:
                self._fight_id = going[0]
                await self._send_ben(going[0])
            elif self._fight_id and not going:
                self._fight_id, end = (
                    None,
                    button("End the event", "demoend", style=discord.ButtonStyle.primary),
                )
                await self._say(
                    [Card(["**That was the boss.** Look around, or go on to the recap."], [[end]])]
                )

    async def _send_ben(self, match_id: int) -> None:
        async with self.bot.referee.read(self._moderator) as tx:
            loaded = await tx.load_match(match_id)
            if loaded is None or loaded.progress.state.round < 2 or self._ben_was_sent_to == match_id:
                return
            job, _, _ = await Putting.of(tx, "Ben", loaded.match.title)
        self._ben_was_sent_to = match_id
        await self.bot.run_job(self._moderator, job)
        async with self.bot.transaction(self._moderator) as tx, tx.match(match_id) as action:
            if seat := action.match.own_seat(self._ben_id):
                action.match.orders[seat.name].auto = Auto.EVERYTHING
                action.play()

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

    async def _say(self, pages: list[Card]) -> None:
        async with self.bot.transaction(self._moderator) as tx:
            await announce(tx, pages)
