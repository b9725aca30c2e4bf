"""Reads dice notation, and refuses all that can be refused before a die is rolled."""

import re
from collections.abc import Callable

from rules.dice import limits
from rules.dice.limits import DiceError, finite, quoted
from rules.dice.lookalikes import plain
from rules.dice.syntax import (
    Action,
    Chain,
    Dice,
    Expression,
    Group,
    Node,
    Noted,
    Number,
    Operation,
    Selector,
    Signed,
)

Stats = Callable[[str], int | None]
"""A name in lower case in, its modifier out; None for a name that the sheet lacks."""

_WORD_ENDS = r"(?![^\W\d])"
_ACTION = r"rr|ro|ra|mi|ma|k|p|e|d(?=[hl])"
_COMPARISON = r"[<>]=?"
# The "d" of d6, d% or dF, but not of a word such as "dex".
_DICE_START = rf"d(?:\s*[0-9%]|f(?:{_WORD_ENDS}|(?=(?:{_ACTION}|cs)[hl<>=]*[0-9])))"
_EDGE_WORD = r"(adv(?:antage)?|dis(?:adv(?:antage)?)?)(?![\w'’])"

# Where spaces could match in two ways the quantifier is possessive, or a failing match would try them all.
_REPEATS = re.compile(rf"\s*([0-9]+)\s*x(?:{_WORD_ENDS}|(?={_DICE_START}|{_EDGE_WORD}))")
_SIGNS = re.compile(r"\s*[+-][\s+-]*")
_DICE = re.compile(rf"\s*+([0-9]*+)\s*+(?={_DICE_START})d\s*([0-9]+|%|f)")
_NUMBER = re.compile(r"\s*([0-9]+\.?[0-9]*|\.[0-9]+)")
_NO_SIDES = re.compile(rf"\s*[0-9]*d{_WORD_ENDS}")
_NAME = re.compile(r"\s*([^\W\d]+)")
_EDGE = re.compile(rf"\s*(?:with\s+)?{_EDGE_WORD}")
_LEADING_EDGE = re.compile(rf"\s*{_EDGE_WORD}\s+(?=1?d20\b)")
_OPEN, _COMMA, _CLOSE = re.compile(r"\s*\("), re.compile(r"\s*,"), re.compile(r"\s*\)")
_NOTES = re.compile(r"\s*(\[[^\]]*\](?:\s*\[[^\]]*\])*)")
_OPERATION = re.compile(rf"\s*({_ACTION})\s*+(?:([hl]|{_COMPARISON}|)\s*([0-9]+)|([hl]){_WORD_ENDS})")
_WORD_OR_BANG = re.compile(r"\s*[a-z]|!")
# In 1d6!=3 the "!" belongs to the comparison. In 1d6!==3 it explodes.
_BANG = re.compile(r"!(?!=(?!=))")
_SUCCESS = re.compile(rf"\s*cs\s*+(?:({_COMPARISON})|==?)?\s*([0-9]+)")
# After a space, only a whole word of operators is notation, and not one like "k9" or "p2".
_SPACED_OPERATIONS = re.compile(
    rf"\s+(?![kpe]\s*[0-9])(?:(?:{_ACTION}|cs)\s*+(?:[hl]|[<>=]=?)?\s*[0-9]++)++(?!\w)"
)
# A mention or an emoji such as <@1> or <:axe:1> starts the label.
_OPERATOR = re.compile(r"\s*(//|[<>=!]=|<(?![@#]|a?:)|[>+\-*/%])")
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "%": 2}
_EMPHASIS = re.compile(rf"\s+\*(?:\*+(?=[^\W\d])|(?!{_DICE_START}|{_EDGE_WORD})([^\W\d]+))")
# A tail that looks more like notation than like a label, such as the "r1" of 4d6r1.
_MISTYPED = re.compile(rf"[^\s#]{{0,3}}[0-9]\S*|(?:{_ACTION}|cs){_WORD_ENDS}\S*|\[\S*|\s*\)")
_LABEL_MARK = re.compile(r"\s*[#!]")
# As labels, these would make the table believe in a roll that was not made.
_MISLEADING = {
    re.compile(r"[\s,]*+(?:drop|keep)\s+(?:the\s+)?(?:[0-9]+\s+)?(?:low|high)(?:est)?\b"): (
        "Try 4d6dl1 to drop the lowest die, or 4d6kh3 to keep the highest three."
    ),
    re.compile(rf"\s*+,\s*+[0-9]*+{_DICE_START}"): "Try one roll at a time, or a sum such as 1d20+2d6.",
}

