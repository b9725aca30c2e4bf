"""/dice"""

from bot.cogs.base import Cog


class Dice(Cog):
    pass
