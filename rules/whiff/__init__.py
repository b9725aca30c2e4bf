"""The Whiff table: what happens when two fighters in melee both miss."""

from rules.whiff.melee import Fighter, Melee, read_die
from rules.whiff.play import DICE, end_fight, narrate_whiff, next_round, resolve, roll_whiff
from rules.whiff.state import Effect, Fight, Question, Whiff

__all__ = [
    "DICE",
    "Effect",
    "Fight",
    "Fighter",
    "Melee",
    "Question",
    "Whiff",
    "end_fight",
    "narrate_whiff",
    "next_round",
    "read_die",
    "resolve",
    "roll_whiff",
]
