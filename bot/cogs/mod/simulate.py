"""/mod"""

from bot.cogs.base import Cog


class Simulate(Cog):
    pass
