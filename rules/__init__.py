"""The games. Nothing here knows of Discord, SQL or the clock, and a game rolls only the die it is given."""

from rules.released import keep_old_names

keep_old_names()
