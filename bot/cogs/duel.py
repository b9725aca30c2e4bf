"""/duel"""

from bot.cogs.base import Cog


class Duel(Cog):
    pass
