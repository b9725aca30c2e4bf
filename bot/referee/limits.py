"""How much one player or one server may keep."""

CHARACTERS_PER_PLAYER = 25
OPEN_MATCHES_PER_SERVER = 1000
CATALOG_ENTRIES_PER_SERVER = 2000
#: Answers that the bot gives in a row for NPCs and standing orders before it stops for a person.
AUTOMATIC_ANSWERS = 500
POST_LENGTH = 4000
REASON_LENGTH = 500
