"""Dice outside any match: rolls, whiffs, and the test of a player's luck."""
