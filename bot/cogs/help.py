"""/help"""

from bot.cogs.base import Cog


class Help(Cog):
    pass
