"""/character: one command group, put together from a part for each job."""

from bot.cogs.base import GroupCog
from bot.cogs.character.files import Files
from bot.cogs.character.roster import Roster
from bot.cogs.character.sheets import Sheets


class Characters(Sheets, Roster, Files, GroupCog, name="character", description="Your character sheets"):
    pass
