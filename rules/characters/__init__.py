"""What a D&D character's classes give."""

from rules.characters.deriving import derive

__all__ = ["derive"]
