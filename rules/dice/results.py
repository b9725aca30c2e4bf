"""What a roll gives, as typed pieces that a view can dress up."""

from dataclasses import dataclass


@dataclass(slots=True)
class Text:
    """Notation and punctuation. It may hold a user's note or a `*`, so a view must escape it."""

    text: str
    dropped: bool = False


@dataclass(slots=True)
class Face:
    """One die as it fell."""

    sides: int
    face: int
    #: What it is worth, after any minimum or maximum.
    value: int
    #: What is added to the face before that: −2 on a Fudge die.
    shift: int = 0
    #: Not kept, rerolled, or part of a dropped member of a set.
    dropped: bool = False
    exploded: bool = False

    @property
    def natural(self) -> bool:
        """A 1 or a 20 on a d20."""
        return self.sides == 20 and self.face in (1, 20)

    @property
    def text(self) -> str:
        """`4`; `6!` if it exploded; `1→2` if it was clamped."""
        if self.face == self.value and not (self.shift or self.exploded):
            return f"{self.face}"
        fell = self.face + self.shift
        text = str(fell) if fell == self.value else f"{fell}→{self.value}"
        return f"{text}!" if self.exploded else text


Piece = Text | Face


@dataclass(slots=True)
class Result:
    """One repeat. Its pieces spell the working, such as `2d6 (3, 4) + 1`, without the total."""

    total: int
    pieces: tuple[Piece, ...]
    #: If the whole roll is one comparison, what its left side came to. The total is then 1 or 0.
    compared: int | float | None = None
    #: What the working came to, if that was no whole number.
    unrounded: float | None = None

    @property
    def verdict(self) -> str:
        return "a success" if self.total else "a failure"

    def __str__(self) -> str:
        working, in_dropped = "", False
        for piece in self.pieces:
            if in_dropped and not piece.dropped:
                working += " dropped"
            working += piece.text
            in_dropped = piece.dropped
        if self.compared is not None:
            return f"{working} → {self.compared}, {self.verdict}, which counts as {self.total}"
        if self.unrounded is not None:
            return f"{working} = {self.unrounded}, which counts as {self.total}"
        return f"{working} = {self.total}"


@dataclass(slots=True)
class Roll:
    #: As it was understood, without the label.
    expression: str
    #: As typed; empty if there is none.
    label: str
    results: tuple[Result, ...]
    #: Every die as (sides, face), in the order rolled.
    dice: tuple[tuple[int, int], ...]
    #: The warnings of a roll that an earlier release stored. A new roll has none.
    readings: tuple[str, ...] = ()

    @property
    def total(self) -> int:
        """With repeats, the sum of them all."""
        return sum([result.total for result in self.results])

    def __str__(self) -> str:
        label = f"{self.label}: " if self.label else ""
        if len(self.results) == 1:
            text = f"{label}{self.results[0]!s}"
        else:
            text = "\n".join([f"{label}{self.expression}", *map(str, self.results), f"Total: {self.total}"])
        return "\n".join([*self.readings, text]) if self.readings else text
