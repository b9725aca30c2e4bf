"""Dueling: pools of d10s, split between offence and defence by maneuvers that may be hidden."""

from rules.duel.game import Duel

__all__ = ["Duel"]
