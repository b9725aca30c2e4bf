"""Who meets whom, as a pure function of the entrants, the format and the results so far."""

from rules.tournaments.draw import FEWEST_ENTRANTS, MOST_ENTRANTS, Draw, draw
from rules.tournaments.pairing import MEDALS, NOBODY, REPLAYS, Decided, Format, Outcome, Pairing
from rules.tournaments.standings import Standing, standings

__all__ = [
    "FEWEST_ENTRANTS",
    "MEDALS",
    "MOST_ENTRANTS",
    "NOBODY",
    "REPLAYS",
    "Decided",
    "Draw",
    "Format",
    "Outcome",
    "Pairing",
    "Standing",
    "draw",
    "standings",
]
