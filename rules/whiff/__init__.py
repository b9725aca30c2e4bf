"""The Whiff table: what happens when two fighters in melee both miss."""

from rules.whiff.melee import Fighter, Melee, read_die
from rules.whiff.play import DICE, narrate_whiff
from rules.whiff.state import Fight, Whiff

__all__ = ["DICE", "Fight", "Fighter", "Melee", "Whiff", "narrate_whiff", "read_die"]
