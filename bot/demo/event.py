"""A short ready-made event, which the demo's first message offers: a search, a trap, a boss and the recap."""

from dataclasses import replace

import discord
from discord.ext import commands

from bot.chat.notices import keep_notice
from bot.chat.request import Request
from bot.chat.warden import Warden
from bot.cogs.base import Cog, route
from bot.cogs.checks import messages as check_messages
from bot.cogs.checks.live_cards import about
from bot.cogs.events.messages import recap_cards
from bot.referee import lobby, rulings
from bot.referee.caller import Caller
from bot.referee.match import Auto
from bot.referee.referee import open_match, require_free_channel
from bot.referee.scene import Scene
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.checks import opening, queries, rolling, showing
from bot.services.checks.opening import Wish
from bot.services.events import events, recaps
from bot.store import matches
from bot.views.cards import Card, button, cards
from bot.views.entries import story
from bot.views.help import welcome
from bot.views.text import small
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Npc
from rules.refusal import Refusal

NAME = "Night at the Carnival"
_BOSS = Npc("The Ringmaster", 1, -2, 1, health=10, secret=True, attacks=("Whip 1d4", "Thrown Cane 2 thrown"))
_SEARCH = Wish(
    "perception",
    "Ana, Ben",
    dc=9,
    reward="Bandage, 20 coins",
    post="The carnival is shut, but a light burns in the ticket booth. Something has been left inside.",
)
_TRAP = Wish(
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
    card = welcome()
    greeting, _ = _welcome_in_two()
    return replace(
        card, blocks=[greeting], rows=[[_next(0)], [button("More to try", "demomore"), *card.rows[0]]]
    )


def _welcome_in_two() -> tuple[str, str]:
    greeting, heading, rest = welcome().blocks[0].partition("\n### ")
    return greeting.strip(), (heading + rest).strip()


def _next(scene: int) -> "discord.ui.Button[discord.ui.LayoutView]":
    return button(_LABELS[scene], "demo", scene, style=discord.ButtonStyle.primary)


class ReadyMadeEvent(Cog):
    """Does what a moderator would, and plays Ben, so that the visitor needs to be nobody but Ana."""

    def __init__(self, bot: Warden, moderator: Caller, ana_id: int, ben_id: int) -> None:
        super().__init__(bot)
        self._moderator, self._ana_id, self._ben_id = moderator, ana_id, ben_id
        self._scene = 0
        self._fight_id: int | None = None
        self._fight_is_decided = False

    @route("demo")
    async def play_scene(self, request: Request, scene: int) -> None:
        if scene not in (0, self._scene):
            raise Refusal("That part has been played. Use the latest button, further down.")
        async with self.bot.referee.visit(self._moderator, write=True) as visit:
            unrolled = await queries.still_open(visit) if scene else []
            settled = [await rolling.time_out(visit, check.id) for check in unrolled]
            sittings = [sitting for progress in settled if progress for sitting in progress.sittings]
            sittings += await (self._search, self._trap, self._boss, self._recap)[scene](visit)
        self._scene = (scene + 1) % len(_LABELS)
        await request.update(Card(request.pressed_blocks) if scene else first_message())
        for check in unrolled:
            self.bot.dispatch("check_changed", visit.guild_id, check.id)
        # The recap comes after the fight's last words, and the other scenes before what they bring.
        for sitting in sittings if not self._scene else ():
            await self.bot.announce(sitting)
        await self.bot.notices.deliver(visit.guild_id, self._moderator.channel_id)
        for sitting in sittings if self._scene else ():
            await self.bot.announce(sitting)

    @route("demomore")
    async def show_more(self, request: Request) -> None:
        _, suggestions = _welcome_in_two()
        await request.private(Card([suggestions]))

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        """End a fight that is decided. By then the button that ends the event has scrolled away."""
        if self._fight_id is None or self._fight_is_decided:
            return
        async with self.bot.referee.visit(self._moderator, write=True) as visit:
            scene = await self._fight(visit)
            if self._fight_is_decided or not (
                scene and (scene.match.position.over or scene.progress.state.decided)
            ):
                return
            self._fight_is_decided = True
            sittings = await _end(visit, scene)
            await keep_notice(visit, [Card(["**The fight is over.** Now for the recap."], [[_next(3)]])])
        await self.bot.courier.deliver(visit.guild_id, scene.row.id)
        for sitting in sittings:
            await self.bot.announce(sitting)
        await self.bot.notices.deliver(visit.guild_id, self._moderator.channel_id)

    async def _search(self, visit: Visit) -> list[Sitting]:
        await require_free_channel(visit)
        await keep_notice(visit, cards(story([await events.start(visit, NAME)])))
        return await self._call_for(visit, _SEARCH, 0)

    async def _trap(self, visit: Visit) -> list[Sitting]:
        return await self._call_for(visit, _TRAP, 1)

    async def _boss(self, visit: Visit) -> list[Sitting]:
        await visit.save_entries([("npc", _BOSS.name, _BOSS)])
        await _guide(visit, 2)
        sitting = await open_match(visit, FreakFest.key, {}, title="The big top")
        for user_id in (self._ana_id, self._ben_id):
            await lobby.seat_player(sitting, user_id, "", None, None)
        sitting.match.orders[sitting.match.seats[-1].name].auto = Auto.EVERYTHING
        await lobby.add_npc(sitting, _BOSS.name)
        lobby.begin(sitting)
        await sitting.commit()
        self._fight_id, self._fight_is_decided = sitting.scene.row.id, False
        return [sitting]

    async def _recap(self, visit: Visit) -> list[Sitting]:
        sittings = await _end(visit, await self._fight(visit))
        ending = await events.end(visit, "50 coins")
        self._fight_id = None
        recap = recap_cards(await recaps.recap(visit, ending.event, lambda channel_id: False))
        after = small(
            "That was `/event end`. View as the Moderator to run one yourself: `/help` has the steps."
        )
        await keep_notice(visit, [*recap, *cards([*story(ending.entries), after])])
        return sittings + ending.sittings

    async def _call_for(self, visit: Visit, wish: Wish, scene: int) -> list[Sitting]:
        check = (await opening.open_check(visit, wish)).check
        bens = [part for part in check.awaited if part.user_id == self._ben_id]
        ben = replace(visit, caller=replace(visit.caller, user_id=self._ben_id))
        progress = await rolling.advance(ben, check, bens)
        await keep_notice(
            visit, check_messages.opening(await showing.shown(visit, check)), about=about(check)
        )
        await _guide(visit, scene)
        return progress.sittings

    async def _fight(self, visit: Visit) -> Scene | None:
        stored = await matches.by_id(visit.connection, visit.guild_id, self._fight_id or 0)
        return Scene.of(stored) if stored else None


async def _end(visit: Visit, fight: Scene | None) -> list[Sitting]:
    if fight is None or fight.match.position.over:
        return []
    sitting = Sitting(visit, fight)
    rulings.end(sitting, "")
    await sitting.commit()
    return [sitting]


async def _guide(visit: Visit, scene: int) -> None:
    await keep_notice(visit, [Card([_GUIDES[scene]], [[_next(scene + 1)]])])
