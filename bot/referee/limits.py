"""How much one player or one server may keep."""

CHARACTERS_PER_PLAYER = 25
OPEN_MATCHES_PER_SERVER = 1000
CATALOG_ENTRIES_PER_SERVER = 2000
#: Answers that the bot gives in a row for NPCs and standing orders before it stops for a person.
AUTOMATIC_ANSWERS = 500
#: What one step may play without holding others up: automatic answers times seats times `Game.effort`.
AUTOMATIC_WORK = 140
POST_LENGTH = 4000
REASON_LENGTH = 500
TITLE_LENGTH = 60
#: Messages that can wait as the prose of one move.
LINKED_POSTS = 5
#: Timeouts in a row after which a seat is passed at once.
MISSED_TURNS = 2
