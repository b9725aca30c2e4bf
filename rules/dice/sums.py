"""Rearranges a sum, so that it says what was meant and adds up as it is shown."""

from collections.abc import Sequence

from rules.dice.errors import DiceError, Example
from rules.dice.syntax import (
    ARITHMETIC,
    COMPARISONS,
    Chain,
    Dice,
    Group,
    Node,
    Noted,
    Number,
    Signed,
    is_comparison,
)

Term = tuple[str, Node]


def bare(node: Node) -> Node:
    """Return a node without its notes."""
    while isinstance(node, Noted):
        node = node.operand
    return node


def tested(root: Node) -> Node:
    """Return the left side of a comparison, or the whole of any other roll."""
    return root.first if isinstance(root, Chain) and root.rest[0][0] in COMPARISONS else root


def terms_of(node: Node) -> list[Term]:
    """Return the terms of a sum with their signs. Anything else is one term."""
    is_sum = isinstance(node, Chain) and node.rest[0][0] in ("+", "-")
    return [("+", node.first), *node.rest] if isinstance(node, Chain) and is_sum else [("+", node)]


def constant(node: Node) -> float | None:
    """Return what a node comes to, if it is plain arithmetic."""
    node = bare(node)
    if isinstance(node, Group) and not node.is_set:
        return constant(node.members[0])
    if not isinstance(node, Chain):
        return node.value if isinstance(node, Number) else None
    value = constant(node.first)
    for symbol, operand in node.rest:
        right = constant(operand)
        try:
            value = None if value is None or right is None else ARITHMETIC[symbol](value, right)
        except ArithmeticError:
            return None
    return value


def term(symbol: str, operand: Node) -> Term:
    """Return a term of a sum with one sign: `- 1`, and not `+ -1`."""
    is_negative, operand = _unsigned(operand)
    return "-" if is_negative != (symbol == "-") else "+", operand


def signed(sign: str, operand: Node) -> Node:
    """Return an operand with one sign before it."""
    return Signed(*term(sign, operand))


def _unsigned(node: Node) -> tuple[bool, Node]:
    if isinstance(node, Signed):
        return node.sign == "-", node.operand
    if isinstance(node, Number) and node.value < 0:
        return True, Number(-node.value, node.text.removeprefix("-"))
    if isinstance(node, Noted):
        is_negative, operand = _unsigned(node.operand)
        return is_negative, Noted(operand, node.notes)
    if isinstance(node, Chain) and all(symbol in ("*", "/") for symbol, _ in node.rest):
        is_negative, first = _unsigned(node.first)
        return is_negative, Chain(first, node.rest)
    return False, node


def with_d20(d20: Dice, root: Node) -> Node:
    """Return the roll with a d20 at the start of its sum."""
    first, *rest = terms_of(tested(root))
    total = Chain(d20, [term(*first), *rest])
    return Chain(total, root.rest) if isinstance(root, Chain) and tested(root) is not root else total


def into_tests(node: Node, tests: Sequence[Node]) -> Node:
    """Move what is added to a saved comparison inside it: `hit+2` is `1d20+5+2>=15`."""
    if any(node is test for test in tests):
        return node
    if isinstance(node, Group):
        node.members = [into_tests(member, tests) for member in node.members]
    elif isinstance(node, Noted | Signed):
        node.operand = into_tests(node.operand, tests)
    elif isinstance(node, Chain):
        node.first = into_tests(node.first, tests)
        node.rest = [(symbol, into_tests(operand, tests)) for symbol, operand in node.rest]
        return _into_test(node, tests)
    return node


def _into_test(chain: Chain, tests: Sequence[Node]) -> Node:
    """Tests may be multiplied, as in `hit*sword`, and counted, as in `hit+hit`."""
    terms = [("+", chain.first), *chain.rest]
    found = [index for index, (_, node) in enumerate(terms) if any(bare(node) is test for test in tests)]
    symbol = chain.rest[0][0]
    if symbol in COMPARISONS and any(is_comparison(node) for _, node in terms):
        raise _compares_already()
    if len(found) in (0, len(terms)) or symbol not in ("+", "-", *COMPARISONS):
        return chain
    sign, group = terms.pop(found[0])
    if len(found) > 1 or sign == "-" or symbol in COMPARISONS:
        raise _compares_already()
    inner = bare(group)
    assert isinstance(inner, Group)
    test = inner.members[0]
    assert isinstance(test, Chain)
    (_, first), *rest = terms_of(test.first)
    return Chain(Chain(first, [*rest, *(term(*each) for each in terms)]), test.rest)


def _compares_already() -> DiceError:
    return DiceError(
        "A saved roll there has a target of its own, so it is a success or a failure and not a number.",
        Example("1d20+5>=12", "with the dice written out"),
    )
