"""The option that takes dice."""

import re
from typing import Annotated

from discord import app_commands

from bot.chat.request import caller_of
from bot.cogs.suggest import Interaction, Suggest, Suggestions
from bot.services.dice.offers import offers
from bot.services.dice.saved_rolls import LISTING
from rules.names import fold

#: The end of a sum, up to the name that is being typed.
_BEFORE_A_NAME = re.compile(r"(?:.*\+|\s*(?:adv|dis|[0-9]+x)\s)?\s*", re.IGNORECASE | re.DOTALL)
_NOTATION = re.compile(r"[\W\d]|d[0-9%]|(?:df|adv|dis)$", re.IGNORECASE)
#: How a suggestion's label ends, and a roll's parentheses seldom do.
_LABEL_END = re.compile(r"[\w'’] \(.+\)$")


class _DiceSuggest(Suggest):
    async def read(self, interaction: Interaction, text: str) -> str:
        return await super().read(interaction, text) if _LABEL_END.search(text) else text

    async def autocomplete(
        self, interaction: Interaction, value: int | float | str, /
    ) -> list[app_commands.Choice[int | float | str]]:
        """Enter picks the first suggestion, so it must never be another roll than the one that was typed."""
        before, name = self._split(str(value))
        if _NOTATION.match(name) or "#" in before:
            return []
        choices = await super().autocomplete(interaction, value)
        if before.strip():
            choices = [choice for choice in choices if choice.value != before + LISTING]
        whole = (fold(before + name), fold(f"{before}{name} ("))
        return sorted(
            choices, key=lambda c: fold(str(c.value)) != whole[0] and not fold(c.name).startswith(whole[1])
        )

    def _split(self, text: str) -> tuple[str, str]:
        # A label's own bonus, in parentheses, is no part of the sum.
        bonus = _LABEL_END.search(text)
        before = _BEFORE_A_NAME.match(text, 0, bonus.start() if bonus else len(text))
        stop = before.end() if before else 0
        return text[:stop], text[stop:].strip()


async def _offers(interaction: Interaction) -> Suggestions:
    async with interaction.client.referee.read(caller_of(interaction)) as tx:
        return await offers(tx)


DiceText = Annotated[str, _DiceSuggest(_offers, labelled=True)]
