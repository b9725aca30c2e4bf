"""/room: one command group, with a part for players and a part for moderators."""

from bot.cogs.base import GroupCog
from bot.cogs.rooms.exploring import Exploring
from bot.cogs.rooms.running import Running


class Rooms(Exploring, Running, GroupCog, name="room", description="Freak Fest: explore a chapter of rooms"):
    pass
