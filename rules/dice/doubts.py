"""Refuses a roll that is good notation, but whose total is unlikely to be the one that was meant."""

import re
from collections.abc import Sequence

from rules.dice.errors import DiceError, Example, Suggestion, quoted
from rules.dice.limits import MOST_DICE
from rules.dice.scanner import Scanner
from rules.dice.sums import bare, constant, terms_of, tested
from rules.dice.syntax import ARITHMETIC, Action, Chain, Dice, Node, Number, Signed
from rules.sheet import ABILITY_WORDS

_SIGNED_D20 = re.compile(r"[\s+-]++([01]*+\s*+d\s*+(?:20|100|%))")
_NOTES = r"(?:[^-+*/\[]++|\[[^\]]*+\])*+"
_SCALED_LAST = re.compile(rf"(?<=[-+])\s*+(([\w.]++){_NOTES})((?:\*|//?)\s*+[0-9.]++){_NOTES}$")
_OWN_BANG = re.compile(r"!\s*+$")


def refuse_doubtful(scanner: Scanner, root: Node) -> None:
    """The scanner stands at the end of the expression. Parentheses around it settle every doubt."""
    left = tested(root)
    terms = terms_of(left)
    if isinstance(terms[0][1], Signed):
        _signed_d20(scanner)
    if isinstance(root, Chain) and left is not root:
        _pool(scanner, root)
    *others, last = (node for _, node in terms)
    is_scaled = isinstance(last, Chain) and isinstance(bare(last.first), Number)
    if is_scaled and others and scanner.terms and not any(isinstance(node, Chain) for node in others):
        _scaled_number(scanner)


def no_dice(scanner: Scanner, problem: str, check: str = "") -> DiceError:
    """Return the refusal of a sum that may lack its d20. `check` is the sum with one, if not simply added."""
    start, stop = scanner.start, scanner.sum_stop
    roll = scanner.as_typed(start, stop).strip()
    check = check or f"1d20{'' if roll[0] in '+-' else '+'}{roll}"
    return DiceError(
        problem,
        Suggestion(scanner.rewritten(start, stop, check), "for a d20 roll"),
        Suggestion(scanner.rewritten(start, stop, f"({roll})"), "for that sum alone"),
    )


def refuse_lone_bonus(scanner: Scanner, root: Node) -> None:
    """Refuse `+5` and `20+5`, which lack a d20. Other arithmetic is taken as it is."""
    terms = terms_of(tested(root))
    first = bare(terms[0][1])
    if isinstance(first, Signed) and isinstance(bare(first.operand), Number):
        raise no_dice(scanner, "That has no dice.")
    if isinstance(first, Number) and first.text == "20" and len(terms) > 1:
        raise no_dice(
            scanner, "That has no dice.", f"1d{scanner.text[scanner.start : scanner.sum_stop].strip()}"
        )


def lone_number(scanner: Scanner, number: Number) -> DiceError:
    """Return the refusal of a number where dice are asked for."""
    is_die = number.value in (4, 6, 8, 10, 12, 20, 100)
    error = no_dice(scanner, "That has no dice.")
    die = Suggestion(scanner.rewritten(scanner.start, scanner.sum_stop, f"1d{number}"), "for that die")
    return DiceError(error.problem, *([die] if is_die else []), *error.suggestions[number.value >= 20 :])


def split_term(scanner: Scanner, dice: re.Match[str]) -> DiceError:
    """Return the refusal of the "3 d6" in `1d20+3 d6`."""
    return DiceError(
        f"{quoted(dice[0])} could be one term or two.",
        Suggestion(scanner.rewritten(dice.start(2), dice.start(3), "d"), "for that many dice"),
        Suggestion(scanner.rewritten(dice.start(2), dice.start(3), "+d"), "to add one"),
    )


def computed_count(scanner: Scanner, start: int, count: Node, die: re.Match[str]) -> DiceError:
    """Return the refusal of `(level)d6`, whose count starts at `start` and has just been read."""
    typed, value = scanner.as_typed(start, scanner.at).strip(), constant(count)
    if value is not None and 1 <= value <= MOST_DICE:
        meant = Suggestion(scanner.rewritten(start, die.end(), f"{int(value)}{die[1]}"))
    else:
        meant = Suggestion(typed, f"for the count, and then that many {die[1]}")
    return DiceError(
        f"A count of dice must be a plain number, unlike {quoted(typed)}.", meant, Example("3d6")
    )


