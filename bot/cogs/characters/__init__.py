"""/character: one command group, put together from a part for each job."""

from bot.cogs.base import GroupCog
from bot.cogs.characters.roster import Roster
from bot.cogs.characters.sheets import Sheets
from bot.cogs.imports.commands import OwnFiles


class Characters(Sheets, Roster, OwnFiles, GroupCog, name="character", description="Your character sheets"):
    pass
