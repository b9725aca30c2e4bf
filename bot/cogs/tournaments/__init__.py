"""/tournament and /standings"""

from bot.cogs.base import Cog


class Tournaments(Cog):
    pass


class Standings(Cog):
    pass
