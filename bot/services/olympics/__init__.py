"""The Olympics outside a race."""
