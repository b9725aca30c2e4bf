"""The Discord bot: commands, messages, the referee and the store."""

# It makes the import paths of earlier releases work.
import rules  # noqa: F401
