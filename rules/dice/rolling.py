"""Works out an expression, a die at a time."""

from rules.dice import limits
from rules.dice.errors import DiceError, Example, quoted
from rules.dice.limits import finite
from rules.dice.parser import Saved, Stats, Wanted, parse
from rules.dice.pool import DicePool, Member, Pool
from rules.dice.results import Face, Piece, Result, Roll, Text
from rules.dice.syntax import ARITHMETIC, Chain, Dice, Group, Node, Noted, Number, is_comparison
from rules.table import Die, system_die


def roll(
    expression: str,
    die: Die | None = None,
    *,
    stats: Stats | None = None,
    saved: Saved | None = None,
    amount: bool = False,
) -> Roll:
    """Rolls what was typed, or raises `DiceError`. `stats` gives names such as `dex` their values.

    An `amount` of damage or healing needs no dice, so `+5` is then 5 and not a bonus that lacks its d20.
    """
    parsed = parse(expression, stats, saved, Wanted.AMOUNT if amount else Wanted.ANY)
    roller = Roller(die or system_die)
    results: tuple[Result, ...] = (roller.result(parsed.root),)
    for _ in range(1, parsed.repeats):
        results += (roller.result(parsed.root),)
    dice = tuple([(face.sides, face.face) for face in roller.faces])
    return Roll(str(parsed), parsed.label, results, dice)


class Roller:
    """One roll, whose repeats share the limit on dice."""

    def __init__(self, die: Die) -> None:
        self._die = die
        self.faces: list[Face] = []
        self._working: list[str | list[Face]] = []
        self._members: list[Member] = []
        #: The left side of the latest operation.
        self._left: float = 0
        self._unrounded: float = 0

    def result(self, root: Node) -> Result:
        result = Result(self.total(root), self.pieces())
        if is_comparison(root):
            result.compared = int(self._left) if self._left == int(self._left) else round(self._left, 4)
        elif self._unrounded != result.total:
            result.unrounded = round(self._unrounded, 4)
        return result

    def total(self, root: Node) -> int:
        self._working, self._members = [], []
        try:
            self._unrounded = self._value(root)
            return int(self._unrounded)
        except OverflowError:
            raise limits.too_large() from None

    def pieces(self) -> tuple[Piece, ...]:
        """The working of the latest total."""
        struck: set[int] = set()
        for member in self._members:
            if member.dropped:
                struck.update(range(member.start, member.stop))
        pieces: list[Piece] = []
        text = None
        for index, part in enumerate(self._working):
            dropped = index in struck
            if isinstance(part, list):
                pieces += _listed(part, dropped) if dropped or len(part) > 1 else part
                text = None
            elif text and text.dropped == dropped:
                text.text += part
            else:
                pieces.append(text := Text(part, dropped))
        return tuple(pieces)

    def _value(self, node: Node) -> float:
        if isinstance(node, Number):
            self._working.append(node.text)
            return node.value
        if isinstance(node, Dice):
            return self._dice_value(node)
        if isinstance(node, Chain):
            return self._chain(node)
        if isinstance(node, Noted):
            value = self._value(node.operand)
            self._working.append(f" {node.notes}")
            return value
        if isinstance(node, Group):
            return finite(self._group_pool(node).total())
        self._working.append(node.sign)
        value = self._value(node.operand)
        return -value if node.sign == "-" else value

    def _chain(self, chain: Chain) -> float:
        value = self._value(chain.first)
        for symbol, operand in chain.rest:
            self._working.append(f" {symbol} ")
            right = self._value(operand)
            if right == 0 and symbol in ("/", "//", "%"):
                fault = quoted(f"{symbol} {operand}")
                raise DiceError(f"{fault} would divide by zero.", Example("1d20/2"))
            self._left, value = value, ARITHMETIC[symbol](value, right)
            if isinstance(value, float):
                finite(value)
        return value

    def _dice_value(self, dice: Dice) -> float:
        faces = DicePool(dice, self._throw).items if dice.operations else self._throw(dice, dice.count)
        self._show(dice, faces)
        total = 0
        for face in faces:
            if not face.dropped:
                total += dice.success.accepts(face.value) if dice.success else face.value
        return total

    def _pool(self, node: Node) -> Pool[Face] | Pool[Member]:
        """What a keep or drop on parentheses around this node chooses from."""
        if isinstance(node, Dice) and not node.success:
            dice_pool = DicePool(node, self._throw)
            self._show(node, dice_pool.items)
            return dice_pool
        if isinstance(node, Group):
            return self._group_pool(node)
        if isinstance(node, Noted):
            pool = self._pool(node.operand)
            self._working.append(f" {node.notes}")
            return pool
        return Pool([self._member(node)])

    def _group_pool(self, group: Group) -> Pool[Face] | Pool[Member]:
        self._working.append("(")
        pool = self._set_pool(group.members) if group.is_set else self._pool(group.members[0])
        self._working.append(group.closing)
        for operation in group.operations:
            pool.thin(operation)
        return pool

    def _set_pool(self, nodes: list[Node]) -> Pool[Member]:
        members: list[Member] = []
        for node in nodes:
            if members:
                self._working.append(", ")
            members.append(self._member(node))
        return Pool(members)

    def _member(self, node: Node) -> Member:
        start = len(self._working)
        member = Member(self._value(node), start, len(self._working))
        self._members.append(member)
        return member

    def _throw(self, dice: Dice, count: int) -> list[Face]:
        if len(self.faces) + count > limits.MOST_DICE:
            raise limits.too_many_dice()
        die, sides, shift = self._die, dice.sides, dice.shift
        faces = []
        for _ in range(count):
            face = die(sides)
            faces.append(Face(sides, face, face + shift, shift))
        self.faces += faces
        return faces

    def _show(self, dice: Dice, faces: list[Face]) -> None:
        self._working += (f"{dice!s} (", faces, ")") if faces else (f"{dice!s} ()",)


def _listed(faces: list[Face], dropped: bool) -> list[Piece]:
    """Dice with commas between them."""
    if dropped:
        for face in faces:
            face.dropped = True
    pieces: list[Piece] = [Text(", ", dropped)] * (2 * len(faces) - 1)
    pieces[::2] = faces
    return pieces
