"""A roll whose words ask for something, and the ways to rewrite it whole."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.dice.errors import DiceError, Suggestion
from rules.dice.scanner import Scanner
from rules.dice.syntax import THINNING, Dice

_NUMBERS = "one two three four five six seven eight nine ten"
NUMBERS = {word: number for number, word in enumerate(_NUMBERS.split(), 1)}
_FIGURES = NUMBERS | {"thrice": 3, "triple": 3}
_FIGURE = re.compile(rf"(?<![0-9])[1-9][0-9]{{0,2}}(?![0-9])|\b(?:{'|'.join(_FIGURES)})")
#: Dice and their operators. A note is matched only to be passed over.
DICE = re.compile(
    r"\[[^\]]*+\]|(?<![a-z0-9])(?P<count>[0-9]*+) ?(?<![a-z])(?P<die>d ?(?:[0-9]++|%|f\b))"
    r"(?P<operators>(?:(?!cs)[a-z]{1,2}[<>=]*+[0-9]++|!(?!=)|[kd][hl]\b)*+)"
)
_LEFT_OVER = re.compile(r"\(\s*+\)|\[\s*+\]|^[\s,;:.!]++|(?:\b(?:with|and|then|for|to)\b|[\s,;:.!])++$")
_EDGE = re.compile(r"(?<!\S)(?:adv|dis)(?!\S)")


@dataclass(frozen=True, slots=True)
class Attempt:
    """Some words in a roll. All places are in the scanner's plain text."""

    scanner: Scanner
    #: Where the roll before the words stops, which is before any bracket.
    after: int
    start: int
    stop: int
    #: The latest dice before the words.
    terms: Sequence[Dice]
    #: The part of the words that asks for something, which a rewritten roll leaves out.
    cut: tuple[int, int]

    def about(self, start: int, stop: int) -> "Attempt":
        """Return it with this part of its words as the one that asks."""
        return replace(self, cut=(self.start + start, self.start + stop))

    @property
    def words(self) -> str:
        return self.scanner.text[self.start : self.stop]

    @property
    def asking(self) -> str:
        return self.scanner.text[slice(*self.cut)]

    @property
    def dice(self) -> Dice:
        """Return the latest dice."""
        return self.terms[-1] if self.terms else Dice(1, 6)

    @property
    def has_d20(self) -> bool:
        return any(dice.sides == 20 for dice in self.terms)

    @property
    def is_thinned(self) -> bool:
        return any(op.action in THINNING for dice in self.terms for op in dice.operations)

    @property
    def sum(self) -> str:
        """Return the roll before the words, without its repeats or its comparison."""
        return self.scanner.as_typed(self.scanner.start, self._sum_stop).strip()

    @property
    def factor(self) -> str:
        """Return the sum, in parentheses if it needs them."""
        roll = self.sum
        if roll.isalpha() and self.has_d20 and not self.scanner.recalls:
            roll = f"1d20+{roll}"
        return roll if roll.isalnum() else f"({roll})"

    @property
    def spelt_out(self) -> str:
        """Return the sum with all of its dice in sight: those of saved rolls, and a check's d20."""
        roll = self.scanner.spelt_out(self.scanner.start, self._sum_stop).strip()
        return f"1d20+{roll}" if self.has_d20 and not re.search(r"d ?20", roll) else roll

    @property
    def _sum_stop(self) -> int:
        return min(self.after, self.scanner.compared_at or self.after)

    def figure(self, default: int) -> int:
        found = _FIGURE.search(self.asking)
        return (_FIGURES.get(found[0]) or int(found[0])) if found else default

    def written(self, roll: str, repeats: int = 0) -> str:
        """Return the whole roll, with this in the place of its sum and without the part that asks."""
        typed = self.scanner.as_typed
        rest, mark, label = self._without(*self.cut).partition("#")
        lead, edge = self.scanner.lead(repeats), self.scanner.leading_edge
        whole = f"{roll}{typed(self._sum_stop, self.after)}"
        # Before parentheses, `adv` would be a d20 of its own.
        whole = f"{lead}{whole} {edge}" if roll.startswith("(") else f"{lead}{edge} {whole}"
        rest = _tidy(rest)
        return f"{whole}{'' if rest.startswith(')') else ' '}{rest} {mark}{label}"

    def with_operator(self, operator: str, *, chooses: bool = False) -> str:
        """Return the whole roll with an operator on its latest dice. One that `chooses` needs two dice."""
        roll = self.spelt_out
        terms = [term for term in DICE.finditer(roll) if term["die"]]
        if not terms:
            return ""
        several = [term for term in terms if int(term["count"] or 1) > 1]
        term = (several or terms[:1])[-1] if chooses else terms[-1]
        count = term["count"] if several or not chooses else "2"
        operators = term["operators"] + operator if chooses else operator + term["operators"]
        return self.written(f"{roll[: term.start()]}{count}{term['die']}{operators}{roll[term.end() :]}")

    def labelled(self, edge: str = "") -> str:
        """Return the whole roll, with this `adv` or `dis`, and with all of the words as its label."""
        typed = self.scanner.as_typed
        rest, _, label = self._without(self.start, self.stop).partition("#")
        words = typed(self.start, self.stop).strip(" ,;:")
        return f"{typed(0, self.after)} {_tidy(rest)} {edge} # {words} {label}"

    def refusal(self, problem: str, *suggestions: Suggestion) -> DiceError:
        """Return a refusal whose last suggestion is to make a label of the words."""
        edge = _EDGE.search(self.words) if self.has_d20 else None
        label = Suggestion(self.labelled(edge[0] if edge else ""), "for a label")
        return DiceError(problem, *suggestions, label)

    def _without(self, start: int, stop: int) -> str:
        typed = self.scanner.as_typed
        return f"{typed(self.after, start)} {typed(stop, len(self.scanner.text))}"


def _tidy(words: str) -> str:
    """Return what is left of some words, without the brackets and joints of a part that was cut out."""
    return _LEFT_OVER.sub("", _LEFT_OVER.sub("", words))
