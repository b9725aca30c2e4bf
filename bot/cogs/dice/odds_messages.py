"""The odds of a dice expression, and how recorded dice compare with fair ones."""

from bot.cogs.dice.roll_messages import reading_lines, sheet_line
from bot.services.dice.luck import MOST_DICE, Luck
from bot.store.characters import CharacterRow
from bot.views.cards import Card
from bot.views.charts import chart
from bot.views.text import bold, clip, escape, number, percent, small
from rules.dice.fairness import DieTest, Fairness
from rules.dice.odds import Odds

_CHARTED_SIZES = 3
_LISTED_SIZES = 8


def dice_caption(odds: Odds, target: int | None) -> str:
    """The one line that goes on the chart."""
    headline = (
        f"Mean {_mean(odds)}" if target is None else f"{number(target)} or more: {_reach(odds, target)}"
    )
    return clip(headline, 32) + ("" if odds.exact else " (simulated)")


def dice_card(odds: Odds, target: int | None, character: CharacterRow | None = None) -> Card:
    expression = clip(odds.expression, 600)
    lowest, highest = _figure(min(odds.chances)), _figure(max(odds.chances))
    lines = [f"### Odds of {escape(expression)}"]
    if odds.is_comparison:
        lines.append(f"A success, charted as 1: {bold(_reach(odds, 1))}")
    if target is not None:
        margin = "" if odds.exact else f" ± {100 * odds.margin:.2f}"
        lines.append(f"{number(target)} or more: {bold(_reach(odds, target))}{margin}")
    if odds.exact:
        lines += [f"Mean {bold(_mean(odds))} · from {lowest} to {highest}", small("Exact.")]
    else:
        lines += [
            f"Mean {bold(_mean(odds))} ± {_figure(odds.mean_margin)} · seen from {lowest} to {highest}",
            small(
                f"Simulated from {odds.trials:,} rolls. The chance of reaching any total is good to "
                f"±{100 * odds.margin:.2f} points, 19 times in 20."
            ),
        ]
    if odds.refused:
        lines.append(small(f"Left out: {percent(odds.refused)} of rolls divide by zero or pass a limit."))
    lines += reading_lines(odds.readings)
    if character:
        lines.append(sheet_line(character.name, character.kind))
    likeliest = max(odds.chances, key=odds.chances.__getitem__)
    description = (
        f"Bar chart of the totals of {expression}, from {lowest} to {highest}. None is likelier than "
        f"{_figure(likeliest)}, at {percent(odds.chances[likeliest])}. {dice_caption(odds, target)}."
    )
    return Card(["\n".join(lines)], picture=chart(description))


def _reach(odds: Odds, target: int) -> str:
    return percent(odds.at_least(target))


def _mean(odds: Odds) -> str:
    return _figure(odds.mean)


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
