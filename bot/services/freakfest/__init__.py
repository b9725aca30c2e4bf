"""Freak Fest between encounters: the catalog, what players do, and what moderators rule."""
