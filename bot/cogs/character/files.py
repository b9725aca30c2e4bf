"""Import and export."""

from bot.cogs.base import Cog


class Files(Cog):
    pass
