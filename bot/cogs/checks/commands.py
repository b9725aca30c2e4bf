"""/check, its card's buttons, and its time limit."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated

import discord
from discord.ext import commands

from bot.chat.faults import DISCORD_FAULTS
from bot.chat.notices import keep_notice
from bot.chat.request import Request, caller_of
from bot.chat.sight import Sight
from bot.chat.warden import Warden
from bot.cogs.base import Cog, command, route
from bot.cogs.characters.naming import KindName, read_kind
from bot.cogs.checks import messages
from bot.cogs.checks.live_cards import LiveCards, about
from bot.cogs.suggest import Interaction, Suggest, Suggestions, TurnLimit, from_server
from bot.referee.availability import is_approved
from bot.referee.caller import Caller
from bot.referee.server import Visit
from bot.services.checks import opening, queries, rolling, showing, stats
from bot.services.checks.casting import ANYONE
from bot.services.checks.opening import Wish
from bot.services.checks.rolling import Progress
from bot.services.checks.showing import Shown
from bot.services.checks.state import REDRAW, TIME_LIMIT, Check
from bot.store import characters
from bot.store.characters import CharacterRow
from bot.views.cards import Card
from bot.views.text import role, user
from rules.refusal import Refusal


async def _stats(visit: Visit) -> Suggestions:
    owner_id = visit.caller.user_id
    return stats.on_offer(await characters.find(visit.connection, visit.guild_id, owner_id=owner_id))


async def _in_play(interaction: Interaction) -> list[CharacterRow]:
    async with interaction.client.referee.visit(caller_of(interaction)) as visit:
        rows = await characters.find(visit.connection, visit.guild_id)
    return [row for row in rows if is_approved(visit, row)]


async def _rollers(interaction: Interaction) -> Suggestions:
    return dict.fromkeys([ANYONE, "all", *(row.name for row in await _in_play(interaction))])


async def _opponents(interaction: Interaction) -> Suggestions:
    roller = None if interaction.namespace.who else interaction.user.id
    rows = await _in_play(interaction)
    return dict.fromkeys(row.name for row in rows if not (row.active and row.owner_id == roller))


StatName = Annotated[str, from_server(_stats)]


class Checks(Cog):
    def __init__(self, bot: Warden) -> None:
        super().__init__(bot)
        self._cards = LiveCards(bot)
        bot.clock.timers |= {TIME_LIMIT: self._time_out, REDRAW: self._look_again}
        bot.also_open.append(_open_lines)

    @command()
    async def check(
        self,
        request: Request,
        stat: StatName,
        who: Annotated[str, Suggest(_rollers, several=True, keeps_mentions=True)] | None = None,
        dc: int | None = None,
        against: Annotated[str, Suggest(_opponents, keeps_mentions=True)] | None = None,
        damage: str | None = None,
        reward: str | None = None,
        blind: bool = False,
        post: str | None = None,
        against_stat: StatName | None = None,
        kind: KindName | None = None,
        turn_limit: TurnLimit | None = None,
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
        """
        wish = Wish(
            stat, who, dc, against, damage, reward, blind, post, against_stat, read_kind(kind), turn_limit
        )
        async with request.visit(write=True) as visit:
            progress = await opening.open_check(visit, wish)
            check, shown = progress.check, await showing.shown(visit, progress.check)
            calling, users, roles = self._call(visit, progress)
            users += dict.fromkeys(part.user_id for part in check.awaited)
            pages = messages.opening(shown, calling)
            await request.tell(visit, pages, users=users, roles=roles, about=about(check))
        await request.deliver_news()
        await self._follow_up(request, visit, progress, shown, is_shown=True)
        if check.blind and (check.damage or check.reward):
            await request.private(messages.blind_warning())
        elif not (request.answered or request.refused):
            await _leave_no_answer(request)

    @route("checkroll")
    async def press_roll(self, request: Request, check_id: int) -> None:
        await self._press(request, check_id, rolling.roll)

    @route("checkmissing")
    async def press_roll_for_missing(self, request: Request, check_id: int) -> None:
        await self._press(request, check_id, rolling.roll_for_missing)

    @route("checkclose")
    async def press_close(self, request: Request, check_id: int) -> None:
        await self._press(request, check_id, rolling.close)

    @route("checkdetails")
    async def show_details(self, request: Request, check_id: int) -> None:
        async with request.visit() as visit:
            shown = await _seen(request, visit, check_id)
        await request.private(messages.details(shown, moderator=visit.is_moderator))

    @route("checkcopy")
    async def show_copy(self, request: Request, check_id: int) -> None:
        """A private card with the same buttons, for when the channel's has scrolled away or gone."""
        async with request.visit() as visit:
            shown = await _seen(request, visit, check_id)
        await request.private(messages.card(shown))
        if shown.check.is_open:
            await self._cards.redraw(visit.guild_id, check_id)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        await self._cards.catch_up()

    @commands.Cog.listener()
    async def on_notice_posted(self, guild_id: int, mark: str, message_id: int) -> None:
        self.bot.in_flight.adopt()
        await self._cards.posted(guild_id, mark, message_id)

    @commands.Cog.listener()
    async def on_check_changed(self, guild_id: int, check_id: int) -> None:
        await self._cards.redraw(guild_id, check_id)

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._cards.deleted(event.guild_id or 0, {event.message_id})

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._cards.deleted(event.guild_id or 0, event.message_ids)

    async def _press(
        self, request: Request, check_id: int, act: Callable[[Visit, int], Awaitable[Progress]]
    ) -> None:
        async with request.visit(write=True) as visit:
            progress = await act(visit, check_id)
            shown, has_news = await showing.shown(visit, progress.check), await self._alert(visit, progress)
        is_shown = await self._cards.redraw(visit.guild_id, check_id, request)
        request.refused = None
        if has_news:
            await self.bot.notices.deliver(visit.guild_id, progress.check.channel_id)
        await self._follow_up(request, visit, progress, shown, is_shown)

    async def _follow_up(
        self, request: Request, visit: Visit, progress: Progress, shown: Shown, is_shown: bool
    ) -> None:
        """Tell the caller what the card could not, and the encounters of their part in it."""
        check = progress.check
        own = [part for part in progress.rolled if part.user_id == request.user_id]
        if check.blind and visit.is_moderator and (progress.rolled or not check.is_open):
            await request.private(messages.details(shown, moderator=True))
        elif own and (not is_shown or (shown.has_secret_reward and own[0].rewarded and not check.blind)):
            await request.private(messages.own_results(shown, own))
        for sitting in progress.sittings:
            await self.bot.announce(sitting)

    def _call(self, visit: Visit, progress: Progress) -> tuple[str, list[int], list[int]]:
        """The mention, users and roles to call to a blind result that would otherwise reach no moderator."""
        check = progress.check
        rolled = sum(part.roll is not None for part in check.everyone)
        is_due = rolled and (not check.is_open or (check.for_anyone and rolled == len(progress.rolled)))
        if not (check.blind and is_due) or visit.settings.log_channel or visit.is_moderator:
            return "", [], []
        if check.is_group and check.user_id:
            return user(check.user_id), [check.user_id], []
        if role_id := visit.settings.moderator_role:
            return role(role_id), [], [role_id]
        guild = self.bot.get_guild(visit.guild_id)
        return (
            (user(guild.owner_id), [guild.owner_id], [])
            if guild and guild.owner_id
            else ("Moderators:", [], [])
        )

    async def _alert(self, visit: Visit, progress: Progress) -> bool:
        """An edit of the card would notify nobody."""
        check, (calling, users, roles) = progress.check, self._call(visit, progress)
        short = [part for part in progress.judged if part.left]
        if calling:
            words = messages.blind_alert(calling)
        elif short and check.user_id and not check.blind:
            words, users = messages.no_room_alert(user(check.user_id), short), [check.user_id]
        else:
            return False
        card = Card([words], [messages.details_button(check)], plain=True)
        await keep_notice(visit, [card], users=users, roles=roles)
        return True

    async def _time_out(self, guild_id: int, check_id: int) -> None:
        async with self.bot.referee.visit(Caller(guild_id, 0), write=True) as visit:
            if progress := await rolling.time_out(visit, check_id):
                await self._alert(visit, progress)
        if progress:
            self.bot.clock.wake(visit.due)
            self.bot.in_flight.start(self._tell_of_timeout(visit, progress))
        else:
            self.bot.in_flight.start(self._cards.post_missing(guild_id, check_id))

    async def _tell_of_timeout(self, visit: Visit, progress: Progress) -> None:
        await self._cards.redraw(visit.guild_id, progress.check.id)
        await self.bot.notices.deliver(visit.guild_id, progress.check.channel_id)
        for sitting in progress.sittings:
            await self.bot.announce(sitting)
        if visit.audited:
            await self.bot.write_log(visit.guild_id, None)

    async def _look_again(self, guild_id: int, check_id: int) -> None:
        self.bot.in_flight.start(self._cards.look_again(guild_id, check_id))


async def _leave_no_answer(request: Request) -> None:
    """Discord wants a command answered, though the card says all."""
    await request.private("Done.")
    with suppress(*DISCORD_FAULTS):
        await request.interaction.delete_original_response()


async def _seen(request: Request, visit: Visit, check_id: int) -> Shown:
    check = await rolling.stored(visit, check_id)
    if not await _may_see(request, visit, check):
        raise Refusal("That check is in a channel that you cannot see.")
    return await showing.shown(visit, check)


async def _may_see(request: Request, visit: Visit, check: Check) -> bool:
    takes_part = any(part.user_id == request.user_id for part in check.everyone)
    return (
        visit.is_moderator or takes_part or (await Sight.of(request.interaction, visit)).has(check.channel_id)
    )


async def _open_lines(visit: Visit) -> list[tuple[int, str]]:
    waiting = await queries.still_open(visit)
    return [(check.channel_id, messages.open_line(check, visit.guild_id)) for check in waiting]
