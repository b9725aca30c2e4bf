"""/event"""

from bot.cogs.events.commands import Events

__all__ = ["Events"]
