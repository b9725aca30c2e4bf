"""Checks that are no part of a match."""
