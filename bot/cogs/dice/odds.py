"""/odds and /luck"""

import discord

from bot.chat.request import Request
from bot.cogs.base import command
from bot.cogs.dice.odds_messages import charted, dice_caption, dice_card, luck_card
from bot.cogs.dice.suggestions import DiceText
from bot.cogs.laboratory import LabCog
from bot.lab import charts
from bot.lab.jobs import dice_odds
from bot.services.dice.luck import luck_of
from bot.services.dice.names import names_of
from bot.views.charts import CHART
from rules.dice.parser import parse
from rules.refusal import Refusal


class Odds(LabCog):
    @command(public=True)
    async def odds(
        self, request: Request, dice: DiceText, target: int | None = None, share: bool = False
    ) -> None:
        """Chart what some dice can roll, without rolling them

        Args:
            dice: Such as 2d6+3, 4d6kh3 or adv+dex
            target: A total to reach or beat
            share: Show the answer to the channel
        """
        async with request.read() as tx:
            names = await names_of(tx)
        # Here, to learn whether it uses the sheet, and to refuse bad dice without waiting for the worker.
        with names.explained():
            parse(dice, names.stats, names.saved)
        async with self.lab(request, private=not share) as lab:
            odds = await lab.run(dice_odds, dice, names.modifiers, names.rolls)
            caption = dice_caption(odds, target)
            picture = await lab.run(charts.distribution, odds.expression, odds.chances, target, caption)
        await (request.public if share else request.private)(
            dice_card(odds, target, names.used), {CHART: picture}
        )

    @command(public=True)
    async def luck(
        self,
        request: Request,
        player: discord.Member | None = None,
        everyone: bool = False,
        share: bool = False,
    ) -> None:
        """Test the dice rolled in this server against fair ones

        Args:
            player: Whose dice, if not your own
            everyone: Pool all the players' dice
            share: Show the answer to the channel
        """
        if player and everyone:
            raise Refusal("Name a player or ask for everyone, not both.")
        guild_id, roller = request.caller.guild_id, player or request.interaction.user
        async with request.read() as tx:
            sight = tx.channel_sight if share else tx.sight
        async with self.lab(request, private=not share) as lab:
            luck = await luck_of(self.bot.database, guild_id, None if everyone else roller.id, sight)
            tests = charted(luck.fairness)
            files = {CHART: await lab.run(charts.luck, tests)} if tests else None
        card = luck_card("Everyone's" if everyone else f"{roller.display_name}'s", luck)
        await (request.public if share else request.private)(card, files)
