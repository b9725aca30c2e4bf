"""Exact distributions through icepool. Each step's cost is estimated before it is taken."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import icepool  # type: ignore[import-untyped]

from rules.dice import limits
from rules.dice.errors import DiceError
from rules.dice.limits import finite
from rules.dice.syntax import ARITHMETIC, Action, Chain, Dice, Group, Node, Noted, Number, Operation, Signed

#: In steps, a step being one pair of outcomes combined. This many take about half a second.
_BUDGET = 1_000_000
_STEPS_PER_CALL = 100
_STEPS_PER_OUTCOME = 8
#: icepool recurses once for each face of a pool.
_MOST_POOL_SIDES = 200
#: Each reroll doubles the length of icepool's integer weights.
_MOST_OPERATIONS = 4

#: An `icepool.Die`; the package ships no types.
Distribution = Any


class _Impractical(Exception):
    """Too costly, of a kind that has no finite table, or liable to be refused on some faces."""


def exact_chances(root: Node) -> dict[int, float] | None:
    """The chance of each total, or None where simulation is the better way."""
    try:
        totals = _Calculation().totals(root)
    except (_Impractical, ArithmeticError, DiceError):
        return None
    denominator = totals.denominator()
    return {total: weight / denominator for total, weight in totals.items()}


class _Calculation:
    def __init__(self) -> None:
        self._steps = 0
        self._dice = 0

    def totals(self, root: Node) -> Distribution:
        return self._mapped(self._of(root), int)

    def _of(self, node: Node) -> Distribution:
        match node:
            case Number():
                return icepool.Die([node.value])
            case Noted():
                return self._of(node.operand)
            case Signed():
                operand = self._of(node.operand)
                return self._mapped(operand, operator.neg) if node.sign == "-" else operand
            case Chain():
                result = self._of(node.first)
                for symbol, right in node.rest:
                    result = self._combined(result, self._of(right), ARITHMETIC[symbol])
                return result
            case Group():
                return self._group(node)
            case Dice():
                return self._dice_term(node)

    def _group(self, group: Group) -> Distribution:
        combine: Callable[[float, float], float] = operator.add
        if group.operations:
            written = "".join(map(str, group.operations))
            if not group.is_set or written not in ("kh1", "kl1"):
                raise _Impractical
            combine = max if written == "kh1" else min
        members = [self._of(member) for member in group.members] or [icepool.Die([0])]
        return reduce(lambda left, right: self._combined(left, right, combine), members)

    def _dice_term(self, dice: Dice) -> Distribution:
        if len(dice.operations) > _MOST_OPERATIONS:
            raise _Impractical
        self._spend(dice.sides * _STEPS_PER_OUTCOME)
        self._expect_dice(dice.count)
        die = icepool.Die(dice.values)
        operations = list(dice.operations)
        while operations and operations[0].action not in (Action.KEEP, Action.DROP):
            die = self._altered(die, operations.pop(0), dice)
        if not operations:
            if success := dice.success:
                die = self._mapped(die, lambda value: int(success.accepts(value)))
            return self._sum(die, dice.count)
        if dice.success:
            raise _Impractical
        if len(operations) == 1 and not (reach := operations[0].reach).by_rank:
            keeps = operations[0].action is Action.KEEP
            counted = self._mapped(die, lambda value: value if reach.accepts(value) == keeps else 0)
            return self._sum(counted, dice.count)
        return self._sum_of_ranks(die, dice.count, reduce(_kept_ranks, operations, range(dice.count)))

    def _altered(self, die: Distribution, operation: Operation, dice: Dice) -> Distribution:
        """One die after an operation that treats every die alike."""
        number = operation.selectors[0].number
        if operation.action is Action.MINIMUM:
            return self._mapped(die, lambda value: max(value, number))
        if operation.action is Action.MAXIMUM:
            return self._mapped(die, lambda value: min(value, number))
        if operation.action not in (Action.REROLL, Action.REROLL_ONCE) or operation.reach.by_rank:
            raise _Impractical
        self._spend(4 * dice.sides * _STEPS_PER_OUTCOME)
        again = operation.action is Action.REROLL
        faces = [value for value in dice.values if not (again and operation.reach.accepts(value))]
        # So generous that the chance of needing more is far below what is ever shown.
        self._expect_dice(2 * (dice.count + 20) * dice.sides // len(faces) if again else dice.count)
        standing = {value: weight for value, weight in die.items() if not operation.reach.accepts(value)}
        rerolled = die.denominator() - sum(standing.values())
        weights = {value: weight * len(faces) for value, weight in standing.items()}
        return icepool.Die(weights | {face: weights.get(face, 0) + rerolled for face in faces if rerolled})

    def _sum(self, die: Distribution, count: int) -> Distribution:
        spread = die.max_outcome() - die.min_outcome()
        outcomes = count + spread * count * count // 2
        self._spend(count * _STEPS_PER_CALL + outcomes * (len(die) + _STEPS_PER_OUTCOME))
        # icepool's own `count @ die` recurses once for each die.
        return reduce(operator.add, [die] * count, icepool.Die([0]))

    def _sum_of_ranks(self, die: Distribution, count: int, ranks: range) -> Distribution:
        if not ranks:
            return icepool.Die([0])
        if len(die) > _MOST_POOL_SIDES:
            raise _Impractical
        depth = min(ranks.stop, count - ranks.start)
        self._spend(4 * (len(die) * depth) ** 2 + len(die) * count * count // 2)
        return die.pool(count)[ranks.start : ranks.stop].sum()

    def _combined(
        self, left: Distribution, right: Distribution, combine: Callable[[float, float], float]
    ) -> Distribution:
        pairs = len(left) * len(right)
        self._spend(pairs * 2)
        self._afford(pairs * _STEPS_PER_OUTCOME)
        result = left.binary_operator(right, lambda first, second: finite(combine(first, second)))
        self._spend(len(result) * _STEPS_PER_OUTCOME)
        return result

    def _mapped(self, die: Distribution, change: Callable[[int], int]) -> Distribution:
        self._spend(len(die) * _STEPS_PER_OUTCOME)
        return die.unary_operator(change)

    def _spend(self, steps: int) -> None:
        self._afford(steps)
        self._steps += steps + _STEPS_PER_CALL

    def _afford(self, steps: int) -> None:
        if self._steps + steps > _BUDGET:
            raise _Impractical

    def _expect_dice(self, count: int) -> None:
        self._dice += count
        if self._dice > limits.MOST_DICE:
            raise _Impractical


def _kept_ranks(ranks: range, operation: Operation) -> range:
    """Which dice, counted from the lowest, are left after keeping or dropping at one end."""
    selector, *others = operation.selectors
    if others or operation.action not in (Action.KEEP, Action.DROP) or selector.kind not in ("h", "l"):
        raise _Impractical
    cut = selector.number if selector.kind == "l" else max(len(ranks) - selector.number, 0)
    keeps_low_end = (selector.kind == "l") == (operation.action is Action.KEEP)
    return ranks[:cut] if keeps_low_end else ranks[cut:]
