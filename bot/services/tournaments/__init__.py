"""Tournaments, and what finished matches add up to."""
