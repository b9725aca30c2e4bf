"""/whiff"""

from bot.cogs.base import Cog


class Whiff(Cog):
    pass
