"""The games. Nothing here knows of Discord, SQL or the clock, and a game rolls only the die it is given."""
