"""/check"""

from bot.cogs.checks.commands import Checks

__all__ = ["Checks"]
