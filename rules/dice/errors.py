"""How a roll is refused, and what is suggested in its place."""

from dataclasses import dataclass

from rules.refusal import Refusal

_QUOTED = 30


@dataclass(frozen=True)
class Suggestion:
    """A whole roll to type in the place of one that is refused."""

    roll: str
    #: Such as "to halve it".
    purpose: str = ""

    def __str__(self) -> str:
        return f"“{self.roll}” {self.purpose}".strip()


class Example(Suggestion):
    """A roll that is not made from the player's own, and is shown only if none that is would work."""


class LastResort(Suggestion):
    """The player's own roll with a part that they must fill in or give up, shown if nothing better works."""


class DiceError(Refusal):
    """Text that cannot be rolled."""

    def __init__(self, problem: str, *suggestions: Suggestion) -> None:
        super().__init__(problem)
        self.problem, self.suggestions = problem, suggestions

    def __str__(self) -> str:
        advice = ", or ".join(map(str, self.suggestions))
        return f"{self.problem} Try {advice}." if advice else self.problem


class UnknownName(DiceError):
    """A word that is no stat or saved roll. Whoever holds the sheet can say more."""

    #: What was typed before the word, the word, and what was typed after it.
    parts = ("", "", "")


def quoted(text: str) -> str:
    """The end of what was typed, short enough for a message."""
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= _QUOTED else f"“…{text[-_QUOTED:]}”"
