"""Reads dice notation, and refuses all that can be refused before a die is rolled."""

from enum import Enum, auto

from rules.dice import doubts, labels, limits, sums
from rules.dice import scanner as patterns
from rules.dice.checks import CheckReader
from rules.dice.edges import apply_edges, give_edge, take_edge
from rules.dice.errors import DiceError, Example, Suggestion, quoted
from rules.dice.limits import finite
from rules.dice.suggesting import keep_working
from rules.dice.syntax import Chain, Dice, Expression, Group, Node, Noted, Number, is_comparison
from rules.dice.terms import read_dice, read_operations
from rules.dice.unknown import unknown
from rules.dice.words import Saved, Stats
from rules.sheet import ABILITY_WORDS

__all__ = ["Saved", "Stats", "Wanted", "parse"]

_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "%": 2}


class Wanted(Enum):
    """What the text was asked for as, which decides what a roll without dice means."""

    #: Even `20` lacks its die.
    DICE = auto()
    #: `20` is a number, but `+5` lacks its d20.
    ANY = auto()
    #: `+5` is a number too.
    AMOUNT = auto()


def parse(
    typed: str, stats: Stats | None = None, saved: Saved | None = None, wanted: Wanted = Wanted.ANY
) -> Expression:
    """Return what was typed as it is understood, or raise a `DiceError` whose suggestions all work."""
    try:
        return _parse(typed, stats, saved, wanted)
    except DiceError as error:
        keep_working(error, typed, lambda text: _parse(text, stats, saved, wanted))
        raise


def _parse(typed: str, stats: Stats | None, saved: Saved | None, wanted: Wanted) -> Expression:
    if len(typed) > limits.MOST_CHARACTERS:
        raise DiceError(f"A roll can have {limits.MOST_CHARACTERS} characters at most, not {len(typed):,}.")
    parser = _Parser(typed, stats, saved)
    root, label = parser.read(wanted)
    dice = 0
    for term in parser.terms:
        dice += term.count
    if parser.repeats * dice > limits.MOST_DICE:
        raise limits.too_many_dice()
    return Expression(root, parser.repeats, dice, label)


