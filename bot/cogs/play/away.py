"""Being away until a date, and the daily direct message of what waits."""

from http import HTTPStatus

import discord
from discord import ButtonStyle, ui

from bot.chat.base_bot import BaseBot
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.notices import write_to
from bot.chat.request import Request
from bot.cogs.base import Cog, on_home, route
from bot.cogs.play.home import show_home
from bot.referee.caller import Caller
from bot.referee.transaction import Transaction
from bot.services.play import absence
from bot.services.play.absence import DAILY, DAY, RETURN, Absence
from bot.store import players
from bot.store.players import PlayerRow
from bot.views.cards import Card, button, button_rows, route_id, text_box
from bot.views.home import Home, back, digest
from bot.views.text import escape, moment, small
from rules.names import counted

_SPANS = {"1 day": "1d", "3 days": "3d", "1 week": "1w", "2 weeks": "2w"}
#: Seconds after which the end of an absence is tried again, should a crash have cut it short.
_RETRY = 600


class Away(Cog):
    def __init__(self, bot: BaseBot) -> None:
        super().__init__(bot)
        bot.clock.timers |= {RETURN: self._end_absence, DAILY: self._ring_daily}

    @on_home(90)
    async def offer_absence(self, tx: Transaction, home: Home) -> None:
        row = await absence.own(tx)
        if row.away_until:
            home.lines.append(f"💤 You are away until {moment(row.away_until)}.")
            home.buttons.insert(
                0, button("I’m back", "return", int(row.away_until), style=ButtonStyle.primary)
            )
        else:
            home.buttons.append(button("Away", "away"))
        home.buttons.append(button(f"Daily DM: {'on' if row.daily else 'off'}", "daily", int(not row.daily)))

    @route("away")
    async def offer_spans(self, request: Request) -> None:
        advice = small(
            "The bot plays for you in all your matches on this server, a tournament’s later ones too, and "
            "takes few risks. You get them back when the time is up, or when you press I’m back."
        )
        buttons = [button(label, "awayfor", span) for label, span in _SPANS.items()]
        buttons += [button("Until a date", "awayform"), back()]
        await request.show(Card([f"**How long are you away?**\n{advice}"], button_rows(buttons)))

    @route("awayform")
    async def ask_date(self, request: Request) -> None:
        form = ui.Modal(title="Away", custom_id=route_id("awaysent"))
        hint = f"A date such as {discord.utils.utcnow():%Y-%m-%d}, or a time such as 10d"
        await request.modal(form.add_item(text_box("Until", "until", 40, hint=hint)))

    @route("awaysent")
    async def leave_until(self, request: Request) -> None:
        await self.leave_for(request, request.filled_in["until"])

    @route("awayfor")
    async def leave_for(self, request: Request, span: str) -> None:
        job = Absence(until=absence.read_until(span, self.bot.referee.now()), replaces=0)
        await show_home(request, await change_absence(request, job))

    @route("return")
    async def come_back(self, request: Request, shown: int) -> None:
        await show_home(request, await change_absence(request, Absence(until=None, replaces=shown)))

    @route("daily")
    async def set_daily(self, request: Request, is_wanted: int) -> None:
        async with request.transaction() as tx:
            await absence.set_daily(tx, bool(is_wanted))
        on = "Each day at this time, if something waits for you, the bot sends you a direct message."
        await show_home(request, on if is_wanted else "Your daily message is off.")

    @route("dailystop")
    async def stop_daily(self, request: Request, guild_id: int) -> None:
        """It is pressed in a direct message, which belongs to no server."""
        async with self.bot.transaction(Caller(guild_id, 0, request.user_id)) as tx:
            await absence.set_daily(tx, False)
        await request.private("Your daily message is off. /play, on that server, turns it on again.")

    async def _end_absence(self, tx: Transaction, key: int) -> None:
        row = await players.by_id(tx.connection, tx.guild_id, key)
        if row and row.away_until:
            await tx.set_timer(RETURN, key, tx.now + _RETRY, fixed=True)
            job = Absence(until=None, replaces=int(row.away_until))
            self.bot.in_flight.start(self.bot.run_job(Caller(tx.guild_id, 0, row.user_id), job))

    async def _ring_daily(self, tx: Transaction, key: int) -> None:
        row = await players.by_id(tx.connection, tx.guild_id, key)
        if row and row.daily:
            await tx.set_timer(DAILY, key, tx.now + DAY, fixed=True)
            if not row.away_until:
                self.bot.in_flight.start(self._send_daily(row))

    async def _send_daily(self, row: PlayerRow) -> None:
        """Write what waits, as far as the player's roles let them see it today."""
        if (guild := self.bot.get_guild(row.guild_id)) is None:
            return
        try:
            member = await guild.fetch_member(row.user_id)
        except DISCORD_FAULTS as fault:
            if getattr(fault, "status", None) == HTTPStatus.NOT_FOUND:
                async with self.bot.transaction(Caller(guild.id, 0, row.user_id)) as tx:
                    await absence.set_daily(tx, False)
            return
        roles, manages = frozenset(role.id for role in member.roles), member.guild_permissions.manage_guild
        caller = Caller(guild.id, 0, member.id, member.display_name, manages, roles)
        async with self.bot.referee.read(caller) as tx:
            home = await self.bot.home_of(tx)
        if home.awaited:
            async with self.bot.transaction(caller) as tx:
                stop = button("Stop these", "dailystop", guild.id)
                await write_to(tx, member.id, [digest(home, escape(guild.name), stop)])


async def change_absence(request: Request, job: Absence) -> str:
    """Begin or end the caller's absence, and return plain words on what came of it."""
    request.in_the_open = False
    await request.run_job(job)
    seats = counted(job.seats, "seat")
    outcome = f"You have handed over {seats}." if job.until else f"Welcome back. You have taken back {seats}."
    return " ".join([outcome, *dict.fromkeys(job.passed_over)])
