"""What the names in a roll stand for: a character's stats and saved rolls."""

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cached_property
from typing import TypeVar

from bot.referee.availability import require_approved
from bot.referee.transaction import Transaction
from bot.services.characters.active_sheet import active_sheet, modifiers
from bot.services.dice import saved_roll_queries
from bot.sheet_kinds import TITLES
from bot.store.characters import CharacterRow
from rules.dice import DiceError, Saved, Stats
from rules.dice.limits import UnknownName
from rules.names import NAME_LIMIT, fold, listing
from rules.sheet import FIFTH_EDITION_SKILLS, Ability

T = TypeVar("T")
_STATS = (*FIFTH_EDITION_SKILLS, *map(str, Ability), "initiative", "proficiency")


class Names:
    """`stats` and `saved` are for the dice parser. With a `tx`, using an unapproved sheet is refused."""

    def __init__(
        self, row: CharacterRow | None, rolls: dict[str, str], tx: Transaction | None = None
    ) -> None:
        self._row, self._transaction_on = row, tx
        #: By folded name.
        self.rolls = rolls
        #: The character, once a name of theirs has been read.
        self.used: CharacterRow | None = None
        self.stats: Stats | None = (lambda name: self._read(self.modifiers, name)) if row else None
        self.saved: Saved | None = (lambda name: self._read(rolls, name)) if rolls else None

    @cached_property
    def modifiers(self) -> dict[str, int] | None:
        return modifiers(self._row) if self._row else None

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Adds to the refusal of an unknown name which sheet was tried, and what it has that is like it."""
        try:
            yield
        except UnknownName as error:
            if self._row is None:
                advice = "On a server, /character import or /character create makes a sheet."
            else:
                advice = (
                    f"{self._nearest(error.word)}The sheet is {self._row.name}’s ({TITLES[self._row.kind]})."
                )
            raise DiceError(f"{error} {advice}") from None

    def _nearest(self, word: str) -> str:
        names = [*(name for name in _STATS if fold(name) in (self.modifiers or ())), *self.rolls]
        key = fold(word)[:NAME_LIMIT]
        near = [name for name in names if name.startswith(key)][:3] or get_close_matches(
            key, names, cutoff=0.75
        )
        return f"Did you mean {listing(near, 'or')}? " if near else ""

    def _read(self, meanings: dict[str, T] | None, name: str) -> T | None:
        meaning = meanings.get(fold(name)) if meanings else None
        if meaning is not None and self._row:
            if self._transaction_on:
                require_approved(self._transaction_on, self._row)
            self.used = self._row
        return meaning


async def names_of(tx: Transaction, *, must_be_approved: bool = False) -> Names:
    """Those of the caller's character."""
    row = await active_sheet(tx)
    saved = await saved_roll_queries.of(tx.connection, row.id) if row else []
    rolls = {fold(roll.name): roll.expression for roll in saved}
    return Names(row, rolls, tx if must_be_approved else None)
