"""What all catalog entries share, and how a kind of entry is declared.

A kind is a flat dataclass, so that it fits a spreadsheet row, with a shelf in `Catalog`. Its figures, form,
columns, wording and checks all follow from its class variables and from each field's type and `Figure`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cache
from typing import Annotated, Any, ClassVar, get_type_hints

from rules.freakfest.limits import within
from rules.names import clean_name


@dataclass(frozen=True, slots=True)
class Box:
    """A field's own box in a form. A form has room for three."""

    label: str
    hint: str
    longest: int
    is_short: bool = False


@dataclass(frozen=True, slots=True)
class Figure:
    """All that a field's name and type do not say about it."""

    #: Its value in words, such as "takes {}% less damage". With none, they are its name and its value.
    phrase: str | Callable[[Any], str] = ""
    #: The least and the most of a number, of a list's items or of a text's characters.
    bounds: tuple[int, int] | None = None
    example: str = ""
    #: Makes the value of what was typed, or refuses it.
    read: Callable[[str], object] | None = None
    #: The kinds of entry that it names, and how to find the names if the value is more than that.
    names: tuple[str, ...] = ()
    named: Callable[[Any], Iterable[str]] | None = None
    #: What else people call it.
    aliases: tuple[str, ...] = ()
    box: Box | None = None
    #: It is free text, in which a colon starts no new figure.
    prose: bool = False
    #: In a spreadsheet, 0 or “no” means the same as an empty cell.
    may_be_off: bool = False


@dataclass(frozen=True, slots=True)
class Reference:
    """An entry that another one names."""

    kinds: tuple[str, ...]
    name: str
    #: The field that names it.
    figure: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class CatalogEntry:
    #: What the kind is called in commands and in the store, and above a list.
    word: ClassVar[str]
    title: ClassVar[str]
    #: For its form, in 100 characters.
    hint: ClassVar[str]
    #: What to do with one, for the moderator who has saved it.
    advice: ClassVar[str] = ""
    #: Whether players can look such entries up.
    for_players: ClassVar[bool] = True
    #: Figures that say something even at their defaults, and those that a form leaves out at theirs.
    always_told: ClassVar[tuple[str, ...]] = ()
    unoffered: ClassVar[tuple[str, ...]] = ()
    #: Other kinds have these too, but a table with such a column and no Type is of this kind.
    telling_columns: ClassVar[tuple[str, ...]] = ()

    name: str
    _: KW_ONLY
    note: Annotated[str, Figure(bounds=(0, 300), box=Box("Note", "", 300), prose=True)] = ""
    example: bool = False
    #: Players neither see it nor choose it. They learn of it by holding it.
    secret: bool = False

    def check(self) -> None:
        """Refuse figures that no such entry could have."""
        clean_name(self.name)
        for name, figure in figures_of(type(self)).items():
            if figure.bounds:
                value, label = getattr(self, name), name.replace("_", " ")
                if isinstance(value, tuple):
                    within(f"The number of {label}", len(value), *figure.bounds)
                elif isinstance(value, str):
                    within(f"The length of the {label}", len(value), *figure.bounds)
                else:
                    within(label.capitalize(), value, *figure.bounds)

    def references(self) -> Iterator[Reference]:
        kind: type = type(self)
        for name, figure in _naming(kind):
            if value := getattr(self, name):
                names = figure.named(value) if figure.named else [value] if isinstance(value, str) else value
                yield from (Reference(figure.names, it, name) for it in names)


def figures_of(kind: type) -> dict[str, Figure]:
    """Return a kind's fields by name: its own first, and last those that every kind has."""
    return _figures(kind)


@cache
def _figures(kind: type) -> dict[str, Figure]:
    hints, shared = get_type_hints(kind, include_extras=True), [it.name for it in fields(CatalogEntry)]
    ordered = sorted(fields(kind), key=lambda it: (bool(it.kw_only), it.kw_only and it.name in shared))
    return {it.name: getattr(hints[it.name], "__metadata__", [Figure()])[0] for it in ordered}


@cache
def _naming(kind: type) -> list[tuple[str, Figure]]:
    return [(name, figure) for name, figure in figures_of(kind).items() if figure.names]
