"""Chances to spend something limited, and the saving throws that unique traits force."""

from collections.abc import Callable, Sequence
from functools import partial

from rules.asks import Answer, Ask, Option
from rules.entries import Entry, Tone
from rules.faceoff.contest import DECISIVE, Check, Strike, Verdict
from rules.faceoff.match import Fighter
from rules.sheet import Ability
from rules.table import Table

PASS = Option("pass", "Pass", "Keep it for later")
_KEEP_ROLL = Option(PASS.value, "Keep this roll", "The reroll stays yours for later")
#: The median face of a d20 with disadvantage, with neither and with advantage.
_LIKELY_FACE = {-1: 6, 0: 11, 1: 15}
#: A verdict worth less than this loses the bout.
_LOST = -DECISIVE / 2


def offer(
    fighter: Fighter,
    key: str,
    prompt: str | Callable[[], str],
    options: Sequence[Option],
    advice: Answer | None,
    table: Table,
    decline: Option = PASS,
    *,
    risky: bool = False,
) -> Answer | None:
    """The option taken, or None for a pass. `advice` is what an NPC would take.

    If that is `risky`, the bot passes for a player who is not there.
    """
    passing = Answer(PASS.value)

    def build() -> Ask:
        words = prompt if isinstance(prompt, str) else prompt()
        ask = Ask(fighter.name, key, words, [*options, decline], passing, advice or passing, reaction=True)
        ask.cautious = passing if risky else None
        return ask

    answer = table.ask_lazily(build, lambda: advice or passing)
    return None if answer.choice == PASS.value else answer


def accepts(fighter: Fighter, option: Option, prompt: str, table: Table, *, wise: bool = True) -> bool:
    advice = Answer(option.value) if wise else None
    return offer(fighter, option.value, prompt, [option], advice, table) is not None


def offer_reroll(check: Check, strike: Strike, means: Sequence[Option], table: Table) -> Option | None:
    """Reroll by whichever of `means` is chosen. Nobody is asked if even a 20 would gain them nothing."""
    verdict = strike.verdict()
    now = strike.worth(verdict, check)
    if strike.worth(strike.supposing(check, 20), check) <= now:
        return None
    may_escape = strike.swing.unique.amends_checks and strike.striker.unique_uses
    if check is strike.brace and strike.fouls_out(verdict) and not may_escape:
        return None
    likely = strike.worth(strike.supposing(check, _LIKELY_FACE[check.edge]), check)
    lost = now < _LOST
    wise = lost or likely - now >= 2
    risky = wise and not lost and strike.worth(strike.supposing(check, 1), check) < _LOST
    prompt = partial(_reroll_prompt, check, strike, verdict)
    advice = Answer(means[0].value) if wise else None
    answer = offer(check.fighter, "reroll", prompt, means, advice, table, _KEEP_ROLL, risky=risky)
    if answer is None:
        return None
    chosen = next(option for option in means if option.value == answer.choice)
    working = f"{'strike' if check is strike.swing else 'brace'} rerolled by {chosen.label}"
    check.roll(f"uses {chosen.label} to roll again", table, working)
    return chosen


def _reroll_prompt(check: Check, strike: Strike, verdict: Verdict) -> str:
    """Names the nearest better result, and not the roll that it takes, which would give a modifier away."""
    now = strike.worth(verdict, check)
    higher = (strike.supposing(check, face) for face in range(check.natural + 1, 21))
    gains = (other for other in higher if str(other) != str(verdict) and strike.worth(other, check) > now)
    better = next(gains, None)
    whose, verb = ("Your", "Strike") if check is strike.swing else (f"{strike.striker.name}'s", "Brace")
    hope = f" A higher roll could make it a {better}." if better else ""
    return f"{whose} strike is a {verdict}.{hope} {verb} again? The new roll counts, even if it is lower."


def saves(check: Check, ability: Ability, dc: int, against: str, table: Table) -> bool:
    """Whether the maker of `check` passes a saving throw."""
    fighter = check.fighter
    save = fighter.competitor.roll_save(ability, fighter.name, table)
    passed = save.total >= dc
    text = f"rolls a DC {dc} {ability.title()} save against {against}"
    told = check.told(f"DC {dc} {ability.name} save against {against} {'passed' if passed else 'failed'}:")
    outcome = "success" if passed else "failure"
    table.say(Entry(fighter.name, text, Tone.ROLL, save, outcome=outcome, told=told))
    return passed or check.unique.after_failed_save(fighter, save, dc, table)