_FUDGE_SIDES, _FUDGE_SHIFT = 3, -2
_CLAMPS = (Action.MINIMUM, Action.MAXIMUM)
_THINNING = (Action.KEEP, Action.DROP)


def parse(typed: str, stats: Stats | None = None) -> Expression:
    if len(typed) > limits.MOST_CHARACTERS:
        raise DiceError(f"A roll can have {limits.MOST_CHARACTERS} characters at most, not {len(typed):,}.")
    return _Parser(typed, stats).expression()


class _Parser:
    def __init__(self, typed: str, stats: Stats | None) -> None:
        self._typed = typed
        self._text, self._origins = plain(typed)
        self._stats = stats
        self._at = 0
        self._depth = 0
        self._dice = 0
        #: The die that an `adv` or `dis` before or after the expression applies to.
        self._first_d20: Dice | None = None

    def expression(self) -> Expression:
        repeats = self._repeats() if "x" in self._text else 1
        edge = self._take(_LEADING_EDGE)
        root = self._chain(0)
        if self._first_d20 and (edge := edge or self._take(_EDGE)):
            self._give_edge(self._first_d20, edge[1])
        if repeats * self._dice > limits.MOST_DICE:
            raise limits.too_many_dice()
        return Expression(root, repeats, self._dice, self._label())

    def _repeats(self) -> int:
        match = self._take(_REPEATS)
        repeats = int(match[1]) if match else 1
        if not 1 <= repeats <= limits.MOST_REPEATS:
            raise DiceError(f"A roll can have 1 to {limits.MOST_REPEATS} repeats, as in 6x 4d6kh3.")
        return repeats

    def _chain(self, loosest: int) -> Node:
        """Operands joined by operators that bind at least this tightly."""
        node = self._operand()
        chain, level = None, None
        while match := _OPERATOR.match(self._text, self._at):
            symbol = match[1]
            precedence = _PRECEDENCE.get(symbol, 0)
            if precedence < loosest or (symbol == "*" and self._at_emphasis()):
                break
            self._at = match.end()
            if chain is None or precedence != level:
                node = chain = Chain(node, [])
                level = precedence
            chain.rest.append((symbol, self._chain(precedence + 1)))
        return node

    def _at_emphasis(self) -> bool:
        """Whether a star opens a label such as *ducks*, and does not multiply."""
        match = _EMPHASIS.match(self._text, self._at)
        if not match:
            return False
        return not match[1] or self._text.find("*", match.end()) >= 0

    def _operand(self) -> Node:
        signs = self._take(_SIGNS)
        node = self._atom()
        if "[" in self._text and (notes := self._take(_NOTES)):
            node = Noted(node, self._as_typed(*notes.span(1)))
        return Signed("-" if signs[0].count("-") % 2 else "+", node) if signs else node

    def _atom(self) -> Node:
        if match := self._take(_DICE):
            return self._dice_term(match[1], match[2])
        if self._take(_NO_SIDES):
            raise self._fault("The number of sides is missing after {}", "2d6")
        if match := self._take(_NUMBER):
            return Number(finite(float(match[1])) if "." in match[1] else int(match[1]), match[1])
        if self._take(_OPEN):
            return self._group()
        if match := self._take(_EDGE):
            return self._give_edge(Dice(0, 20), match[1])
        if match := self._take(_NAME):
            return self._stat(match[1])
        if self._text[: self._at].strip():
            raise self._fault("A number or a die is missing after {}", "1d20+5")
        if self._text.strip():
            first = quoted(self._typed.split()[0])
            raise DiceError(f"A roll starts with a die or a number, not {first}. Try 1d20+5.")
        raise DiceError("There is nothing to roll. Try 1d20+5.")

    def _stat(self, name: str) -> Node:
        if self._stats is None:
            problem = "is not dice, and a stat by name needs a character sheet"
        elif (value := self._stats(name)) is None:
            problem = "is neither dice nor a stat on the sheet"
        else:
            return Noted(Number(value, str(value)), f"[{name}]")
        raise DiceError(f"{quoted(name)} {problem}. Try 1d20+5, or 1d20+5 # words for a label.")

    def _group(self) -> Group:
        self._depth += 1
        if self._depth > limits.MOST_NESTING:
            raise DiceError(f"Parentheses can have {limits.MOST_NESTING} levels of nesting at most.")
        members: list[Node] = []
        is_set = False
        while not self._take(_CLOSE):
            members.append(self._chain(0))
            if self._take(_COMMA):
                is_set = True
            elif not _CLOSE.match(self._text, self._at):
                raise self._fault("A closing parenthesis is missing after {}", "(1d6+2)*3")
        self._depth -= 1
        return Group(members, is_set or not members, self._operations(None))

    def _dice_term(self, count: str, sides: str) -> Dice:
        if sides == "f":
            dice = Dice(int(count or 1), _FUDGE_SIDES, _FUDGE_SHIFT)
        else:
            dice = Dice(int(count or 1), 100 if sides == "%" else int(sides))
        if dice.count > limits.MOST_DICE:
            raise limits.too_many_dice()
        if dice.sides > limits.MOST_SIDES:
            raise DiceError(f"A die can have {limits.MOST_SIDES:,} sides at most.")
        if dice.sides == 0:
            raise self._fault("A die needs at least 1 side, and the one in {} has 0", "1d6")
        self._dice += dice.count
        if _WORD_OR_BANG.match(self._text, self._at):
            self._modify(dice)
        if not self._first_d20 and _is_plain_d20(dice):
            self._first_d20 = dice
        return dice

    def _modify(self, dice: Dice) -> None:
        if _is_plain_d20(dice) and (edge := self._take(_EDGE)):
            self._give_edge(dice, edge[1])
            return
        dice.operations = self._operations(dice)
        if match := self._take_operator(_SUCCESS):
            dice.success = Selector(match[1] or "", int(match[2]))
        _refuse_endless(dice)

    def _give_edge(self, d20: Dice, edge: str) -> Dice:
        """Turns a d20 into a roll with advantage or disadvantage."""
        self._dice += 2 - d20.count
        d20.count = 2
        d20.operations = [Operation(Action.KEEP, [Selector("h" if edge.startswith("adv") else "l", 1)])]
        return d20

    def _operations(self, dice: Dice | None) -> list[Operation]:
        operations: list[Operation] = []
        while _WORD_OR_BANG.match(self._text, self._at) and (step := self._operation(dice)):
            action, selector = step
            if dice is None and action not in _THINNING:
                raise self._fault("Parentheses can only keep or drop, so {} cannot be rolled", "(d4, d6)kh1")
            if action in _CLAMPS and selector.kind:
                raise self._fault("A minimum or maximum takes a plain number, unlike {}", "4d6mi2")
            if operations and operations[-1].action is action and action not in _CLAMPS:
                operations[-1].selectors.append(selector)
            else:
                operations.append(Operation(action, [selector]))
        return operations

    def _operation(self, dice: Dice | None) -> tuple[Action, Selector] | None:
        if match := self._take_operator(_OPERATION):
            action = Action.DROP if match[1] == "d" else Action(match[1])
            return action, Selector(match[4] or match[2], int(match[3] or 1))
        if dice and self._take(_BANG):
            return Action.EXPLODE, Selector("", dice.values[-1])
        return None

    def _label(self) -> str:
        rest = self._text[self._at :]
        if not rest:
            return ""
        for pattern, hint in _MISLEADING.items():
            if pattern.match(rest):
                words = quoted(self._as_typed(self._at, len(self._text)).strip())
                raise DiceError(f"{words} would only be a label. {hint}")
        if not self._take(_LABEL_MARK) and (self._take(_MISTYPED) or rest[0].isnumeric()):
            start = len(self._text) - len(rest)
            fault = quoted(self._as_typed(start, max(self._at, start + 1)))
            raise DiceError(
                f"{fault} makes no sense after {quoted(self._as_typed(0, start))}. "
                "Try 4d6kh3+2, with a space before any label."
            )
        return self._as_typed(self._at, len(self._text)).strip()

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self._text, self._at)
        if match:
            self._at = match.end()
        return match

    def _take_operator(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        spaced = self._text[self._at : self._at + 1].isspace()
        return None if spaced and not _SPACED_OPERATIONS.match(self._text, self._at) else self._take(pattern)

    def _as_typed(self, start: int, stop: int) -> str:
        return self._typed[self._origins[start] : self._origins[stop]]

    def _fault(self, problem: str, example: str) -> DiceError:
        """`problem` has a place for the text up to the fault."""
        return DiceError(f"{problem.format(quoted(self._as_typed(0, self._at)))}. Try {example}.")


def _is_plain_d20(dice: Dice) -> bool:
    return dice.count == 1 and dice.sides == 20 and not dice.operations


def _refuse_endless(dice: Dice) -> None:
    for operation in dice.operations if dice.count else ():
        if operation.action in _THINNING or operation.action in _CLAMPS:
            return  # Only the roll can tell whether a die is left to start on.
        if operation.never_ends(dice.values):
            raise limits.endless(str(dice))
