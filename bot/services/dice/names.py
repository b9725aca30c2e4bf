"""What the names in a roll stand for: a character's stats and saved rolls."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import TypeVar

from sqlalchemy import select

from bot.referee.availability import require_approved
from bot.referee.transaction import Transaction
from bot.services.characters.roster import active_sheet, modifiers
from bot.sheet_kinds import TITLES
from bot.store.characters import CharacterRow
from bot.store.tables import saved_rolls
from rules.dice import DiceError, Saved, Stats, Suggestion
from rules.dice.errors import UnknownName
from rules.dice.parser import Wanted, parse
from rules.dice.suggesting import keep_working
from rules.dice.syntax import Expression
from rules.names import NAME_LIMIT, fold
from rules.sheet import FIFTH_EDITION_SKILLS, Ability

T = TypeVar("T")
_STATS = (*FIFTH_EDITION_SKILLS, *map(str, Ability), "initiative", "proficiency")

#: The stats that give way to a saved roll of their name.
_YIELDS = re.compile(r"concentration|deathsav\w+|\w+level")


@dataclass(frozen=True, slots=True)
class SavedRoll:
    name: str
    #: As it was typed, so that its stats follow the sheet.
    expression: str


class Names:
    """`stats` and `saved` are for the dice parser. With a `tx`, using an unapproved sheet is refused."""

    def __init__(
        self, row: CharacterRow | None, rolls: dict[str, str], tx: Transaction | None = None
    ) -> None:
        self._row, self._tx = row, tx
        #: By folded name.
        self.rolls = rolls
        #: The character, once a name of theirs has been read.
        self.used: CharacterRow | None = None
        self.stats: Stats | None = (lambda name: self._read(self.modifiers, name)) if row else None
        self.saved: Saved | None = (lambda name: self._read(rolls, name)) if rolls else None

    @cached_property
    def modifiers(self) -> dict[str, int] | None:
        known = modifiers(self._row) if self._row else None
        return known and {
            name: it for name, it in known.items() if name not in self.rolls or not _YIELDS.fullmatch(name)
        }

    def parse(self, typed: str) -> Expression:
        """Read what a player gave as dice. An unknown name's refusal has the sheet, and its nearest names."""
        try:
            return self._parse(typed)
        except UnknownName as unknown:
            before, word, after = unknown.parts
            advice = "On a server, /character import or /character create makes a sheet."
            if row := self._row:
                advice = f"The sheet is {row.name}’s ({TITLES[row.kind]})."
            near = [Suggestion(f"{before}{name}{after}") for name in self._nearest(word)]
            error = DiceError(f"{unknown.problem} {advice}", *near, *unknown.suggestions)
            keep_working(error, typed, self._parse)
            raise error from None

    def _parse(self, typed: str) -> Expression:
        return parse(typed, self.stats, self.saved, Wanted.DICE)

    def _nearest(self, word: str) -> list[str]:
        names = [*(name for name in _STATS if fold(name) in (self.modifiers or ())), *self.rolls]
        key = fold(word)[:NAME_LIMIT]
        begun = [name for name in names if name.startswith(key)]
        return begun[:3] or get_close_matches(key, names, cutoff=0.75)

    def _read(self, meanings: dict[str, T] | None, name: str) -> T | None:
        meaning = meanings.get(fold(name)) if meanings else None
        if meaning is not None and self._row:
            if self._tx:
                require_approved(self._tx, self._row)
            self.used = self._row
        return meaning


async def names_of(tx: Transaction, *, must_be_approved: bool = False) -> Names:
    """Those of the caller's character."""
    row = await active_sheet(tx)
    saved = await saved_for(tx, row.id) if row else []
    rolls = {fold(roll.name): roll.expression for roll in saved}
    return Names(row, rolls, tx if must_be_approved else None)


async def saved_for(tx: Transaction, character_id: int) -> list[SavedRoll]:
    """Return, by name, the saved rolls of a character that the caller has found through its server."""
    each = saved_rolls.c
    query = select(each.name, each.expression).where(each.character_id == character_id)
    return [SavedRoll(*row) for row in await tx.connection.execute(query.order_by(each.name_key))]
