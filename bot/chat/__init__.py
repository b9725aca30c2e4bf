"""Talking to Discord: answering interactions, posting what was stored, and keeping time."""
