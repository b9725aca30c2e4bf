"""A place in the text of a roll, and the patterns of the notation."""

import re
import unicodedata
from collections.abc import Sequence

from rules.dice.errors import DiceError, Suggestion, quoted
from rules.dice.syntax import Dice, Group, Node
from rules.names import MINUS_SIGNS

EDGE_WORD = r"(adv(?:antage)?|dis(?:ad(?:v(?:antage)?)?)?)(?![\w'’])"
_WORD_ENDS = r"(?![^\W\d])"
_ACTION = r"rr|ro|ra|mi|ma|k|p|e|d(?=[hl])"
_COMPARISON = r"[<>]=?"
# The "d" of d6, d% or dF, but not of a word such as "dex".
_DICE_START = rf"d(?:\s*[0-9%]|f(?:{_WORD_ENDS}|(?=(?:{_ACTION}|cs)[hl<>=]*[0-9])))"
_WORD = r"[^\W\d_]++(?:['’-][^\W\d_]++)*+(?![\w%])"

# Where spaces could match in two ways the quantifier is possessive, or a failing match would try them all.
REPEATS = re.compile(rf"\s*([0-9]+)\s*x(?:{_WORD_ENDS}|(?={_DICE_START}|{EDGE_WORD}))")
SIGNS = re.compile(r"\s*[+-][\s+-]*")
DICE = re.compile(rf"\s*+([0-9]*+)(\s*+)(?={_DICE_START})d\s*([0-9]+|%|f)")
#: Most terms are a whole number or bare dice, well within the limits. The last group rules out a note.
SIMPLE_TERM = re.compile(
    r"\s*+([0-9]{1,3}+)(?:d([1-9][0-9]{0,5}+))?+(?=(\s*+(?:[-+#]|$))|\[|(?(2)(?!)|\s[^\Wd]))"
)
#: A die that is counted by the parentheses or the stat before it.
COUNTED_DIE = re.compile(r"(?:(?<=\))|(?<=level) |(?<=prof) )(d(?:[0-9]++|%))")
NUMBER = re.compile(r"\s*([0-9]+\.?[0-9]*|\.[0-9]+)")
NO_SIDES = re.compile(rf"\s*[0-9]*d{_WORD_ENDS}")
NAME = re.compile(r"\s*([^\W\d]+)")
#: One more word of a name. A hyphen joins only letters, or `sword-1` could be the name "sword 1".
NAME_GOES_ON = re.compile(r"(?:\s*+|['’]|-(?=[^\W\d]))(?:[^\W\d]++|[0-9]++(?!\w))")
EDGE = re.compile(rf"\s*(?:with\s+)?{EDGE_WORD}")
LEADING_EDGE = re.compile(rf"\s*{EDGE_WORD}\s+(?=([12]?d20(?![0-9]))|[^\W\d])")
OPEN, COMMA, CLOSE = re.compile(r"\s*\("), re.compile(r"\s*,"), re.compile(r"\s*\)")
NOTES = re.compile(r"\s*(\[[^\]]*\](?:\s*\[[^\]]*\])*)")
OPERATION = re.compile(rf"\s*({_ACTION})\s*+(?:([hl=]|{_COMPARISON}|)\s*([0-9]+)|([hl]){_WORD_ENDS})")
#: The "d1" of 4d6d1.
DROP_LOWEST = re.compile(r"d([0-9]++)")
WORD_OR_BANG = re.compile(r"\s*[a-z]|!")
# In 1d6!=3 the "!" belongs to the comparison. In 1d6!==3 it explodes.
BANG = re.compile(r"!(?!=(?!=))")
SUCCESS = re.compile(rf"\s*cs\s*+(?:({_COMPARISON})|==?)?\s*([0-9]+)")
# After a space, only a whole word of operators is notation, and not one like "k9" or "p2".
_SPACED_OPERATIONS = re.compile(
    rf"\s+(?![kpe]\s*[0-9])(?:(?:{_ACTION}|cs)\s*+(?:[hl]|[<>=]=?)?\s*[0-9]++)++(?!\w)"
)
# A mention or an emoji such as <@1> or <:axe:1> starts the label.
OPERATOR = re.compile(r"\s*(//|[<>=!]=|<(?![@#]|a?:)|[>+\-*/%])")
EMPHASIS = re.compile(rf"\s+\*(?:\*+(?=[^\W\d])|(?!{_DICE_START}|{EDGE_WORD})([^\W\d]+))")
#: A few words after a term, bare or in parentheses.
WORDS = re.compile(rf"(?:\s++|(?=[^\W\d_]{{4}}|\())(\()?({_WORD}(?:\s++{_WORD}){{0,5}}+)(?(1)\))")
#: A quick test of whether the roll may go on after such words.
WORDS_THEN_SYMBOL = re.compile(r"[^-+*/<>=0-9]++[-+*/<>=]")
#: What may follow those words: an operator, and then dice, a number or a name.
NEXT_TERM = re.compile(
    rf"(?P<gap>\s*+)(?P<symbol>//|[<>=!]=|[<>+\-*/])(?P<space>\s*+)(?:(?P<dice>\(*+[0-9]*+{_DICE_START})"
    r"|(?P<number>[0-9.]++(?!\w))(?P<last>\s*+(?:$|[#\[)]|[-+*/<>=]++\s*+[\w(]))?|(?P<name>[^\W\d]))"
)
#: Dice that are added or subtracted further on, before any label's mark.
LATER_DICE = re.compile(rf"[^#]{{0,80}}?[-+]\s*+[0-9]*+{_DICE_START}")
END = re.compile(r"\s*(?:$|#)")
# A tail that looks more like notation than like a label, such as the "r1" of 4d6r1.
MISTYPED = re.compile(
    rf"[^\s#]{{0,3}}[0-9]\S*|(?!dmg|hp)[a-z]{{1,3}}{_WORD_ENDS}\S*|(?:{_ACTION}|cs){_WORD_ENDS}\S*|\[\S*|\s*\)"
)
LABEL_MARK = re.compile(r"\s*[#!]")
LATER_MARK = re.compile(r"#|\s!\s|$")
LOST_BANG = re.compile(r"!|\s+!(?:\s*$|[!<>=0-9]|\s*[-+]\s*[0-9d]|p\b)")
MARKED_DICE = re.compile(rf"\s*+[#!]\s*+[0-9]*+{_DICE_START}")
NOTE = re.compile(r"\[([^\]]*+)\]")
PUNCTUATION = re.compile(r"[.,;:]++(?!\S)")


