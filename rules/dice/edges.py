"""Advantage and disadvantage."""

from collections.abc import Sequence

from rules.dice.limits import DiceError
from rules.dice.syntax import Action, Dice, Operation, Selector

#: These leave as many dice as they found, so the better of two can be kept after them.
_ONE_FOR_ONE = (Action.REROLL, Action.REROLL_ONCE, Action.MINIMUM, Action.MAXIMUM)


def give_edge(d20: Dice, edge: str) -> Dice:
    d20.count = 2
    d20.operations.append(_keep(edge))
    return d20


def apply_edges(edges: Sequence[str], terms: Sequence[Dice]) -> None:
    """Give the first lone d20, else the first pair, what words elsewhere in the roll asked for."""
    edge = edges[0]
    if len(edges) > 1 and any(other[0] != edge[0] for other in edges):
        raise _both()
    if terms and terms[0].sides == 20 and terms[0].count == 1 and not terms[0].operations:
        give_edge(terms[0], edge)
        return
    d20s = [dice for dice in terms if dice.sides == 20 and dice.count in (1, 2)]
    free = [dice for dice in d20s if all(operation.action in _ONE_FOR_ONE for operation in dice.operations)]
    if free:
        give_edge(min(free, key=lambda dice: dice.count), edge)
    elif any(_keep("dis" if edge.startswith("adv") else "adv") in dice.operations for dice in d20s):
        raise _both()
    elif not any(_keep(edge) in dice.operations for dice in d20s):
        raise DiceError(
            f"“{edge}” needs a plain d20 to roll twice. Try 1d20+5 {edge}, "
            "or (2d6, 2d6)kh1 for the better of two other rolls. For a label, put # before it."
        )


def _keep(edge: str) -> Operation:
    return Operation(Action.KEEP, [Selector("h" if edge.startswith("adv") else "l", 1)])


def _both() -> DiceError:
    return DiceError("That asks for both advantage and disadvantage, which cancel out. Try it with neither.")
