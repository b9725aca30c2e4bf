"""/roll"""

from contextlib import AbstractAsyncContextManager

from discord import app_commands

from bot.chat.request import Request
from bot.cogs.base import Cog, command, route
from bot.cogs.dice.roll_messages import roll_message, secret_stub
from bot.referee.caller import Caller
from bot.referee.server import Visit
from bot.services.dice import rolls


class Dice(Cog):
    @app_commands.allowed_contexts(guilds=True, dms=True)
    @command(public=True, unless="secret")
    async def roll(self, request: Request, dice: str, secret: bool = False, post: str | None = None) -> None:
        """Roll dice

        Args:
            dice: Such as 1d20+5, 4d6kh3, adv+dex or 6x 3d6. Words after it are its label
            secret: Only you and the moderators see the roll and its post
        """
        async with _writing(request) as visit:
            roll_id, throw = await rolls.roll(visit, dice, secret, post)
            await _tell(request, visit, roll_id, throw)
        await _show_secret(request, roll_id, throw)

    @route("reroll")
    async def roll_again(self, request: Request, earlier: int) -> None:
        async with _writing(request) as visit:
            roll_id, throw = await rolls.roll_again(visit, earlier)
            await _tell(request, visit, roll_id, throw)
        await _show_secret(request, roll_id, throw)

    @route("peek")
    async def peek(self, request: Request, roll_id: int) -> None:
        async with request.visit() as visit:
            throw = await rolls.recall(visit, roll_id)
        await request.private(*roll_message(roll_id, throw))


def _writing(request: Request) -> AbstractAsyncContextManager[Visit]:
    sent = request.interaction
    if sent.guild_id or sent.channel_id is None:
        return request.visit(write=True)
    caller = Caller(
        rolls.NO_SERVER, sent.channel_id, sent.user.id, sent.user.display_name, interaction_id=sent.id
    )
    return request.bot.referee.visit(caller, write=True)


async def _tell(request: Request, visit: Visit, roll_id: int, throw: rolls.Throw) -> None:
    # In a direct message nothing is secret, and a secret roll's button is on a private message.
    request.in_the_open = not throw.secret
    if throw.secret:
        await request.tell(visit, [secret_stub(roll_id, throw)])
    else:
        await request.tell(visit, *roll_message(roll_id, throw))


async def _show_secret(request: Request, roll_id: int, throw: rolls.Throw) -> None:
    if throw.secret:
        await request.private(*roll_message(roll_id, throw))
