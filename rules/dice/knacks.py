"""Gives a check what the roller's features do to it: advantage, a least face or total, or a bonus."""

from typing import Self

from rules.dice import sums
from rules.dice.edges import give_edge
from rules.dice.syntax import Action, Chain, Dice, Group, Node, Noted, Number, Operation, Selector
from rules.knacks import NO_KNACK, Knack

_KEEP_LOWEST = Operation(Action.KEEP, [Selector("l", 1)])


class Stat(int):
    """A modifier, for `Stats` to give where a check of it is more than a d20 and that number."""

    knack: Knack
    #: What an ability adds only in a check, and not to damage.
    in_check: int

    def __new__(cls, value: int, knack: Knack = NO_KNACK, in_check: int = 0) -> Self:
        stat = super().__new__(cls, value)
        stat.knack, stat.in_check = knack, in_check
        return stat


def bend(root: Node, d20: Dice, stat: Stat) -> Node:
    """Return a check of the stat, whose die is `d20`, with all that applies to it."""
    knack, total = stat.knack, sums.tested(root)
    is_whole = total is root
    if knack.advantage and _KEEP_LOWEST in d20.operations:
        d20.count = 1
        d20.operations.remove(_KEEP_LOWEST)
    elif knack.advantage and d20.count == 1:
        give_edge(d20, "adv")
    if knack.least_face > 1 and all(it.action is not Action.MINIMUM for it in d20.operations):
        d20.operations.append(Operation(Action.MINIMUM, [Selector("", knack.least_face)]))
    if stat.in_check:
        (_, first), *rest = sums.terms_of(total)
        total = Chain(first, [*rest, sums.term("+", _named(stat.in_check, "to checks"))])
    if knack.least_total is not None:
        least = _named(knack.least_total, "Indomitable Might")
        total = Group([total, least], True, [Operation(Action.KEEP, [Selector("h", 1)])])
    return Chain(total, root.rest) if isinstance(root, Chain) and not is_whole else total


def _named(value: int, note: str) -> Node:
    return Noted(Number(value, str(value)), f"[{note}]")