def signed_edge(scanner: Scanner, edge: re.Match[str], sign: str) -> DiceError:
    """Return the refusal of the "+adv" in `1d20+5+adv`."""
    start = scanner.text.rindex(sign, 0, edge.start())
    return DiceError(
        f"“{edge[1]}” after a sign would be a d20 of its own.",
        Suggestion(scanner.rewritten(start, scanner.at, f" {edge[1]}"), "to roll the first d20 twice"),
        Suggestion(scanner.rewritten(start, scanner.at, f"{sign}({edge[1]})"), "for another"),
    )


def _signed_d20(scanner: Scanner) -> None:
    """Some rollers write advantage as `+d20`, and disadvantage as `-d20`."""
    match = _SIGNED_D20.match(scanner.text, scanner.start)
    dice = scanner.terms[0] if scanner.terms else None
    if not match or not dice or (dice.count, dice.sides) not in ((1, 20), (1, 100)) or dice.operations:
        return
    is_minus = match[0].count("-") % 2
    edge, name = ("dis", "disadvantage") if is_minus else ("adv", "advantage")
    die = f"d{dice.sides}"
    plain = Suggestion(
        scanner.rewritten(*match.span(), f"0-1{die}" if is_minus else f"1{die}"), f"for one {die}"
    )
    if dice.sides == 100:
        # A percentile is rolled under its target, so the better of two is the lower.
        edge = "2d100kh1" if is_minus else "2d100kl1"
    raise DiceError(
        f"The sign in {quoted(match[0])} may mean {name}.",
        Suggestion(scanner.rewritten(*match.span(), edge), f"for {name}"),
        plain,
    )


def _pool(scanner: Scanner, root: Chain) -> None:
    """Roll20 tests each die of `4d10>=7`, and explodes on the high faces of `3d6!>4`."""
    (symbol, target), dice = root.rest[0], root.first
    if not isinstance(dice, Dice) or not isinstance(target, Number) or dice.success or symbol == "!=":
        return
    if len({ARITHMETIC[symbol](face, target.value) for face in _ends(dice.values, target.value)}) < 2:
        return
    start, stop = scanner.start, scanner.sum_stop
    roll = scanner.spelt_out(start, stop).strip()
    explodes = _OWN_BANG.search(roll)
    keeps_one = any(op.action is Action.KEEP and op.selectors[0].number == 1 for op in dice.operations)
    if not explodes and (dice.count < 2 or keeps_one):
        return
    test = f"{symbol.replace('==', '')}{target}"
    meanings = [
        Suggestion(scanner.rewritten(start, scanner.at, f"{roll}cs{test}"), "to count the dice that pass"),
        Suggestion(scanner.rewritten(start, stop, f"({roll})"), "to test the total"),
    ]
    if explodes:
        exploding = scanner.rewritten(start, scanner.at, f"{roll[: explodes.start()]}e{test}")
        meanings.insert(0, Suggestion(exploding, "to explode on those faces"))
    raise DiceError(f"{quoted(f'{symbol}{target}')} may test each die or their total.", *meanings)


def _ends(faces: range, target: float) -> Sequence[float]:
    """Return the few faces that show whether a test tells any faces apart."""
    return [faces[0], faces[-1], *([target] if faces[0] <= target <= faces[-1] else [])]


def _scaled_number(scanner: Scanner) -> None:
    """`2d6+3/2` halves only the 3. A bonus that is doubled beside a d20 is expertise."""
    start, stop = scanner.start, scanner.sum_stop
    match = _SCALED_LAST.search(scanner.text, start, stop)
    if not match or not (match[2][0] in "0123456789." or match[2] in ABILITY_WORDS):
        return
    by = "".join(match[3].split())
    if any(dice.sides == 20 for dice in scanner.terms) and (by[0] == "*" or match[2] in ABILITY_WORDS):
        return
    verb = {"/2": "halve", "//2": "halve", "*2": "double"}.get(by, "multiply" if by[0] == "*" else "divide")
    first, past = match.start(1), match.end(3)
    whole, part = scanner.as_typed(start, match.end(1)).strip(), scanner.as_typed(first, past)
    number, notes = match[2], scanner.as_typed(match.end(2), match.end(1))
    raise DiceError(
        f"{quoted(part)} would {verb} only that number.",
        Suggestion(scanner.rewritten(start, past, f"({whole}){by}"), f"to {verb} the total"),
        Suggestion(scanner.rewritten(first, past, f"({number}{by}){notes}"), f"to {verb} the number"),
    )
