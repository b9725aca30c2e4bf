"""/check"""

from bot.cogs.base import Cog


class Checks(Cog):
    pass
