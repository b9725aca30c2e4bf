"""Reads one dice term, such as `4d6kh3`, with its operators."""

from rules.dice import limits
from rules.dice import scanner as patterns
from rules.dice.edges import give_edge
from rules.dice.limits import DiceError
from rules.dice.scanner import Scanner
from rules.dice.syntax import REPEATING, Action, Dice, Operation, Selector

_FUDGE_SIDES, _FUDGE_SHIFT = 3, -2
_ACTIONS = {action.value: action for action in Action} | {"d": Action.DROP}
_CLAMPS = (Action.MINIMUM, Action.MAXIMUM)
_THINNING = (Action.KEEP, Action.DROP)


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
        raise scanner.fault("A die needs at least 1 side, and the one in {} has 0", "1d6")
    if not patterns.WORD_OR_BANG.match(scanner.text, scanner.at):
        return dice
    if dice.count == 1 and dice.sides == 20 and (edge := scanner.take_edge()):
        return give_edge(dice, edge)
    dice.operations = read_operations(scanner, dice)
    if "cs" in scanner.text and (match := scanner.take_operator(patterns.SUCCESS)):
        dice.success = Selector(match[1] or "", int(match[2]))
    _refuse_endless(dice)
    return dice


def read_operations(scanner: Scanner, dice: Dice | None) -> list[Operation]:
    """Those of some dice or, with None, of parentheses."""
    operations: list[Operation] = []
    while scanner.at < len(scanner.text) and (step := _operation(scanner, dice)):
        action, selector = step
        if dice is None and action not in _THINNING:
            raise scanner.fault("Parentheses can only keep or drop, so {} cannot be rolled", "(d4, d6)kh1")
        if action in _CLAMPS and selector.kind:
            raise scanner.fault("A minimum or maximum takes a plain number, unlike {}", "4d6mi2")
        if operations and operations[-1].action is action and action not in _CLAMPS:
            operations[-1].selectors.append(selector)
        else:
            operations.append(Operation(action, [selector]))
    return operations


def _operation(scanner: Scanner, dice: Dice | None) -> tuple[Action, Selector] | None:
    if match := scanner.take_operator(patterns.OPERATION):
        return _ACTIONS[match[1]], Selector(match[4] or match[2], int(match[3] or 1))
    if dice and "!" in scanner.text and scanner.take(patterns.BANG):
        return Action.EXPLODE, Selector("", dice.values[-1])
    return None


def _refuse_endless(dice: Dice) -> None:
    for operation in dice.operations if dice.count else ():
        if operation.action in _THINNING or operation.action in _CLAMPS:
            return  # Only the roll can tell whether a die is left to start on.
        if operation.action in REPEATING and operation.never_ends(dice.values):
            raise limits.endless(str(dice))
