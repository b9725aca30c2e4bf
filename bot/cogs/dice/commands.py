"""/roll, and the option that takes dice."""

import re
from typing import Annotated

from discord import app_commands

from bot.chat.notices import announce
from bot.chat.request import Request, caller_of
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command, route
from bot.cogs.dice.roll_messages import as_told, one_line, roll_message, saved_page, secret_stub
from bot.cogs.suggest import Interaction, Suggest, Suggestions
from bot.referee import passages
from bot.referee.transaction import Transaction
from bot.services.dice import rolls, saved_rolls
from bot.services.dice.offers import offers
from bot.services.dice.saved_rolls import LISTING
from bot.services.whiffs import own_name
from bot.views.cards import cards
from bot.views.text import bold, escape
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


class Dice(Cog):
    @app_commands.allowed_contexts(guilds=True, dms=True)
    @command(public=True, unless="secret")
    async def roll(
        self,
        request: Request,
        dice: DiceText,
        secret: bool = False,
        post: str | None = None,
        save_as: str | None = None,
    ) -> None:
        """Roll dice

        Args:
            dice: Such as 1d20+5 adv, 4d6kh3, stealth, con save or a saved roll. Words after it are its label
            secret: Only you and the moderators see the roll and its post
            save_as: Keep this roll for your character under a name, such as longsword
        """
        if fold(dice) == saved_rolls.LISTING and not save_as:
            async with request.read() as tx:
                shelf = await saved_rolls.of_active(tx)
            await request.private(saved_page(shelf))
            return
        request.allow_direct_messages()
        async with request.transaction() as tx:
            saving = await saved_rolls.save(tx, save_as, dice) if save_as else None
            roll_id, throw = await rolls.roll(tx, dice, secret, post)
            saved_as = saving.name if saving else ""
            await _tell(request, tx, roll_id, throw, saved_as)
        if throw.secret:
            await request.private(*roll_message(roll_id, throw, saved_as))
        if saving and (earlier := saving.replaced):
            await request.deliver()
            news = f"That replaces the earlier {bold(earlier.name)}, which was {escape(one_line(earlier))}"
            await request.private(with_undo(cards([news]), saving.reversal))

    @route("saved_rolls")
    async def turn_saved(self, request: Request, character_id: int, page: int) -> None:
        async with request.read() as tx:
            shelf = await saved_rolls.of_character(tx, character_id)
        await request.update(saved_page(shelf, page))

    @route("unsave_roll")
    async def delete_saved(self, request: Request, character_id: int, page: int, mark: str) -> None:
        async with request.transaction() as tx:
            gone, reversal = await saved_rolls.delete(tx, character_id, mark)
            shelf = await saved_rolls.of_character(tx, character_id)
        await request.update(saved_page(shelf, page))
        news = f"{bold(gone.name)} is deleted. It was {escape(one_line(gone))}"
        await request.private(with_undo(cards([news]), reversal))

    @route("reroll")
    async def roll_again(self, request: Request, earlier: int) -> None:
        request.allow_direct_messages()
        async with request.transaction() as tx:
            roll_id, throw = await rolls.roll_again(tx, earlier)
            await _tell(request, tx, roll_id, throw)
        if throw.secret:
            await request.private(*roll_message(roll_id, throw))

    @route("peek")
    async def peek(self, request: Request, roll_id: int) -> None:
        async with request.read() as tx:
            throw = await rolls.recall(tx, roll_id)
        await request.private(*roll_message(roll_id, throw))


async def _tell(
    request: Request, tx: Transaction, roll_id: int, throw: rolls.Throw, saved_as: str = ""
) -> None:
    # In a direct message nothing is secret, and a secret roll's button is on a private message.
    request.in_the_open = not throw.secret
    if throw.secret:
        await announce(tx, [secret_stub(roll_id, throw)])
    else:
        shows = ""
        if throw.post and tx.guild_id:
            name = throw.character or await own_name(tx)
            shows = await passages.tell(tx, as_told(throw, name), teller=name)
        await announce(tx, *roll_message(roll_id, throw, saved_as), shows=shows)