class Scanner:
    #: Where the latest `adv` or `dis` that followed a roll stops.
    edge_stop = -1
    repeats = 1
    #: Where the expression starts, after any repeats or `adv`.
    start = 0
    #: That `adv` or `dis`.
    leading_edge = ""
    #: Where the first comparison outside parentheses starts, or 0.
    compared_at = 0
    #: Where the name of each saved roll starts and stops, and what it stands for.
    recalls: tuple[tuple[int, int, Node], ...] = ()

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text, self._origins = plain(typed)
        self.at = 0
        #: The dice that have been read so far.
        self.terms: list[Dice] = []

    @property
    def sum_stop(self) -> int:
        """Return where the sum that has just been read stops, which is before any comparison."""
        return self.compared_at or self.at

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.at)
        if match:
            self.at = match.end()
        return match

    def take_operator(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.at)
        if not match or (self.text[self.at].isspace() and not self.peek(_SPACED_OPERATIONS)):
            return None
        self.at = match.end()
        return match

    def as_typed(self, start: int, stop: int) -> str:
        return self.typed[self._origins[start] : self._origins[stop]]

    def rewritten(self, start: int, stop: int, text: str) -> str:
        """Return all that was typed, with this text in the place of a part of it."""
        gap = " " if self.text[stop - 1 : stop].isspace() else ""
        lead = " " if start and start == self.start else ""
        return f"{self.as_typed(0, start)}{lead}{text}{gap}{self.as_typed(stop, len(self.text))}"

    def lead(self, repeats: int = 0) -> str:
        """Return the repeats that go before the expression: these, or else its own."""
        repeats = repeats or self.repeats
        return f"{repeats}x " if repeats > 1 else ""

    def spelt_out(self, start: int, stop: int) -> str:
        """Return a part of the plain text, with the dice of saved rolls in the place of their names."""
        text, whole = "", self.text[start:stop].strip()
        for first, past, node in self.recalls:
            if start <= first and past <= stop:
                if (
                    isinstance(node, Group)
                    and node.closing == ")"
                    and not node.is_set
                    and self.text[first:past] == whole
                ):
                    node = node.members[0]
                text += f"{self.text[start:first]}{node}"
                start = past
        return text + self.text[start:stop]

    def fault(self, problem: str, *suggestions: Suggestion) -> DiceError:
        """`problem` has a place for the text up to the fault."""
        return DiceError(f"{problem.format(quoted(self.as_typed(0, self.at)))}.", *suggestions)


#: What phones and web pages produce in the place of the plain characters of the notation.
_MEANT = {
    "-": MINUS_SIGNS + "ー",
    "+": "➕˖✚",
    "*": "×✕✖⨯∗⋅·∙⁎",
    "/": "÷∕⁄➗⧸",
    ">=": "≥⩾≧",
    "<=": "≤⩽≦",
    "!=": "≠",
    "[": "【",
    "]": "】",
    "": "\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}",
}
_PLAIN = {lookalike: plain for plain, lookalikes in _MEANT.items() for lookalike in lookalikes}
# Superscripts and fractions also decompose into digits, but 1d6² is not 1d62.
_RESTYLED = ("<wide>", "<small>", "<font>")


def plain(typed: str) -> tuple[str, Sequence[int]]:
    """The plain lower-case text, and where each of its characters, and its end, was typed."""
    if typed.isascii():
        return typed.lower(), range(len(typed) + 1)
    meant = [_meant(character) for character in typed]
    origins = [index for index, characters in enumerate(meant) for _ in characters]
    return "".join(meant), [*origins, len(typed)]


def _meant(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    match unicodedata.category(character):
        case "Pd":
            return "-"
        case "Nd":
            return str(unicodedata.decimal(character))
        case "Cf":
            return ""
    if unicodedata.decomposition(character).startswith(_RESTYLED):
        character = unicodedata.normalize("NFKC", character)
    return character.lower()
