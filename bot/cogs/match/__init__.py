"""/match: what players do in any game. It is one command group, put together from a part for each job."""

from bot.cogs.base import GroupCog
from bot.cogs.match.looks import Looks
from bot.cogs.match.moves import Moves
from bot.cogs.match.posts import Posts
from bot.cogs.match.seats import Seats


class MatchCommands(
    Seats, Moves, Posts, Looks, GroupCog, name="match", description="Take part in this channel's match"
):
    pass
