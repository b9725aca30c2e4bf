"""The two kinds of character sheet, by the keys that the database and each game's `sheet_kind` use."""

from rules.freakfest.character import Character
from rules.sheet import Sheet

DND, FREAK_FEST = "dnd", "freakfest"
AnySheet = Sheet | Character
SHEETS: dict[str, type[AnySheet]] = {DND: Sheet, FREAK_FEST: Character}
TITLES = {DND: "D&D", FREAK_FEST: "Freak Fest"}
