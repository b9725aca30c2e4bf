"""Reads one dice term, such as `4d6kh3`, with its operators."""

import re

from rules.dice import limits
from rules.dice import scanner as patterns
from rules.dice.edges import give_edge, take_edge
from rules.dice.errors import DiceError, Example, Suggestion, quoted
from rules.dice.scanner import Scanner
from rules.dice.syntax import REPEATING, THINNING, Action, Dice, Operation, Selector

_FUDGE_SIDES, _FUDGE_SHIFT = 3, -2
_ACTIONS = {action.value: action for action in Action} | {"d": Action.DROP}
_CLAMPS = (Action.MINIMUM, Action.MAXIMUM)
#: From this face up, `cs` on one d20 may be the way that Roll20 marks critical hits.
_LOWEST_CRITICAL = 17


def read_dice(scanner: Scanner, count: str, sides: str) -> Dice:
    """The scanner stands just after the sides."""
    if sides == "f":
        dice = Dice(int(count or 1), _FUDGE_SIDES, _FUDGE_SHIFT)
    else:
        dice = Dice(int(count or 1), 100 if sides == "%" else int(sides))
    if dice.count > limits.MOST_DICE:
        raise limits.too_many_dice()
    if dice.sides > limits.MOST_SIDES:
        raise DiceError(f"A die can have {limits.MOST_SIDES:,} sides at most.")
    if dice.sides == 0:
        raise scanner.fault("A die needs at least 1 side, and the one in {} has 0", Example("1d6"))
    if not patterns.WORD_OR_BANG.match(scanner.text, scanner.at):
        return dice
    if dice.count == 1 and dice.sides == 20 and (edge := take_edge(scanner)):
        return give_edge(dice, edge)
    dice.operations = read_operations(scanner, dice, dice.count)
    if "cs" in scanner.text and (match := scanner.take_operator(patterns.SUCCESS)):
        dice.success = Selector(match[1] or "", int(match[2]))
        if (dice.count, dice.sides) == (1, 20) and dice.success.number >= _LOWEST_CRITICAL:
            raise _critical_range(scanner, match)
    _refuse_endless(dice)
    return dice


def read_operations(scanner: Scanner, dice: Dice | None, size: int) -> list[Operation]:
    """Read those of some dice or, with None, of parentheses. They have `size` things to choose from."""
    operations: list[Operation] = []
    #: Where the first selector of each stops.
    stops: list[int] = []
    while scanner.at < len(scanner.text) and (step := _operation(scanner, dice)):
        action, selector = step
        if dice is None and action not in THINNING:
            raise scanner.fault(
                "Parentheses can only keep or drop, so {} cannot be rolled", Example("(d4, d6)kh1")
            )
        if action in _CLAMPS and selector.kind:
            raise scanner.fault("A minimum or maximum takes a plain number, unlike {}", Example("4d6mi2"))
        if operations and operations[-1].action is action and action not in _CLAMPS:
            operations[-1].selectors.append(selector)
        else:
            operations.append(Operation(action, [selector]))
            stops.append(scanner.at)
    for operation, stop in zip(operations, stops, strict=True):
        if len(operation.selectors) == 1:
            _settle(scanner, operation, stop, size)
        for selector in operation.selectors:
            if selector.kind == "=":
                selector.kind = ""
    return operations


def _settle(scanner: Scanner, operation: Operation, stop: int, size: int) -> None:
    """Give a lone selector that rollers read differently its usual meaning, or refuse it if it has none."""
    action, (selector,) = operation.action, operation.selectors
    number = selector.number
    if action is Action.KEEP and not selector.kind and 0 < number <= size:
        selector.kind = "h"
    elif action is Action.DROP and not selector.kind and 0 < number < size:
        start = scanner.text.rindex("p", 0, stop)
        raise DiceError(
            f"“p{number}” may drop dice by rank or by face.",
            Suggestion(scanner.rewritten(start, stop, f"pl{number}"), f"to drop the lowest {number}"),
            Suggestion(scanner.rewritten(start, stop, f"p={number}"), f"to drop each {number}"),
        )
    elif action is Action.REROLL_ONCE and (selector.kind, number) == ("<", 2):
        start = scanner.text.rindex("<", 0, stop)
        raise DiceError(
            "“ro<2” rerolls ones and twos in Roll20, and only ones elsewhere.",
            Suggestion(scanner.rewritten(start, stop, "<=2"), "for ones and twos"),
            Suggestion(scanner.rewritten(start, stop, "1"), "for ones"),
        )


def _critical_range(scanner: Scanner, match: re.Match[str]) -> DiceError:
    return DiceError(
        f"{quoted(match[0])} marks critical hits in Roll20, and would make the d20 worth 1 or 0 here.",
        Suggestion(scanner.rewritten(*match.span(), ""), "for the roll"),
        Suggestion(f"1d20{match[1] or '=='}{match[2]}", "to test the die"),
    )


def _operation(scanner: Scanner, dice: Dice | None) -> tuple[Action, Selector] | None:
    if match := scanner.take_operator(patterns.OPERATION):
        return _ACTIONS[match[1]], Selector(match[4] or match[2], int(match[3] or 1))
    if dice and (match := scanner.peek(patterns.DROP_LOWEST)) and 0 < int(match[1]) < dice.count:
        scanner.at = match.end()
        return Action.DROP, Selector("l", int(match[1]))
    if dice and "!" in scanner.text and scanner.take(patterns.BANG):
        return Action.EXPLODE, Selector("", dice.values[-1])
    return None


def _refuse_endless(dice: Dice) -> None:
    for operation in dice.operations if dice.count else ():
        if operation.action in THINNING or operation.action in _CLAMPS:
            return  # Only the roll can tell whether a die is left to start on.
        if operation.action in REPEATING and operation.never_ends(dice.values):
            raise limits.endless(str(dice))
