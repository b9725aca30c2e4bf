"""Freak Fest: combat encounters, and the life of its characters between them."""

from rules.freakfest.game import FreakFest

__all__ = ["FreakFest"]