class _Parser(CheckReader):
    _depth = _outer_depth = 0
    #: Whether a term may be negative in itself.
    _has_signs = False
    #: The names and labels of the saved rolls that it uses, and their length in all.
    _titles: tuple[str, ...] = ()
    _recalled = 0
    #: The parentheses around a saved roll, which it does not need if it stands alone.
    _whole: Group | None = None
    #: Whether it is a saved roll that is added to a d20, so that a check in it needs no other.
    _borrows_d20 = False
    #: The saved rolls that are comparisons.
    _tests: tuple[Node, ...] = ()

    def read(self, wanted: Wanted) -> tuple[Node, str]:
        """The expression and its label."""
        if "x" in self.text:
            self._repeats()
        edge = patterns.LEADING_EDGE.match(self.text, self.at)
        if edge and (edge[2] or self.known_name(edge.end())):
            self.edges.append(edge[1])
            self.at, self.leading_edge = edge.end(), edge[1]
        self.start = self.at
        root = self._chain(0)
        stop = self.at
        if self._tests:
            root = sums.into_tests(root, self._tests)
        if self.stat_terms and not self.has_d20:
            root = self.as_check(root)
        if not self.terms and not self.names:
            self._refuse_no_dice(root, wanted)
        if self._has_signs or self.compared_at or "/" in self.text or "*" in self.text:
            doubts.refuse_doubtful(self, root)
        if self._whole and root is self._whole:
            root = self._whole.members[0]
        label = self._ending() if self.at < len(self.text) else ""
        if self.edges and not (self._borrows_d20 and all(dice.sides != 20 for dice in self.terms)):
            apply_edges(self.edges, self, stop)
            self.edges = []
        for note in self.bracket_notes:
            if asked := labels.check_note(note):
                apply_edges([asked], self, stop)
        if self.names:
            self.refuse_idle_names()
            root = self.with_knack(root, label)
        elif self.wordings and self.has_d20:
            self.refuse_lost_bonus(self.compared_at or stop)
        if self._titles:
            label = " · ".join(filter(None, dict.fromkeys([*self._titles, label])))
        return root, label

    def _ending(self) -> str:
        if self.has_d20 and (edge := take_edge(self)):
            self.edges.append(edge)
        return self.label()

    def _refuse_no_dice(self, root: Node, wanted: Wanted) -> None:
        if isinstance(root, Number) and self.peek(patterns.MARKED_DICE):
            raise self.fault("The dice after {} would only be a label", Example("3x 1d20", "for repeats"))
        if wanted is not Wanted.AMOUNT:
            doubts.refuse_lone_bonus(self, root)
        if wanted is Wanted.DICE and isinstance(root, Number):
            stop = self.at
            self.label()  # Its words may hold the dice, as in `4 3d6`.
            self.at = stop
            raise doubts.lone_number(self, root)

    def _repeats(self) -> None:
        if match := self.take(patterns.REPEATS):
            self.repeats = int(match[1])
        if not 1 <= self.repeats <= limits.MOST_REPEATS:
            raise DiceError(f"A roll can have 1 to {limits.MOST_REPEATS} repeats.", Example("6x 4d6kh3"))

    def _chain(self, loosest: int) -> Node:
        """Operands joined by operators that bind at least this tightly."""
        node = self._operand()
        chain, level = None, None
        while self.at < len(self.text) and (match := patterns.OPERATOR.match(self.text, self.at)):
            symbol = match[1]
            precedence = _PRECEDENCE.get(symbol, 0)
            if precedence < loosest or (symbol == "*" and self._at_emphasis()):
                break
            if not precedence and not self._depth and not self.compared_at:
                self.compared_at = self.at
            self.at = match.end()
            if chain is None or precedence != level:
                node = chain = Chain(node, [])
                level = precedence
            operand = self._chain(precedence + 1)
            has_two_signs = self._has_signs and precedence == 1
            chain.rest.append(sums.term(symbol, operand) if has_two_signs else (symbol, operand))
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
                self.at, self._has_signs = signs.end(), True
            start = self.at
            node = self._atom()
            if not isinstance(node, Dice) and (die := self.peek(patterns.COUNTED_DIE)):
                raise doubts.computed_count(self, start, node, die)
        if "[" in self.text and (notes := patterns.NOTES.match(self.text, self.at)):
            self.at = notes.end()
            node = Noted(node, self.bracketed(notes))
        if (self.has_bare_words or self._depth or patterns.WORDS_THEN_SYMBOL.match(self.text, self.at)) and (
            note := self.note(self._depth > 0)
        ):
            node = Noted(node, f"[{note}]")
        return sums.signed("-" if signs[0].count("-") % 2 else "+", node) if signs else node

    def _counted(self, dice: Dice) -> Dice:
        self.terms.append(dice)
        if dice.sides == 20:
            self.has_d20 = True
        return dice

    def _atom(self) -> Node:
        if match := patterns.DICE.match(self.text, self.at):
            self.at = match.end()
            if match[1] and match[2] and self.terms and not self.text[match.start(3) - 1].isspace():
                raise doubts.split_term(self, match)
            return self._counted(read_dice(self, match[1], match[3]))
        if self.take(patterns.NO_SIDES):
            raise self.fault("The number of sides is missing after {}", Example("2d6"))
        if match := self.take(patterns.NUMBER):
            return Number(finite(float(match[1])) if "." in match[1] else int(match[1]), match[1])
        if self.take(patterns.OPEN):
            return self._group()
        if match := self.take(patterns.EDGE):
            sign = self.text[: match.start()].rstrip()[-1:]
            if (sign == "+" and self.has_d20) or (sign == "-" and (self.has_d20 or self.names)):
                raise doubts.signed_edge(self, match, sign)
            return self._counted(give_edge(Dice(1, 20), match[1]))
        if match := self.peek(patterns.NAME):
            return self._named(match[1], match.start(1))
        if self.text[: self.at].strip():
            raise self.fault("A number or a die is missing after {}", Example("1d20+5"))
        if self.text.strip():
            first = quoted(self.typed.split()[0])
            raise DiceError(f"A roll starts with a die or a number, not {first}.", Example("1d20+5"))
        raise DiceError("There is nothing to roll.", Example("1d20+5"))

    def _named(self, word: str, start: int) -> Node:
        known = self.known_name(start)
        if known is None:
            raise unknown(self, word, start)
        is_first = not self.names and not self.text[self.start : start].strip()
        meaning, self.at = known
        name = self.name_at(start, self.at)
        if is_first and name in ABILITY_WORDS and (skill := self.skill_after(name, start)):
            name, meaning = skill
        self.names += (name,)
        self.name_span, self._has_signs = (start, self.at), True
        if not is_first:
            self.refuse_dash(start, name, isinstance(meaning, str))
        if isinstance(meaning, str):
            node = self._recall(self.as_typed(start, self.at), meaning, is_first)
            self.recalls += ((start, self.at, node),)
            return node
        if not self.compared_at or not (self.terms or self.stat_terms):
            self.stat_terms += (name,)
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
        is_added = self.text[: self.name_span[0]].rstrip().endswith("+")
        inner.has_d20 = inner._borrows_d20 = self.has_d20 and is_added
        try:
            root, label = inner.read(Wanted.AMOUNT)
        except DiceError as error:
            keep_working(error, typed, lambda text: _parse(text, self.stats, None, Wanted.ANY))
            problem = f"The saved roll {quoted(name)} must be saved again in another form. {error.problem}"
            raise DiceError(problem, *error.suggestions) from None
        if inner.repeats > 1:
            if not is_first or self.repeats > 1:
                raise DiceError(f"The saved roll {quoted(name)} has repeats, so it must come first.")
            self.repeats = inner.repeats
        self.terms += inner.terms
        self.edges += inner.edges
        self.has_d20 = self.has_d20 or inner.has_d20
        self._titles += (name, label) if label.casefold() != name.casefold() else (name,)
        if not isinstance(root, Chain):
            return root
        self._whole = Group([root], False, [])
        if is_comparison(root):
            self._tests += (self._whole,)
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
                raise self.fault(
                    "A closing parenthesis is missing after {}",
                    Suggestion(self.rewritten(self.at, self.at, ")")),
                    Example("(1d6+2)*3"),
                )
        self._depth -= 1
        inside = sums.bare(members[0]) if members and not is_set else None
        size = inside.count if isinstance(inside, Dice) else len(members)
        return Group(members, is_set or not members, read_operations(self, None, size))
