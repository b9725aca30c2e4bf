"""/check, its card's buttons, and its time limit."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated

import discord
from discord.ext import commands

from bot.chat.base_bot import BaseBot
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.inbox_items import Drawn, Item
from bot.chat.notices import Drawing, announce
from bot.chat.request import Request, caller_of
from bot.cogs.base import Cog, command, on_home, reports, route
from bot.cogs.characters.sheets import KindName, read_kind
from bot.cogs.checks import messages
from bot.cogs.suggest import Interaction, Suggest, Suggestions, TurnLimit, from_server
from bot.referee.availability import is_approved
from bot.referee.caller import Caller
from bot.referee.transaction import Transaction
from bot.services.checks import opening, queries, rolling, stats
from bot.services.checks.opening import CheckOptions
from bot.services.checks.participants import is_known
from bot.services.checks.rolling import Occasion, RerollOnOffer, Rolling
from bot.services.checks.state import CHECK, Check
from bot.services.whereabouts.company import ALL, ANYONE, words_for_company
from bot.store import characters
from bot.store.characters import CharacterRow
from bot.store.memos import Memo, Need
from bot.store.tables import checks as stored_checks
from bot.views.cards import Card, button
from bot.views.home import Awaited, Home
from bot.views.text import bold, clip, escape, role, user
from rules.names import few
from rules.refusal import Refusal

#: Whom a message calls: the mention, the users and the roles.
Call = tuple[str, list[int], list[int]]
_AGAIN = 60


async def _stats(tx: Transaction) -> Suggestions:
    owner_id = tx.caller.user_id
    return stats.on_offer(await characters.find(tx.connection, tx.guild_id, owner_id=owner_id))


async def _in_play(tx: Transaction) -> list[CharacterRow]:
    rows = await characters.find(tx.connection, tx.guild_id)
    return [row for row in rows if is_approved(tx, row) and is_known(tx, row)]


async def _rollers(tx: Transaction) -> Suggestions:
    return dict.fromkeys(
        [ANYONE, ALL, *await words_for_company(tx), *(row.name for row in await _in_play(tx))]
    )


async def _opponents(interaction: Interaction) -> Suggestions:
    roller = None if interaction.namespace.who else interaction.user.id
    async with interaction.client.referee.read(caller_of(interaction)) as tx:
        rows = await _in_play(tx)
    return dict.fromkeys(row.name for row in rows if not (row.active and row.owner_id == roller))


StatName = Annotated[str, from_server(_stats)]


class Checks(Cog):
    def __init__(self, bot: BaseBot) -> None:
        super().__init__(bot)
        bot.clock.timers[CHECK], bot.outbox.notices.live_cards[CHECK] = self._time_out, self
        bot.inbox_sources[CHECK] = _unrevealed

    @command()
    async def check(
        self,
        request: Request,
        stat: StatName,
        who: Annotated[str, from_server(_rollers, several=True, keeps_mentions=True)] | None = None,
        dc: int | None = None,
        against: Annotated[str, Suggest(_opponents, keeps_mentions=True)] | None = None,
        damage: str | None = None,
        reward: str | None = None,
        blind: bool = False,
        post: str | None = None,
        against_stat: StatName | None = None,
        kind: KindName | None = None,
        turn_limit: TurnLimit | None = None,
        reroll: bool = False,
    ) -> None:
        """Roll a check from your sheet, alone or against someone; moderators can ask a group

        Args:
            stat: A stat, skill or save, such as dex, perception or con save
            who: Moderators: names with commas, all, or anyone
            dc: The total to reach. Players never see a moderator's
            against: The character who opposes
            damage: Moderators: taken on a failure, a number or dice
            reward: Moderators: given on a success, such as Bandage x2, 50 coins
            blind: Only moderators see the roll
            against_stat: What the opponent rolls, if not the same
            kind: Which sheet rolls, where a player has both
            turn_limit: Time until the bot rolls for the missing, such as 10m or off
            reroll: True spends a Freak Fest reroll if your roll fails
        """
        options = CheckOptions(
            stat,
            who,
            dc,
            against,
            damage,
            reward,
            blind,
            post,
            against_stat,
            read_kind(kind),
            turn_limit,
            reroll,
        )
        async with request.read() as tx:
            check = await opening.prepare(tx, options)
        async with request.transaction() as tx:
            await opening.open_check(tx, check, reroll)
            await announce_check(tx, check, call := self._call(tx, check, 0 if check.is_group else 1))
            if call[0]:
                await _file_blind_result(tx, check)
        await request.deliver()
        if check.blind and tx.is_moderator and not check.is_group:
            await request.private(messages.details(check, moderator=True))
        elif not (request.answered or request.refused):
            await _leave_no_answer(request)

    @on_home(15)
    async def list_open(self, tx: Transaction, home: Home) -> None:
        user_id = tx.caller.user_id
        for check in await queries.unfinished(tx):
            home.also_open.append(messages.open_line(check, tx.guild_id))
            if any(part.user_id == user_id for part in check.awaited):
                due = await queries.deadline(tx, check)
                home.awaited.append(Awaited(messages.own_line(check, tx.guild_id, due), check.at, due))
            elif check.is_open and check.for_anyone and all(it.user_id != user_id for it in check.parts):
                home.news.append(f"🎲 {messages.link(check, tx.guild_id)} · anyone may roll")

    @route("checkroll")
    async def press_roll(self, request: Request, check_id: int) -> None:
        try:
            await self._press(request, Rolling(check_id=check_id, occasion=Occasion.ROLL))
        except RerollOnOffer as offer:
            ways = [
                button("Reroll a failure", "checkreroll", check_id, 1),
                button("Keep it", "checkreroll", check_id, 0),
            ]
            await request.private(Card([str(offer)], [ways]))

    @route("checkreroll")
    async def press_roll_with_choice(self, request: Request, check_id: int, reroll: int) -> None:
        await self._press(request, Rolling(check_id=check_id, occasion=Occasion.ROLL, reroll=bool(reroll)))

    @route("checkmissing")
    async def press_roll_for_missing(self, request: Request, check_id: int) -> None:
        await self._press(request, Rolling(check_id=check_id, occasion=Occasion.MISSING))

    @route("checkreveal")
    async def press_reveal(self, request: Request, check_id: int) -> None:
        await self._press(request, Rolling(check_id=check_id, occasion=Occasion.REVEAL))

    @route("checkclose")
    async def press_close(self, request: Request, check_id: int) -> None:
        async with request.transaction() as tx:
            await rolling.close(tx, check_id)
        await _follow_up(request, check_id, [])

    @route("checkdetails")
    async def show_details(self, request: Request, check_id: int) -> None:
        async with request.read() as tx:
            check = await _seen(tx, check_id)
        await request.private(messages.details(check, moderator=tx.is_moderator))

    @route("checkcopy")
    async def show_copy(self, request: Request, check_id: int) -> None:
        """Give a private card with the same buttons, for when the channel's has scrolled away or gone."""
        async with request.read() as tx:
            check = await _seen(tx, check_id)
            card = messages.card(check, await queries.deadline(tx, check))
        await request.private(card)
        await self._redraw(tx.guild_id, [check] if check.is_open else [])

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._deleted(event.guild_id or 0, {event.message_id})

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._deleted(event.guild_id or 0, event.message_ids)

    async def draw(self, tx: Transaction, key: int) -> Drawing | None:
        check = await queries.by_id(tx, key)
        if check is None:
            return None
        card = messages.card(check, await queries.deadline(tx, check))
        return Drawing(card, check.message_id, is_wanted=not (check.is_own or check.undone))

    async def place(self, tx: Transaction, key: int, message_id: int | None) -> None:
        if check := await queries.by_id(tx, key):
            await rolling.place_card(tx, check, message_id)

    @reports(Rolling)
    async def report_rolls(self, tx: Transaction, job: Rolling) -> None:
        """Call whoever must look, as an edit of the card would notify nobody."""
        check = await rolling.stored(tx, job.check_id)
        calling, users, roles = self._call(tx, check, len(job.rolled))
        short = [part for part in check.everyone if part.left and part.character_id in job.judged]
        if calling:
            words = messages.blind_alert(calling, check)
            await _file_blind_result(tx, check)
        elif short and check.user_id:
            words, users = messages.no_room_alert(user(check.user_id), short), [check.user_id]
            left = "; ".join(f"{part.name}: {part.left}" for part in short)
            await _file(tx, check, f"There was no room for all of a reward. Left for /mod give: {left}")
        else:
            return
        card = Card([words], [messages.moderators_buttons(check)], plain=True)
        await announce(tx, [card], users=users, roles=roles, channel_id=check.channel_id, as_reply=False)

    async def _press(self, request: Request, job: Rolling) -> None:
        await request.run_job(job)
        await _follow_up(request, job.check_id, job.rolled)

    def _call(self, tx: Transaction, check: Check, just_rolled: int) -> Call:
        """Return whom to call to a blind result that waits for a reveal, or would reach no moderator."""
        rolled = sum(part.roll is not None for part in check.everyone)
        is_due = rolled and (not check.is_open or (check.for_anyone and rolled == just_rolled))
        is_logged = tx.settings.log_channel and not check.has_stakes
        if not (check.blind and is_due) or is_logged or tx.is_moderator:
            return "", [], []
        if check.is_group and check.user_id:
            return user(check.user_id), [check.user_id], []
        if role_id := tx.settings.moderator_role:
            return role(role_id), [], [role_id]
        guild = self.bot.get_guild(tx.guild_id)
        if guild and guild.owner_id:
            return user(guild.owner_id), [guild.owner_id], []
        return "Moderators:", [], []

    async def _deleted(self, guild_id: int, message_ids: set[int]) -> None:
        async with self.bot.referee.read(Caller(guild_id, 0)) as tx:
            lost = await queries.by_card(tx, message_ids)
        await self._redraw(guild_id, lost)

    async def _redraw(self, guild_id: int, checks: list[Check]) -> None:
        for check in checks:
            async with self.bot.transaction(Caller(guild_id, check.channel_id)) as tx:
                await tx.add_notice(check.channel_id, "", check.card)

    async def _time_out(self, tx: Transaction, check_id: int) -> None:
        check = await queries.by_id(tx, check_id)
        if check and check.is_open and check.time_left is not None:
            # It has no card, so its clock stands still. Try again for one.
            await tx.add_notice(check.channel_id, "", check.card)
        elif check and check.is_open:
            # Closing the check drops this, so it rings only if the job below is lost.
            await tx.set_timer(CHECK, check_id, tx.now + _AGAIN)
            job = Rolling(check_id=check_id, occasion=Occasion.TIME_OUT)
            self.bot.in_flight.start(self.bot.run_job(Caller(tx.guild_id, check.channel_id), job))


