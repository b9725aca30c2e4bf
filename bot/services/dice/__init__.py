"""Dice outside any match: rolls, and the test of a player's luck."""
