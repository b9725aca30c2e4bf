"""Puts the bot together."""

from discord.app_commands import Command

from bot.chat.base_bot import BaseBot
from bot.cogs.admin.setup import Setup
from bot.cogs.admin.undo_button import Reversals
from bot.cogs.base import Cog
from bot.cogs.buttons import Buttons
from bot.cogs.channels import Channels, OldAudiences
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
from bot.cogs.match import MatchCommands
from bot.cogs.mod import Mod
from bot.cogs.olympics import Olympics
from bot.cogs.tournaments.commands import Tournaments
from bot.cogs.tournaments.standings import Standings
from bot.cogs.whiff import WhiffCommands
from bot.settings import COMMANDS_PER_MINUTE
from bot.store.database import Database
from bot.store.schema import migrate
from bot.store.shards import Shards
from rules.table import Die, system_die

COGS: list[type[Cog]] = [FaceOff, FreakFest, Duel, Olympics, WhiffCommands, Dice, OddsCommands]
COGS += [Checks, Events, Tournaments, Standings]
COGS += [MatchCommands, Mod, Characters, Setup, Help, Buttons, Reversals, Channels]
COGS += [SheetRulings, OldAudiences]


class Dicewarden(BaseBot):
    async def setup_hook(self) -> None:
        await migrate(self.database)
        for cog in COGS:
            await self.add_cog(cog(self), override=True)
        # Commands belong to the application, so one process syncs them for all.
        known = await (self.tree.sync() if 0 in self.own_shards.ids else self.tree.fetch_commands())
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
    return Dicewarden(Database(database_url), die or system_die, shards or Shards(), commands_per_minute)
