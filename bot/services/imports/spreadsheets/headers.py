"""Finding a table's header, and telling from it what the table holds."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from bot.services.imports.grid import HEAD, Grid, Row, column_letter
from bot.services.imports.spreadsheets.cells import keyword
from bot.services.imports.spreadsheets.columns import COLUMNS, READ, REQUIRED
from bot.sheet_kinds import DND, FREAK_FEST
from rules.freakfest.catalog import KINDS, Find, Rank, Trap, WeaponKind
from rules.names import fold, listing
from rules.refusal import Refusal

#: A row's player is taken from the first of these that it fills.
PLAYER_KEYS = (
    frozenset({"playerid", "discordid", "userid", "ownerid"}),
    frozenset({"player", "playername", "owner", "playedby", "discord", "discordname", "username"}),
)
_TYPE_KEYS = frozenset({"type", "kind", "category"})
_NAME_KEYS = COLUMNS[DND]["name"].keys
_KINDS_BY_KEY = Counter(key for kind in KINDS for column in COLUMNS[kind].values() for key in column.keys)
_KNOWN = {key for columns in READ.values() for column in columns.values() for key in column.keys}
_KNOWN = _KNOWN.union(_TYPE_KEYS, KINDS, *PLAYER_KEYS)
#: Columns that give away the kind of a catalog table. A roster has the likes of Class, so NPCs must be named.
_TELLING = {
    word: {
        key
        for field, column in COLUMNS[word].items()
        for key in column.keys - _TYPE_KEYS
        if _KINDS_BY_KEY[key] == 1 or field in kind.telling_columns
    }
    for word, kind in KINDS.items()
    if word != "npc"
}
_LONGEST, _ALIKE = 60, 0.8

NO_HEADER = (
    "No header row was found. A roster needs the columns Name, Strength, Dexterity and Intelligence, "
    "and for D&D also Constitution, Wisdom and Charisma. A catalog needs Name and Type. "
    "A stat block needs its Armor Class, Hit Points and six scores."
)


class NoTable(Refusal):
    """A grid holds nothing that looks like a roster or a catalog."""


def header_key(cell: str) -> str:
    """`str` from `STR.`, and `strength` from `Strength (STR)`. Empty if it is no header of ours."""
    text = fold(cell[:_LONGEST])
    keys = (re.sub(r"\W", "", text), re.sub(r"\(.*\)|\W", "", text))
    return next((key for key in keys if key in _KNOWN), "")


def likeness(cells: Iterable[str]) -> int:
    """How much a row looks like a header."""
    return len({header_key(cell) for cell in cells if cell} - {""})


def heads_a_table(cells: Iterable[str]) -> bool:
    """Unlike the row of six abilities in a stat block, it has a column for names, or more columns."""
    keys = {header_key(cell) for cell in cells if cell} - {""}
    return len(keys) > len(REQUIRED[DND]) or (len(keys) > 1 and not keys.isdisjoint({*_NAME_KEYS, *KINDS}))


@dataclass(slots=True)
class Table:
    grid: Grid
    header: Row
    body: list[Row]
    keys: dict[int, str]

    @classmethod
    def find(cls, grid: Grid) -> "Table":
        head = grid.rows[:HEAD]
        scores = [likeness(row.cells.values()) for row in head]
        if max(scores, default=0) < 2:
            raise NoTable(NO_HEADER)
        at = scores.index(max(scores))
        keys = {index: key for index, cell in head[at].cells.items() if (key := header_key(cell))}
        return cls(grid, head[at], grid.rows[at + 1 :], keys)

    def label(self, index: int) -> str:
        """`column C (DEX)`"""
        header = self.header.cells.get(index)
        return f"column {column_letter(index)}" + (f" ({header[:_LONGEST]})" if header else "")

    def column(self, keys: Collection[str]) -> int | None:
        found = self._all(keys)
        if len(found) > 1:
            raise self._refusal(f"{listing(map(self.label, found[:5]))} mean the same. Rename or delete one.")
        return found[0] if found else None

    def kind(self) -> str | None:
        """What every row is, or None if each says so itself."""
        stats = [stat for stat in REQUIRED[DND] if self._all(COLUMNS[DND][stat].keys)]
        said = {keyword(row.cells[i]) for i in self.type_columns() for row in self.body if i in row.cells}
        # A roster may well have a Type column of its own, with PC and NPC in it.
        typed = said == {"npc"} or any(word in KINDS for word in said - {"npc"})
        if not self._all(_NAME_KEYS):
            return self._kind_named_in_header(stats, typed)
        if typed or (self.type_columns() and not self.body):
            return None
        if stats:
            return self._roster(stats)
        telling = [kind for kind, keys in _TELLING.items() if self._all(keys)]
        # Ranks and rooms both have Needs.
        telling = telling or [Rank.word] * bool(self._all(COLUMNS[Rank.word]["needs"].keys))
        if len(telling) == 1:
            return telling[0]
        if self.type_columns() and said and said <= {kind.value for kind in WeaponKind}:
            raise self._refusal("this looks like a table of weapons, but it has no Damage column.")
        if self.type_columns():
            # Each row will say what is wrong with its type.
            return None
        if telling:
            raise self._refusal(f"add a Type column that says what each row is: {listing(KINDS, 'or')}.")
        raise NoTable(NO_HEADER)

    def type_columns(self) -> list[int]:
        return self._all(_TYPE_KEYS)

    def layout(self, kind: str) -> dict[str, int]:
        """Where each field of a kind of record is."""
        found = {field: self.column(column.keys) for field, column in READ[kind].items()}
        if found["name"] is None:
            found["name"] = self.column({kind})
        if kind == "weapon":
            found["kind"] = self._weapon_kind_column(found["kind"])
        return {field: index for field, index in found.items() if index is not None}

    def require_no_slips(self, kinds: Iterable[str]) -> None:
        """Refuse a filled column whose header is nearly that of a catalog's field which the table lacks."""
        columns = [it for kind in kinds if kind in KINDS for it in COLUMNS[kind].values()]
        lacking = {key: it.header for it in columns if not self._all(it.keys) for key in it.keys}
        filled = {index for row in self.body for index in row.cells} if lacking else set()
        for index in sorted(filled.intersection(self.header.cells).difference(self.keys)):
            if near := get_close_matches(fold(self.header.cells[index][:_LONGEST]), lacking, 1, _ALIKE):
                raise self._refusal(
                    f"{self.label(index)} would be ignored. Did you mean {lacking[near[0]]}? "
                    "If not, give it a name that is less like that."
                )

    def _weapon_kind_column(self, plain: int | None) -> int | None:
        """Type and Kind are used for each other, so it is the one that does not say “weapon”."""
        for index in dict.fromkeys([*([] if plain is None else [plain]), *self.type_columns()]):
            if not any(keyword(row.cells.get(index, "")) == "weapon" for row in self.body):
                return index
        return None

    def _roster(self, stats: list[str]) -> str:
        kind = FREAK_FEST if set(stats) <= set(REQUIRED[FREAK_FEST]) else DND
        if missing := [stat.title() for stat in REQUIRED[kind] if stat not in stats]:
            roster = "a Freak Fest roster" if kind == FREAK_FEST else "a D&D roster"
            raise self._refusal(f"this looks like {roster}, but it has no {listing(missing, 'or')} column.")
        return kind

    def _kind_named_in_header(self, stats: list[str], typed: bool) -> str:
        """A column headed Weapon, say, holds the names of weapons."""
        named = [key for key in self.keys.values() if key in KINDS and (key == "npc" or not stats)]
        if named and not typed and not any(map(self._all, PLAYER_KEYS)):
            # A table of finds or traps has a column for their rooms, which may come first.
            return next((key for key in named if key in (Find.word, Trap.word)), named[0])
        cause = "The table has no Name column."
        raise self._refusal(cause) if stats or typed else NoTable(cause)

    def _all(self, keys: Collection[str]) -> list[int]:
        return [index for index, key in self.keys.items() if key in keys]

    def _refusal(self, cause: str) -> Refusal:
        return Refusal(f"{self.grid.place(self.header)}: {cause[0].upper()}{cause[1:]}")
