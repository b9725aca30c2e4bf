"""/roll"""

from discord import app_commands

from bot.chat.notices import announce
from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command, route
from bot.cogs.dice.roll_messages import deletion, replacement, roll_message, saved_page, secret_stub
from bot.cogs.dice.suggestions import DiceText
from bot.referee.transaction import Transaction
from bot.services.dice import rolls, saved_rolls
from rules.names import fold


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
        if saving and saving.replaced:
            await request.deliver()
            await request.private(with_undo(replacement(saving.replaced), saving.reversal))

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
        await request.private(with_undo(deletion(gone), reversal))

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
        await announce(tx, *roll_message(roll_id, throw, saved_as))
