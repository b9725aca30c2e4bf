"""Says how notation was read, where other rollers would read it otherwise."""

from collections.abc import Sequence
from dataclasses import replace

from rules.dice.limits import quoted
from rules.dice.syntax import COMPARISONS, Action, Chain, Dice, Node, Operation, Selector, Signed

_BY_RANK = {Action.KEEP: ("keep", "h", "highest"), Action.DROP: ("drop", "l", "lowest")}


def readings(root: Node, terms: Sequence[Dice]) -> list[str]:
    """One line for each kind of doubt."""
    found = [line] if (line := _by_face(terms)) else []
    if isinstance(root, Chain) and root.rest[0][0] in COMPARISONS and (line := _comparison(root)):
        found.append(line)
    while isinstance(root, Chain):
        root = root.first
    if isinstance(root, Signed) and (line := _signed_d20(root)):
        found.append(line)
    return found


def _by_face(terms: Sequence[Dice]) -> str | None:
    for dice in terms:
        for operation in dice.operations:
            selector = operation.selectors[0]
            if not selector.kind and operation.action in _BY_RANK and 0 < selector.number < dice.count:
                verb, kind, end = _BY_RANK[operation.action]
                ranked = Operation(operation.action, [Selector(kind, selector.number)])
                other = replace(dice, operations=[ranked if o is operation else o for o in dice.operations])
                return (
                    f"{quoted(str(dice))} {verb}s only dice that show {selector.number}. "
                    f"To {verb} the {end} {selector.number}, write {quoted(str(other))}."
                )
    return None


def _comparison(root: Chain) -> str | None:
    symbol, target = root.rest[0]
    if not isinstance(dice := root.first, Dice) or dice.success or symbol == "!=":
        return None
    test, actions = f"{symbol.replace('==', '')}{target}", [operation.action for operation in dice.operations]
    counting = f"count the dice that pass, write {quoted(f'{dice}cs{test}')}"
    if actions[-1:] == [Action.EXPLODE]:
        exploding = quoted(f"{replace(dice, operations=dice.operations[:-1])}e{test}")
        return (
            f"The sum of the dice is compared. To explode on those faces, write {exploding}; to {counting}."
        )
    if dice.count > 1 and not (dice.count == 2 and Action.KEEP in actions):
        return f"The sum of the dice is compared. To {counting}."
    return None


def _signed_d20(root: Signed) -> str | None:
    if not isinstance(d20 := root.operand, Dice) or (d20.count, d20.sides) != (1, 20):
        return None
    if root.sign == "+":
        return "The + before the d20 does nothing. For advantage, write “adv” or “2d20kh1”."
    return "The − before the d20 subtracts it. For disadvantage, write “dis” or “2d20kl1”."
