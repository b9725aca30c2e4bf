"""Rooms: the commands, the panel, and what happens with no command."""
