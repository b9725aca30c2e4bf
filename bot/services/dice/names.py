"""What the names in a roll stand for: a character's stats and saved rolls."""

from functools import cached_property
from typing import TypeVar

from bot.referee.availability import require_approved
from bot.referee.server import Visit
from bot.services.characters.active_sheet import active_sheet, modifiers
from bot.services.dice import saved_roll_queries
from bot.store.characters import CharacterRow
from rules.dice import Saved, Stats
from rules.names import fold

T = TypeVar("T")


class Names:
    """`stats` and `saved` are for the dice parser. With a `visit`, using an unapproved sheet is refused."""

    def __init__(self, row: CharacterRow | None, rolls: dict[str, str], visit: Visit | None = None) -> None:
        self._row, self._visit = row, visit
        #: By folded name.
        self.rolls = rolls
        #: The character, once a name of theirs has been read.
        self.used: CharacterRow | None = None
        self.stats: Stats | None = (lambda name: self._read(self.modifiers, name)) if row else None
        self.saved: Saved | None = (lambda name: self._read(rolls, name)) if rolls else None

    @cached_property
    def modifiers(self) -> dict[str, int] | None:
        return modifiers(self._row) if self._row else None

    def _read(self, meanings: dict[str, T] | None, name: str) -> T | None:
        meaning = meanings.get(fold(name)) if meanings else None
        if meaning is not None and self._row:
            if self._visit:
                require_approved(self._visit, self._row)
            self.used = self._row
        return meaning


async def names_of(visit: Visit, *, must_be_approved: bool = False) -> Names:
    """Those of the caller's character."""
    row = await active_sheet(visit)
    saved = await saved_roll_queries.of(visit.connection, row.id) if row else []
    rolls = {fold(roll.name): roll.expression for roll in saved}
    return Names(row, rolls, visit if must_be_approved else None)
