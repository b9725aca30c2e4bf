"""An expression as it was understood. `str` of any node is notation that means the same."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "<": lambda left, right: int(left < right),
    ">": lambda left, right: int(left > right),
    "<=": lambda left, right: int(left <= right),
    ">=": lambda left, right: int(left >= right),
    "==": lambda left, right: int(left == right),
    "!=": lambda left, right: int(left != right),
}
COMPARISONS = ("<", ">", "<=", ">=", "==", "!=")


class Action(StrEnum):
    KEEP = "k"
    DROP = "p"
    REROLL = "rr"
    REROLL_ONCE = "ro"
    EXPLODE = "e"
    EXPLODE_ONCE = "ra"
    MINIMUM = "mi"
    MAXIMUM = "ma"


REPEATING = (Action.REROLL, Action.EXPLODE)
THINNING = (Action.KEEP, Action.DROP)


@dataclass(slots=True)
class Selector:
    #: "h" or "l" for so many of the highest or lowest, a comparison, or "" for one value.
    kind: str
    number: int

    def accepts(self, value: int) -> bool:
        return bool(ARITHMETIC[self.kind or "=="](value, self.number))

    def __str__(self) -> str:
        return f"{self.kind}{self.number}"


@dataclass(slots=True)
class Reach:
    """Which dice several selectors pick between them, in a form that tests a die in one step."""

    below: float = -math.inf
    above: float = math.inf
    values: set[int] = field(default_factory=set)
    highest: int = 0
    lowest: int = 0

    def add(self, selector: Selector) -> None:
        match selector.kind:
            case "h":
                self.highest = max(self.highest, selector.number)
            case "l":
                self.lowest = max(self.lowest, selector.number)
            case "<" | "<=":
                self.below = max(self.below, selector.number + (selector.kind == "<="))
            case ">" | ">=":
                self.above = min(self.above, selector.number - (selector.kind == ">="))
            case _:
                self.values.add(selector.number)

    @property
    def by_rank(self) -> bool:
        return bool(self.highest or self.lowest)

    def accepts(self, value: float) -> bool:
        return value < self.below or value > self.above or value in self.values


@dataclass(slots=True)
class Operation:
    """One action. Written several times in a row, as in `kh1kl1`, it acts once on all that is selected."""

    action: Action
    selectors: list[Selector]
    _reach: Reach | None = field(default=None, init=False, compare=False)

    @property
    def reach(self) -> Reach:
        if self._reach is None:
            self._reach = Reach()
            for selector in self.selectors:
                self._reach.add(selector)
        return self._reach

    def never_ends(self, values: range) -> bool:
        """Whether it rolls for ever once it has started on a die with these values."""
        if self.action not in REPEATING:
            return False
        reach = self.reach
        if reach.by_rank and self.action is Action.REROLL:
            return True
        between = range(int(max(values[0], reach.below)), int(min(values[-1], reach.above)) + 1)
        return reach.values.issuperset(between)

    def __str__(self) -> str:
        if len(self.selectors) == 1 and not self.selectors[0].kind and self.action in THINNING:
            return f"{self.action!s}={self.selectors[0].number}"
        text = ""
        for selector in self.selectors:
            text += f"{self.action!s}{selector.kind}{selector.number}"
        return text


@dataclass(slots=True)
class Number:
    value: float
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(slots=True)
class Dice:
    count: int
    sides: int
    #: What is added to a face to give its value: a Fudge die is a d3 less 2.
    shift: int = 0
    operations: list[Operation] = field(default_factory=list)
    #: With this, the dice are worth how many of them it accepts.
    success: Selector | None = None
    _text: str = field(default="", init=False, compare=False)

    @property
    def values(self) -> range:
        return range(1 + self.shift, self.sides + 1 + self.shift)

    def __str__(self) -> str:
        # Remembered, because every repeat and every simulated trial shows it.
        if not self._text:
            operations = "".join(map(str, self.operations)) if self.operations else ""
            success = f"cs{self.success}" if self.success else ""
            self._text = f"{self.count}d{'F' if self.shift else self.sides}{operations}{success}"
        return self._text


@dataclass
class Group:
    """Parentheses. With a comma they are a set; without, operations reach the dice or set inside."""

    members: list["Node"]
    is_set: bool
    operations: list[Operation]

    @cached_property
    def closing(self) -> str:
        comma = "," if self.is_set and len(self.members) == 1 else ""
        return f"{comma}){''.join(map(str, self.operations))}"

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.members))}{self.closing}"


@dataclass(slots=True)
class Noted:
    operand: "Node"
    #: As typed, with the brackets.
    notes: str

    def __str__(self) -> str:
        return f"{self.operand!s} {self.notes}"


@dataclass(slots=True)
class Signed:
    sign: str
    operand: "Node"

    def __str__(self) -> str:
        return f"{self.sign}{self.operand}"


@dataclass(slots=True)
class Chain:
    """Operators of one precedence, worked left to right. It is flat so that a long sum needs no recursion."""

    first: "Node"
    rest: list[tuple[str, "Node"]]

    def __str__(self) -> str:
        text = str(self.first)
        for symbol, operand in self.rest:
            text += f" {symbol} {operand!s}"
        return text


Node = Number | Dice | Group | Noted | Signed | Chain


def is_comparison(node: Node) -> bool:
    return isinstance(node, Chain) and node.rest[0][0] in COMPARISONS and len(node.rest) == 1


@dataclass(slots=True)
class Expression:
    root: Node
    repeats: int
    #: In one repeat, before any reroll or explosion.
    dice: int
    label: str

    def __str__(self) -> str:
        return f"{self.repeats}x {self.root}" if self.repeats > 1 else str(self.root)
