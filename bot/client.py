"""Puts the bot together."""

import logging

from discord.app_commands import Command

from bot.chat import faults
from bot.chat.base_bot import BaseBot
from bot.cogs.admin.setup import Setup
from bot.cogs.admin.undo_button import Reversals
from bot.cogs.base import Cog
from bot.cogs.buttons import Buttons
from bot.cogs.catching_up import CatchingUp
from bot.cogs.channels import Channels
from bot.cogs.characters import Characters
from bot.cogs.checks.commands import Checks
from bot.cogs.dice.commands import Dice
from bot.cogs.dice.odds import OddsCommands
from bot.cogs.duel import Duel
from bot.cogs.events.commands import Events
from bot.cogs.faceoff import FaceOff
from bot.cogs.freakfest import FreakFest
from bot.cogs.freakfest.campaign import SheetRulings
from bot.cogs.help import Help
from bot.cogs.inbox.commands import Inbox
from bot.cogs.inbox.replies import Replies
from bot.cogs.match import MatchCommands
from bot.cogs.mod import Mod
from bot.cogs.olympics import Olympics
from bot.cogs.play.away import Away
from bot.cogs.play.deeds import Deeds
from bot.cogs.play.home import Play
from bot.cogs.play.newcomer import Newcomer
from bot.cogs.play.questions import Questions
from bot.cogs.play.sheets import OwnSheets
from bot.cogs.play.starting import Starting
from bot.cogs.rooms.commands import Rooms
from bot.cogs.rooms.upkeep import RoomUpkeep
from bot.cogs.striking import Striking
from bot.cogs.tournaments.commands import Tournaments
from bot.cogs.tournaments.standings import Standings
from bot.cogs.upgrading import Upgrading
from bot.cogs.whiff import WhiffCommands
from bot.settings import COMMANDS_PER_MINUTE
from bot.store.database import Database
from bot.store.schema import migrate
from bot.store.shards import Shards
from rules.refusal import Refusal
from rules.table import Die, system_die

log = logging.getLogger(__name__)

COGS: list[type[Cog]] = [FaceOff, FreakFest, Duel, Olympics, WhiffCommands, Dice, OddsCommands]
COGS += [Play, Deeds, Starting, OwnSheets, Newcomer, Questions, Away]
COGS += [Checks, Events, Tournaments, Standings]
COGS += [Rooms, RoomUpkeep]
COGS += [MatchCommands, Mod, Characters, Setup, Help, Buttons, Reversals, Channels]
COGS += [CatchingUp, Striking, Inbox, Replies, SheetRulings, Upgrading]


class Dicewarden(BaseBot):
    async def setup_hook(self) -> None:
        await migrate(self.database)
        for cog in COGS:
            await self.add_cog(cog(self), override=True)
        await self._register_commands()

    async def _register_commands(self, tries: int = 0) -> None:
        """Sync the commands and learn their ids. While Discord fails at that, the old ones go on working."""
        try:
            # Commands belong to the application, so one process syncs them for all.
            known = await (self.tree.sync() if 0 in self.own_shards.ids else self.tree.fetch_commands())
        except faults.DISCORD_FAULTS as fault:
            reason = faults.in_full(fault)
            if faults.will_pass(fault):
                log.warning("The commands could not be synced yet, so Discord keeps its old ones: %s", reason)
                wait = min(tries, len(faults.RETRIES) - 1)
                self.in_flight.retry("commands", wait, lambda: self._register_commands(tries + 1))
            elif tries:
                log.error("Discord refused the bot's commands: %s", reason)
            else:
                raise Refusal(f"Discord refused the bot's commands: {reason}.") from None
            return
        ids = {command.name: command.id for command in known}
        self.command_ids = {
            command.qualified_name: ids[top]
            for command in self.tree.walk_commands()
            if isinstance(command, Command) and (top := command.qualified_name.split()[0]) in ids
        }


def create_bot(
    database_url: str,
    *,
    die: Die | None = None,
    shards: Shards | None = None,
    commands_per_minute: int = COMMANDS_PER_MINUTE,
) -> Dicewarden:
    """A bot that migrates its database and syncs its commands as it starts. `die` rolls every die."""
    shards = shards or Shards()
    database = Database(database_url, is_shared=len(shards.ids) < shards.count)
    return Dicewarden(database, die or system_die, shards, commands_per_minute)
