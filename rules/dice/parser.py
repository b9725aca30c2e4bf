"""Reads dice notation, and refuses all that can be refused before a die is rolled."""

from rules.dice import labels, limits
from rules.dice import scanner as patterns
from rules.dice.edges import apply_edges, give_edge
from rules.dice.limits import DiceError, finite, quoted
from rules.dice.readings import readings
from rules.dice.stats import ONLY_ADDED, StatReader
from rules.dice.syntax import COMPARISONS, Chain, Dice, Expression, Group, Node, Noted, Number, Signed
from rules.dice.terms import read_dice, read_operations
from rules.dice.words import Saved, Stats
from rules.sheet import ABILITY_WORDS

__all__ = ["Saved", "Stats", "parse"]

_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "%": 2}
_MOST_READINGS = 3


def parse(typed: str, stats: Stats | None = None, saved: Saved | None = None) -> Expression:
    if len(typed) > limits.MOST_CHARACTERS:
        raise DiceError(f"A roll can have {limits.MOST_CHARACTERS} characters at most, not {len(typed):,}.")
    parser = _Parser(typed, stats, saved)
    root, label = parser.read()
    dice = 0
    for term in parser.terms:
        dice += term.count
    if parser.repeats * dice > limits.MOST_DICE:
        raise limits.too_many_dice()
    remarks = readings(root, parser.terms) + parser.remarks
    shown = tuple(dict.fromkeys(remarks))[:_MOST_READINGS] if remarks else ()
    return Expression(root, parser.repeats, dice, label, shown)


