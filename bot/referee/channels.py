"""A server's channels, for what is played somewhere other than where it was asked for."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Channel:
    id: int
    audience: str
    #: Of a thread.
    parent_id: int = 0
    name: str = ""


class Directory:
    """Knows no channel. The bot's own answers from what Discord has told it, and never waits."""

    def by_id(self, guild_id: int, channel_id: int) -> Channel | None:
        return None

    def named(self, guild_id: int, name: str) -> list[Channel]:
        """Return the channels and threads of a name, or the one of a mention."""
        return []
