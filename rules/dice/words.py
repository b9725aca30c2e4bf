"""Reads the words of a roll: names, notes between its terms, and its label."""

import re
from collections.abc import Callable

from rules.dice import edges, labels
from rules.dice import scanner as patterns
from rules.dice.attempts import Attempt
from rules.dice.errors import DiceError, Example, LastResort, Suggestion, quoted
from rules.dice.scanner import Scanner
from rules.names import NAME_LIMIT
from rules.sheet import ABILITY_WORDS

Stats = Callable[[str], int | None]
"""A name in lower case in, its modifier out; None for a name that the sheet lacks."""
Saved = Callable[[str], str | None]
"""A name in lower case in, the roll that is saved under it out; None if there is none."""

_MOST_NAME_WORDS = NAME_LIMIT // 2
_LONGEST_LAST_NOTE = 2
_RECALLED_TERMS = 10


class WordReader(Scanner):
    has_d20 = False

    def __init__(self, typed: str, stats: Stats | None, saved: Saved | None) -> None:
        super().__init__(typed)
        self.stats, self.saved = stats, saved
        #: Each `adv` or `dis` that stood apart from its d20.
        self.edges: list[str] = []
        #: Whether there were words with no `#` or brackets to set them off.
        self.has_bare_words = False
        #: For each note and the bare part of the label: where the roll before it stops, its start and stop.
        self.wordings: list[tuple[int, int, int]] = []
        #: Judged at the end, since an `adv` may yet do what one of them says.
        self.bracket_notes: list[Attempt] = []

    def known_name(self, start: int) -> tuple[int | str, int] | None:
        """The stat or saved roll with the longest name that starts here, and where that name stops."""
        if not self.stats and not self.saved:
            return None
        stops, stop = list[int](), start
        while len(stops) < _MOST_NAME_WORDS and (word := patterns.NAME_GOES_ON.match(self.text, stop)):
            stops.append(stop := word.end())
        for stop in reversed(stops):
            name = " ".join(self.text[start:stop].split())
            if self.stats and (bonus := self.stats(name)) is not None:
                return bonus, stop
            if self.saved and (roll := self.saved(name)) is not None:
                return roll, stop
        return None

    def bracketed(self, notes: re.Match[str]) -> str:
        """Notes in brackets, as typed."""
        start, stop = notes.span(1)
        self.wordings.append((notes.start(), start + 1, stop - 1))
        if not labels.is_plain(notes[1][1:-1]):
            found = patterns.NOTE.finditer(self.text, start, stop)
            self.bracket_notes += [self.attempt(notes.start(), *note.span(1)) for note in found]
        return self.as_typed(start, stop)

    def note(self, in_parentheses: bool) -> str:
        """Takes the words after a term if the roll goes on after them, as in `1d8 slashing + 2d6`."""
        match = self.peek(patterns.WORDS)
        if not match or not self._is_note(match, in_parentheses):
            return ""
        self.at = match.end()
        note = self._bare_words(match.start(), *match.span(2))
        self.has_bare_words = self.has_bare_words or bool(note)
        return note

    def _is_note(self, match: re.Match[str], in_parentheses: bool) -> bool:
        if in_parentheses:
            return True
        term = patterns.NEXT_TERM.match(self.text, match.end())
        words = match[2].split()
        if not term:
            is_last = patterns.END.match(self.text, match.end()) is not None
            return is_last and self.has_bare_words and len(words) <= _LONGEST_LAST_NOTE
        symbol = term["symbol"]
        if term["name"]:
            name = patterns.NAME.match(self.text, term.start("name"))
            is_stat = name and (name[1] in ABILITY_WORDS or self.known_name(name.start()))
            return symbol == "+" and bool(is_stat)
        if term["dice"] or words[-1] in labels.DAMAGE_WORDS or patterns.EDGE.fullmatch(words[-1]):
            return True
        if symbol == "-" and (match[1] or patterns.LATER_DICE.match(self.text, term.end("symbol"))):
            return True
        if words[-1] in edges.LEADS_A_PHRASE or (symbol == "-" and not term["gap"]):
            return False
        if symbol not in "+-":
            return term["last"] is not None
        # "1d20 stealth +5" lacks its bonus, while "1d20+7 longsword +1" may only name the sword.
        has_bonus = self.text.rfind("+", 0, self.at) >= 0 or self.text.rfind("-", 0, self.at) >= 0
        is_operator = bool(term["space"]) or not term["gap"]
        if term["last"] is None:
            return symbol == "+" and is_operator
        return is_operator or not has_bonus

    def label(self) -> str:
        end = len(self.text)
        if self.at == self.edge_stop != end:
            self.take(patterns.PUNCTUATION)
        start = self.at
        if start == end:
            return ""
        rest = self.text[start:]
        if rest.startswith(("#", " #")) and self.terms:
            return self.as_typed(start + rest.index("#") + 1, end).strip()
        if rest[0] == " " and labels.is_plain(rest) and not rest.isspace():
            self.wordings.append((start, start, end))
            self.has_bare_words = True
            return self.as_typed(start, end).strip()
        if self.peek(patterns.LOST_BANG):
            raise self._lost_bang()
        if self.take(patterns.LABEL_MARK):
            return self.as_typed(self.at, end).strip()
        first = self.text[start]
        if first.isnumeric():
            labels.refuse_fraction(self.attempt(start, start, end))
        if self.take(patterns.MISTYPED) or first.isnumeric() or (first.isalpha() and not self.terms):
            raise self._mistyped(start)
        mark = patterns.LATER_MARK.search(self.text, start)
        stop = mark.start() if mark else end
        words = self._bare_words(start, start, stop)
        labels.refuse_signs(self.attempt(start, start, stop))
        self.has_bare_words = self.has_bare_words or bool(words)
        if not words:
            return self.as_typed(mark.end() if mark else end, end).strip()
        gap = " " if self.text[stop - 1].isspace() else ""
        return f"{words}{gap}{self.as_typed(stop, end)}".strip()

    def _mistyped(self, start: int) -> DiceError:
        """Return the refusal of a tail that is neither notation nor a label."""
        roll, fault = self.as_typed(0, start), self.as_typed(start, max(self.at, start + 1))
        return DiceError(
            f"{quoted(fault)} makes no sense after {quoted(roll)}.",
            LastResort(f"{roll} # {self.as_typed(start, len(self.text))}", "for a label"),
            Example("4d6kh3+2 stats", "with a space before any label"),
        )

    def _lost_bang(self) -> DiceError:
        """Return the refusal of a `!` that stands apart from its dice."""
        bang = self.text.index("!", self.at)
        without = self.rewritten(bang, bang + 1, " ")
        meanings = [Suggestion(without, "for no explosion")]
        if self.at != self.edge_stop and not self.has_d20:
            attempt = self.attempt(self.at, bang, bang + 1)
            meanings.insert(0, Suggestion(attempt.with_operator("!"), "to explode the dice"))
        return self.fault("The “!” after {} explodes nothing", *meanings)

    def attempt(self, after: int, start: int, stop: int) -> Attempt:
        """Words speak of what comes just before them, and looking no further back keeps reading linear."""
        return Attempt(self, after, start, stop, self.terms[-_RECALLED_TERMS:], (start, stop))

    def _bare_words(self, after: int, start: int, stop: int) -> str:
        """As typed, less any `adv` or `dis`, which is kept for the d20."""
        self.wordings.append((after, start, stop))
        if labels.is_plain(self.text[start:stop]):
            return self.as_typed(start, stop).strip()
        attempt = self.attempt(after, start, stop)
        labels.refuse_changes(attempt)
        parts, at = [], start
        found = edges.find_edges(
            attempt.words, lambda first, past: self.as_typed(start + first, start + past), self.has_d20
        )
        for edge, first, past, is_meant in found:
            if not is_meant:
                raise DiceError(
                    f"{quoted(edge)} may be part of the roll or of its label.",
                    Suggestion(attempt.labelled(edge[:3]), "to roll twice"),
                    Suggestion(attempt.labelled(), "to roll once"),
                )
            self.edges.append(edge)
            parts.append(self.as_typed(at, start + first))
            at = start + past
        return edges.joined([*parts, self.as_typed(at, stop)])