async def announce_check(tx: Transaction, check: Check, call: Call = ("", [], [])) -> None:
    calling, users, roles = call
    pages = messages.opening(check, await queries.deadline(tx, check), calling)
    awaited = dict.fromkeys(part.user_id for part in check.awaited)
    await announce(tx, pages, users=[*users, *awaited], roles=roles, card=check.card)


async def _follow_up(request: Request, check_id: int, rolled: list[int]) -> None:
    """Show the card, and tell the caller what it could not."""
    async with request.read() as tx:
        check = await rolling.stored(tx, check_id)
        deadline, pressed = await queries.deadline(tx, check), request.interaction.message
    if pressed and pressed.flags.ephemeral:
        await request.update(messages.card(check, deadline))
    # The edit of the card is the answer, and needs no other.
    request.in_the_open = False
    await request.deliver()
    request.refused = None
    own = [part for part in check.everyone if part.character_id in rolled and part.user_id == request.user_id]
    has_secret = bool(check.reward and check.reward.secret) and any(part.rewarded for part in own)
    if check.blind and tx.is_moderator and (rolled or not check.is_open):
        await request.private(messages.details(check, moderator=True))
    elif own and (has_secret or not request.answered):
        await request.private(messages.own_results(check, own))


async def _leave_no_answer(request: Request) -> None:
    """Answer a command and take the answer away: Discord wants one, though the card says all."""
    await request.private("Done.")
    with suppress(*DISCORD_FAULTS):
        await request.interaction.delete_original_response()


