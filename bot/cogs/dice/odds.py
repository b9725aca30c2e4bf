"""/odds and /luck: what some dice can roll, and how recorded dice compare with fair ones."""

import discord

from bot.chat.request import Request
from bot.cogs.base import LabCog, command
from bot.cogs.dice.commands import DiceText
from bot.cogs.dice.roll_messages import sheet_line
from bot.lab import charts
from bot.lab.jobs import dice_odds
from bot.services.dice.luck import MOST_DICE, Luck, luck_of
from bot.services.dice.names import names_of
from bot.store.characters import CharacterRow
from bot.views.cards import CHART, Card, chart
from bot.views.text import bold, clip, escape, number, percent, small
from rules.dice.fairness import DieTest, Fairness
from rules.dice.odds import Odds
from rules.refusal import Refusal

_CHARTED_SIZES = 3
_LISTED_SIZES = 8


class OddsCommands(LabCog):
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
        names.parse(dice)
        async with self.lab(request, private=not share) as lab:
            odds = await lab.run(dice_odds, dice, names.modifiers, names.rolls)
            caption = dice_caption(odds, target)
            picture = await lab.run(charts.distribution, odds.expression, odds.chances, target, caption)
        card = dice_card(odds, target, names.used)
        await (request.public if share else request.private)(card, {CHART: picture})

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


def dice_caption(odds: Odds, target: int | None) -> str:
    """The one line that goes on the chart."""
    headline = f"Mean {_figure(odds.mean)}"
    if target is not None:
        headline = f"{number(target)} or more: {percent(odds.at_least(target))}"
    return clip(headline, 32) + ("" if odds.exact else " (simulated)")


def dice_card(odds: Odds, target: int | None, character: CharacterRow | None) -> Card:
    expression = clip(odds.expression, 600)
    lowest, highest = _figure(min(odds.chances)), _figure(max(odds.chances))
    mean = bold(_figure(odds.mean))
    lines = [f"### Odds of {escape(expression)}"]
    if odds.is_comparison:
        lines.append(f"A success, charted as 1: {bold(percent(odds.at_least(1)))}")
    if target is not None:
        margin = "" if odds.exact else f" ± {100 * odds.margin:.2f}"
        lines.append(f"{number(target)} or more: {bold(percent(odds.at_least(target)))}{margin}")
    if odds.exact:
        lines += [f"Mean {mean} · from {lowest} to {highest}", small("Exact.")]
    else:
        lines += [
            f"Mean {mean} ± {_figure(odds.mean_margin)} · seen from {lowest} to {highest}",
            small(
                f"Simulated from {odds.trials:,} rolls. The chance of reaching any total is good to "
                f"±{100 * odds.margin:.2f} points, 19 times in 20."
            ),
        ]
    if odds.refused:
        lines.append(small(f"Left out: {percent(odds.refused)} of rolls divide by zero or pass a limit."))
    if character:
        lines.append(sheet_line(character.name, character.kind))
    likeliest = max(odds.chances, key=odds.chances.__getitem__)
    description = (
        f"Bar chart of the totals of {expression}, from {lowest} to {highest}. None is likelier than "
        f"{_figure(likeliest)}, at {percent(odds.chances[likeliest])}. {dice_caption(odds, target)}."
    )
    return Card(["\n".join(lines)], picture=chart(description))


def _figure(value: float) -> str:
    text = f"{round(value, 2) + 0.0:,.2f}".rstrip("0").rstrip(".") if abs(value) < 1e12 else f"{value:.4g}"
    return text.replace("-", "−")


def charted(fairness: Fairness) -> list[DieTest]:
    return _by_interest(fairness)[:_CHARTED_SIZES]


def luck_card(whose: str, luck: Luck) -> Card:
    """`whose` is plain text, such as "Ana's"."""
    fairness, heading = luck.fairness, f"### {escape(whose)} dice"
    if not fairness.tests:
        return Card([f"{heading}\n{fairness.summary} Those of /roll and of matches in this server count."])
    tests = _by_interest(fairness)
    findings = [f"- {escape(str(test))}{_statistic(test)}" for test in tests[:_LISTED_SIZES]]
    if unlisted := tests[_LISTED_SIZES:]:
        findings.append(f"Other die sizes, not listed: {len(unlisted):,}.")
    scope = "Dice of undone actions count. Secret dice and NPCs' dice do not."
    if luck.capped:
        scope += f" Only about the latest {MOST_DICE:,} from matches, and as many from other rolls, are read."
    description = "Histograms of recorded rolls against a fair die. " + " ".join(map(str, charted(fairness)))
    blocks = [f"{heading}\n{fairness.summary}", "\n".join([*findings, small(scope)])]
    return Card(blocks, picture=chart(description))


def _statistic(test: DieTest) -> str:
    return "" if test.p_value is None else f" (chi-square {test.chi_square:,.1f}, df {len(test.bins) - 1})"


def _by_interest(fairness: Fairness) -> list[DieTest]:
    """The most worrying first, and then the most rolled."""
    return sorted(fairness.tests, key=lambda test: (test.verdict, test.rolls), reverse=True)
