"""Slash commands and buttons. A cog only translates: one per rules module, and a few that all games share."""