class _Parser(StatReader):
    repeats = 1
    _depth = _outer_depth = 0
    #: Where the expression starts, after any repeats or `adv`.
    _start = 0
    #: The stat that the expression starts with.
    _check = ""
    #: Whether that stat is multiplied or divided, which makes it no check.
    _is_factor = False
    #: Such as the "3 d6" of `1d20+3 d6`.
    _split_term = ""
    #: The names and labels of the saved rolls that it uses, and their length in all.
    _titles: tuple[str, ...] = ()
    _recalled = 0
    #: The parentheses around a saved roll, which it does not need if it stands alone.
    _whole: Group | None = None

    def read(self) -> tuple[Node, str]:
        """The expression and its label."""
        if "x" in self.text:
            self._repeats()
        edge = patterns.LEADING_EDGE.match(self.text, self.at)
        if edge and (edge[2] or self.known_name(edge.end())):
            self.edges.append(edge[1])
            self.at = edge.end()
        self._start = self.at
        root = self._chain(0)
        if self._whole and root is self._whole:
            root = self._whole.members[0]
        if self._check and not self.has_d20:
            root = self._as_check(root)
        if not self.terms:
            self._doubt_no_dice(root)
        label = self._ending() if self.at < len(self.text) else ""
        if self._split_term:
            self._doubt_split_term()
        if self.edges:
            apply_edges(self.edges, self.terms)
        for note in self.bracket_notes:
            self.remarks += labels.idle_note(note)
        if self.names:
            self.doubt_idle_names()
        if self._titles:
            label = " · ".join(filter(None, dict.fromkeys([*self._titles, label])))
        return root, label

    def _ending(self) -> str:
        if self.has_d20 and (edge := self.take_edge()):
            self.edges.append(edge)
        return self.label()

    def _doubt_no_dice(self, root: Node) -> None:
        """A plain number gets no remark, since it is how a flat amount is given."""
        if self.peek(patterns.MARKED_DICE):
            advice = f"For repeats, write “{self.as_repeats()}”."
            self.remarks.append(f"No dice were rolled: those that follow are a label. {advice}")
        elif not self._check and (not isinstance(root, Number) or patterns.DICE.search(self.text, self.at)):
            self.remarks.append("No dice were rolled. For a d20 with a bonus, write “1d20+5”.")

    def _repeats(self) -> None:
        if match := self.take(patterns.REPEATS):
            self.repeats = int(match[1])
        if not 1 <= self.repeats <= limits.MOST_REPEATS:
            raise DiceError(f"A roll can have 1 to {limits.MOST_REPEATS} repeats, as in 6x 4d6kh3.")

    def _as_check(self, root: Node) -> Node:
        """`athletics` is a d20 and that bonus. `str+1d8` is damage."""
        if self._is_factor or (self.terms and self._check in ABILITY_WORDS):
            missing = "No d20 was" if self.terms else "No dice were"
            self.remarks.append(f"{missing} rolled. For a check, start with “1d20+{self._check}”.")
            return root
        self.terms.insert(0, d20 := Dice(1, 20))
        self.has_d20 = True
        return _after(d20, root)

    def _doubt_split_term(self) -> None:
        count, die = self._split_term.split(maxsplit=1)
        advice = f"Try {count}{die[:9]} for that many dice, or {count}+{die[:9]} to add one."
        if self.has_bare_words:
            raise DiceError(f"{quoted(self._split_term)} could be one term or two. {advice}")
        self.remarks.append(f"{quoted(self._split_term)} is read as one term. {advice}")

    def _chain(self, loosest: int) -> Node:
        """Operands joined by operators that bind at least this tightly."""
        node = self._operand()
        chain, level = None, None
        while self.at < len(self.text) and (match := patterns.OPERATOR.match(self.text, self.at)):
            symbol = match[1]
            precedence = _PRECEDENCE.get(symbol, 0)
            if precedence < loosest or (symbol == "*" and self._at_emphasis()):
                break
            self.at = match.end()
            if chain is None or precedence != level:
                node = chain = Chain(node, [])
                level = precedence
            operand = self._chain(precedence + 1)
            chain.rest.append(_term(symbol, operand) if self.names and precedence == 1 else (symbol, operand))
        return node

    def _at_emphasis(self) -> bool:
        """Whether a star opens a label such as *ducks*, and does not multiply."""
        match = self.peek(patterns.EMPHASIS)
        return match is not None and (not match[1] or self.text.find("*", match.end()) >= 0)

    def _operand(self) -> Node:
        signs = None
        if simple := patterns.SIMPLE_TERM.match(self.text, self.at):
            self.at = simple.end()
            count, sides, ending = simple.groups()
            node: Node = self._counted(Dice(int(count), int(sides))) if sides else Number(int(count), count)
            if ending is not None:
                return node
        else:
            if signs := patterns.SIGNS.match(self.text, self.at):
                self.at = signs.end()
            node = self._atom()
        if "[" in self.text and (notes := patterns.NOTES.match(self.text, self.at)):
            self.at = notes.end()
            node = Noted(node, self.bracketed(notes))
        if (self.has_bare_words or self._depth or patterns.WORDS_THEN_SYMBOL.match(self.text, self.at)) and (
            note := self.note(self._depth > 0)
        ):
            node = Noted(node, f"[{note}]")
        return Signed("-" if signs[0].count("-") % 2 else "+", node) if signs else node

    def _counted(self, dice: Dice) -> Dice:
        self.terms.append(dice)
        if dice.sides == 20:
            self.has_d20 = True
        return dice

    def _atom(self) -> Node:
        if match := patterns.DICE.match(self.text, self.at):
            self.at = match.end()
            if match[2] and self.terms:
                self._split_term = match[0].strip()
            return self._counted(read_dice(self, match[1], match[3]))
        if self.take(patterns.NO_SIDES):
            raise self.fault("The number of sides is missing after {}", "2d6")
        if match := self.take(patterns.NUMBER):
            return Number(finite(float(match[1])) if "." in match[1] else int(match[1]), match[1])
        if self.take(patterns.OPEN):
            return self._group()
        if match := self.take(patterns.EDGE):
            sign = self.text[: match.start()].rstrip()[-1:]
            if (sign == "+" and self.has_d20) or (sign == "-" and (self.has_d20 or self.names)):
                self.remarks.append(f"“{match[1]}” after a sign is a d20 of its own. Try 1d20+5 {match[1]}.")
            return self._counted(give_edge(Dice(1, 20), match[1]))
        if match := self.peek(patterns.NAME):
            return self._named(match[1], match.start(1))
        if self.text[: self.at].strip():
            raise self.fault("A number or a die is missing after {}", "1d20+5")
        if self.text.strip():
            first = quoted(self.typed.split()[0])
            raise DiceError(f"A roll starts with a die or a number, not {first}. Try 1d20+5.")
        raise DiceError("There is nothing to roll. Try 1d20+5.")

    def _named(self, word: str, start: int) -> Node:
        known = self.known_name(start)
        if known is None:
            raise self.unknown(word, start)
        is_first = not self.names and not self.text[self._start : start].strip()
        meaning, self.at = known
        name = self.name_at(start, self.at)
        if is_first and name in ABILITY_WORDS and (skill := self.skill_after(name)):
            name, meaning = skill
        self.names += (name,)
        if not is_first:
            self.doubt_dash(start, name, isinstance(meaning, str))
        if isinstance(meaning, str):
            return self._recall(self.as_typed(start, self.at), meaning, is_first)
        if is_first and name not in ONLY_ADDED:
            following = self.peek(patterns.OPERATOR)
            self._check = name
            multiplies = following is not None and _PRECEDENCE.get(following[1]) == 2
            self._is_factor = multiplies and not self._at_emphasis()
        return Noted(Number(meaning, str(meaning)), f"[{name}]")

    def _recall(self, name: str, typed: str, is_first: bool) -> Node:
        """A saved roll goes in parentheses, so that `sword*2` doubles all of it."""
        self._recalled += len(typed)
        if self._recalled > limits.MOST_CHARACTERS:
            raise DiceError(
                f"The saved rolls in one roll can have {limits.MOST_CHARACTERS} characters in all."
            )
        inner = _Parser(typed, self.stats, None)
        inner._outer_depth = self._depth
        try:
            root, label = inner.read()
        except DiceError as error:
            raise DiceError(f"The saved roll {quoted(name)} cannot be rolled. {error}") from None
        if inner.repeats > 1:
            if not is_first or self.repeats > 1:
                raise DiceError(f"The saved roll {quoted(name)} has repeats, so it must come first.")
            self.repeats = inner.repeats
        self.terms += inner.terms
        self.has_d20 = self.has_d20 or inner.has_d20
        self.remarks += inner.remarks
        self._titles += (name, label) if label.casefold() != name.casefold() else (name,)
        if not isinstance(root, Chain):
            return root
        self._whole = Group([root], False, [])
        return self._whole

    def _group(self) -> Group:
        self._depth += 1
        if self._outer_depth + self._depth > limits.MOST_NESTING:
            raise DiceError(f"Parentheses can have {limits.MOST_NESTING} levels of nesting at most.")
        members: list[Node] = []
        is_set = False
        while not self.take(patterns.CLOSE):
            members.append(self._chain(0))
            if self.take(patterns.COMMA):
                is_set = True
            elif not self.peek(patterns.CLOSE):
                raise self.fault("A closing parenthesis is missing after {}", "(1d6+2)*3")
        self._depth -= 1
        return Group(members, is_set or not members, read_operations(self, None))


def _term(symbol: str, operand: Node) -> tuple[str, Node]:
    """A negative stat is subtracted: `- 1`, not `+ -1`."""
    stat = operand
    while isinstance(stat, Noted):
        stat = stat.operand
    if not isinstance(stat, Number) or stat.value >= 0:
        return symbol, operand
    stat.value, stat.text = -stat.value, stat.text.removeprefix("-")
    return "-" if symbol == "+" else "+", operand


def _after(d20: Dice, node: Node) -> Node:
    """The sum that starts with a stat, with a d20 before it."""
    if not isinstance(node, Chain):
        return Chain(d20, [_term("+", node)])
    if node.rest[0][0] in COMPARISONS:
        return Chain(_after(d20, node.first), node.rest)
    if node.rest[0][0] in "+-":
        return Chain(d20, [_term("+", node.first), *node.rest])
    return Chain(d20, [("+", node)])
