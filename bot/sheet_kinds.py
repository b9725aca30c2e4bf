"""The two kinds of character sheet, by the keys that the database and each game's `sheet_kind` use."""

from rules.characters.build import Build
from rules.freakfest.character import Character

DND, FREAK_FEST = "dnd", "freakfest"
AnySheet = Build | Character
TITLES = {DND: "D&D", FREAK_FEST: "Freak Fest"}
