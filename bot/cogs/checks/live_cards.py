"""Keeps each check's card in its channel, and up to date."""

import logging

import discord

from bot.chat.faults import DISCORD_FAULTS, in_brief
from bot.chat.locks import Locks
from bot.chat.notices import keep_notice
from bot.chat.request import Request
from bot.chat.warden import Warden
from bot.cogs.checks import messages
from bot.referee.caller import Caller
from bot.services.checks import queries, rolling, showing
from bot.services.checks.showing import Shown
from bot.services.checks.state import Check
from bot.store import notices

log = logging.getLogger(__name__)

_ABOUT = "check"


def about(check: Check) -> str:
    """Marks the notice that holds its card."""
    return f"{_ABOUT}:{check.id}:{check.revision}"


class LiveCards:
    def __init__(self, bot: Warden) -> None:
        self._bot = bot
        #: Each drawing reads the check afresh under its lock, so a slow edit cannot overwrite a later one.
        self._locks = Locks()

    async def posted(self, guild_id: int, mark: str, message_id: int) -> None:
        """The channel has had a notice, which may be a card that its check has since outrun."""
        kind, *numbers = mark.split(":")
        if kind != _ABOUT:
            return
        check_id, revision = map(int, numbers)
        async with self._locks[check_id], self._bot.referee.visit(Caller(guild_id, 0), write=True) as visit:
            check = await queries.by_id(visit, check_id)
            is_late = check is not None and await rolling.place_card(visit, check, message_id)
        self._bot.clock.wake(visit.due)
        if check and (is_late or check.revision != revision):
            await self.redraw(guild_id, check_id)

    async def deleted(self, guild_id: int, message_ids: set[int]) -> None:
        async with self._bot.referee.visit(Caller(guild_id, 0)) as visit:
            lost = await queries.by_card(visit, message_ids)
        for check in lost:
            await self.redraw(guild_id, check.id)

    async def redraw(
        self, guild_id: int, check_id: int, pressed: Request | None = None, *, last_try: bool = False
    ) -> bool:
        """Gives whether the message that was `pressed` now shows it.

        A card that has gone is posted again. So is one that takes no edit, if no more are to come.
        """
        self._bot.in_flight.adopt()
        async with self._locks[check_id]:
            shown, is_queued = await self._read(guild_id, check_id)
            if shown is None:
                return False
            check = shown.check
            is_shown = pressed is not None and await pressed.update(messages.card(shown))
            if (pressed and is_shown and pressed.message_id == check.message_id) or is_queued:
                return is_shown
            if await self._edit(guild_id, shown, last_try) or check.is_own:
                return is_shown
            caller = Caller(guild_id, check.channel_id)
            async with self._bot.referee.visit(caller, write=True) as visit:
                check = await rolling.stored(visit, check_id)
                await rolling.lose_card(visit, check)
                await keep_notice(
                    visit, [messages.card(await showing.shown(visit, check))], about=about(check)
                )
        await self._bot.notices.deliver(guild_id, check.channel_id)
        return is_shown

    async def look_again(self, guild_id: int, check_id: int) -> None:
        await self.redraw(guild_id, check_id, last_try=True)

    async def post_missing(self, guild_id: int, check_id: int) -> None:
        """Try again for an open check that has no card, whether its notice waits or was lost in a crash."""
        shown, is_queued = await self._read(guild_id, check_id)
        if shown and is_queued:
            await self._bot.notices.deliver(guild_id, shown.check.channel_id)
        elif shown and shown.check.is_open:
            await self.redraw(guild_id, check_id)

    async def catch_up(self) -> None:
        async with self._bot.database.read() as connection:
            changed = await queries.lately_changed(connection, self._bot.own_shards)
        for guild_id, check_id in changed:
            await self.look_again(guild_id, check_id)

    async def _read(self, guild_id: int, check_id: int) -> tuple[Shown | None, bool]:
        """The check, and whether its card still waits to be posted."""
        async with self._bot.referee.visit(Caller(guild_id, 0)) as visit:
            check = await queries.by_id(visit, check_id)
            if check is None:
                return None, False
            waiting = not check.message_id and await notices.waiting(
                visit.connection, guild_id, check.channel_id
            )
            return await showing.shown(visit, check), bool(waiting)

    async def _edit(self, guild_id: int, shown: Shown, last_try: bool) -> bool:
        """False if the channel needs a new card."""
        check = shown.check
        if check.message_id is None:
            return False
        message = self._bot.get_partial_messageable(check.channel_id).get_partial_message(check.message_id)
        drawn = messages.card(shown).message(self._bot.command_ids)
        try:
            await message.edit(**drawn, allowed_mentions=discord.AllowedMentions.none())
        except DISCORD_FAULTS as fault:
            log.warning("A check's card could not be edited: %s", in_brief(fault))
            if isinstance(fault, discord.NotFound):
                # Someone who deletes a finished card does not want it back.
                return not check.is_open and (last_try or check.undone)
            if last_try or not check.is_open:
                return False
            self._bot.in_flight.retry((_ABOUT, check.id), 1, lambda: self.look_again(guild_id, check.id))
        return True
