"""/freakfest: one command group, put together from a part for each job."""

from bot.cogs.base import GroupCog
from bot.cogs.freakfest.combat import Combat, Lobbies
from bot.cogs.freakfest.gear import Gear
from bot.cogs.freakfest.objections import Objections
from bot.cogs.freakfest.sheets import Sheets
from bot.cogs.freakfest.spars import Spars


class FreakFest(
    Combat,
    Gear,
    Lobbies,
    Objections,
    Sheets,
    Spars,
    GroupCog,
    name="freakfest",
    description="Freak Fest: characters and combat",
):
    pass
