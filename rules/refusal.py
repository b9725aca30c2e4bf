"""The one exception that players read."""


class Refusal(Exception):
    """Something asked for cannot be done. The message is plain text that names the cause."""
