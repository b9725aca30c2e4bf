"""Whiffs in a channel."""
