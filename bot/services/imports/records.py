"""What a file says, and where it says it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from rules.names import listing
from rules.refusal import Refusal

_MOST_PROBLEMS = 8


@dataclass(frozen=True, slots=True)
class Record:
    """One row, or one creature of another kind of file."""

    #: A kind of sheet or of catalog entry.
    kind: str
    name: str
    #: By field, and only those that the row gives.
    values: Mapping[str, object]
    #: A Discord id or a member's name.
    player: int | str | None
    #: `Row 4`, and for each field `column C (DEX)`.
    place: str
    labels: Mapping[str, str]
    #: What could not be worked out, or was guessed.
    notes: tuple[str, ...] = ()
    #: It has a challenge rating, and is nobody's character to play.
    monster: bool = False
    #: It is a whole sheet from another program, which knows nothing of what was added here.
    whole: bool = False
    #: Features that other columns than Features give.
    added: tuple[str, ...] = ()

    def refusal(self, cause: object, field: str | None = None) -> Refusal:
        return refusal_at(self.place, self.labels.get(field or ""), cause)

    @contextmanager
    def blamed(self, field: str | None = None) -> Iterator[None]:
        """Lay a refusal at this row's door, or at one of its cells'."""
        try:
            yield
        except Refusal as refusal:
            raise self.refusal(refusal, field) from None


@dataclass(slots=True)
class Spreadsheet:
    characters: list[Record] = field(default_factory=list)
    entries: list[Record] = field(default_factory=list)
    #: What was guessed or passed over, for the importer to check.
    notices: list[str] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        """The notices, and the notes of its records."""
        return [*self.notices, *by_note((r.name, note) for r in self.characters for note in r.notes)]

    @property
    def player_names(self) -> list[str]:
        """The players who are given by name, and not by id."""
        return list(dict.fromkeys(r.player for r in self.characters if isinstance(r.player, str)))


class Problems:
    """Gathers refusals, so that a file need not be sent again for each. They are raised as the block ends."""

    def __init__(self) -> None:
        self._found: list[str] = []

    def __enter__(self) -> "Problems":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_details: object) -> None:
        if self._found and kind is None:
            raise Refusal("\n".join(self._found))

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            if len(self._found) == _MOST_PROBLEMS:
                raise Refusal("\n".join([*self._found, "There are more problems after these."])) from None
            self._found.append(str(refusal))


def first_few(names: Sequence[str], most: int = 10) -> str:
    """`a, b and 3 more`"""
    return listing([*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names)


def by_note(notes: Iterable[tuple[str, str]]) -> list[str]:
    """From names and their notes, each note once, with the names that have it."""
    names = defaultdict(list)
    for name, note in notes:
        names[note].append(name)
    return [f"{first_few(named, 5)}: {note}" for note, named in names.items()]


def refusal_at(place: str, label: str | None, cause: object) -> Refusal:
    return Refusal(f"{place}, {label}: {cause}" if label else f"{place}: {cause}")