async def _seen(tx: Transaction, check_id: int) -> Check:
    check = await rolling.stored(tx, check_id)
    takes_part = any(part.user_id == tx.caller.user_id for part in check.everyone)
    if not (takes_part or tx.sight.sees(check.channel_id, check.audience)):
        raise Refusal("That check is in a channel that you cannot see.")
    return check


async def _file_blind_result(tx: Transaction, check: Check) -> None:
    """One that waits for its reveal is in the inbox already."""
    if not check.is_owing:
        rolls = ", ".join(f"{part.name} {part.roll.total}" for part in check.everyone if part.roll)
        await _file(tx, check, f"{messages.title_of(check)}: {rolls}")


async def _file(tx: Transaction, check: Check, news: str) -> None:
    there = replace(tx.caller, channel_id=check.channel_id, audience=check.audience)
    await tx.by(there).tell_moderators(Memo(Need.NEWS, news))


async def _unrevealed(tx: Transaction) -> list[Item]:
    async def draw(check: Check) -> Drawn:
        who = few([part.name for part in check.everyone if part.is_owed])
        words = f"🎲 {bold(messages.title_of(check))} waits to be revealed, for {escape(clip(who, 200))}."
        return words, messages.moderators_buttons(check)[::-1]

    owing = await queries.find(tx, stored_checks.c.is_owing)
    return [Item(f"c{it.id}", it.at, it.channel_id, partial(draw, it), it.message_id) for it in owing]
