"""/odds and /luck"""

from bot.cogs.base import Cog


class Odds(Cog):
    pass
