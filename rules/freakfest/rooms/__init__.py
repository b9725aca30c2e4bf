"""Rooms, finds and traps: what they do, and what can be wrong with a chapter."""
