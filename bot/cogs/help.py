"""/help"""

from typing import Annotated

from bot.chat.request import Request
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import among
from bot.views.help import TOPICS, help_card
from rules.names import find, listing
from rules.refusal import Refusal

#: The page for each command that has none of its own name.
_COVERED_BY = {"roll": "dice", "odds": "dice", "luck": "dice", "match": "pace", "setup": "moderating"}


class Help(Cog):
    @command()
    async def help(self, request: Request, topic: Annotated[str, among(*TOPICS)] = "start") -> None:
        """What to do next, and each game's rules in brief

        Args:
            topic: A game, or dice, characters, pace, moderating or privacy
        """
        names = {label: name for name, label in TOPICS.items()} | _COVERED_BY
        page = names.get(find(topic, names) or "") or find(topic, TOPICS)
        if page is None:
            raise Refusal(f"There is no topic “{topic[:60]}”. Choose {listing(TOPICS, 'or')}.")
        await request.private(help_card(page))

    @route("help")
    async def turn_to(self, request: Request, topic: str) -> None:
        pressed = request.interaction.message
        # A public message is everyone's, so it stays as it is.
        await (request.update if pressed and pressed.flags.ephemeral else request.private)(help_card(topic))
