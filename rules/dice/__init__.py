"""Dice notation: `roll("4d6kh3 + 2 [fire] # label")`."""

from rules.dice.errors import DiceError, Suggestion
from rules.dice.parser import Saved, Stats
from rules.dice.results import Face, Piece, Result, Roll, Text
from rules.dice.rolling import roll

__all__ = ["DiceError", "Face", "Piece", "Result", "Roll", "Saved", "Stats", "Suggestion", "Text", "roll"]
