"""/mod"""

from bot.cogs.base import Cog


class Campaign(Cog):
    pass
