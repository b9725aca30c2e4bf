"""/event"""

from bot.cogs.base import Cog


class Events(Cog):
    pass
