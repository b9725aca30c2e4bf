"""/tournament and /standings"""

from bot.cogs.tournaments.commands import Tournaments
from bot.cogs.tournaments.standings import Standings

__all__ = ["Standings", "Tournaments"]
