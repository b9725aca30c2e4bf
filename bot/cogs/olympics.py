"""/olympics"""

from bot.cogs.base import Cog


class Olympics(Cog):
    pass
