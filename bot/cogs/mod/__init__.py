"""/mod: one command group, put together from a part for each job."""

from bot.cogs.base import GroupCog
from bot.cogs.freakfest.campaign import Campaign
from bot.cogs.freakfest.catalog import CatalogCommands
from bot.cogs.imports.commands import ServerFiles
from bot.cogs.mod.flow import Flow
from bot.cogs.mod.moving import Moving
from bot.cogs.mod.rulings import Rulings
from bot.cogs.simulations import Simulate


class Mod(
    Flow,
    Moving,
    Rulings,
    Campaign,
    CatalogCommands,
    ServerFiles,
    Simulate,
    GroupCog,
    name="mod",
    description="For moderators",
):
    pass
