"""/help"""

from typing import Annotated

from bot.chat.request import Request
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import Suggestions, from_server
from bot.referee.transaction import Transaction
from bot.views.help import TOPICS, help_card, topics_of
from rules.names import find, listing
from rules.refusal import Refusal

#: The page for each command that has none of its own name.
_COVERED_BY = {"roll": "dice", "odds": "dice", "luck": "dice", "match": "pace", "setup": "moderating"}
_COVERED_BY |= {"play": "start", "inbox": "moderating"}


async def _topics(tx: Transaction) -> Suggestions:
    return topics_of(tx.settings)


class Help(Cog):
    @command()
    async def help(self, request: Request, topic: Annotated[str, from_server(_topics)] = "start") -> None:
        """What to do next, and each game's rules in brief

        Args:
            topic: A game, or dice, characters, pace, moderating or privacy
        """
        names = {label: name for name, label in TOPICS.items()} | _COVERED_BY
        page = names.get(find(topic, names) or "") or find(topic, TOPICS)
        async with request.read() as tx:
            settings = tx.settings
        if page is None:
            raise Refusal(f"There is no topic “{topic[:60]}”. Choose {listing(topics_of(settings), 'or')}.")
        await request.private(help_card(page, settings))

    @route("help")
    async def turn_to(self, request: Request, topic: str) -> None:
        async with request.read() as tx:
            settings = tx.settings
        await request.show(help_card(topic, settings))
