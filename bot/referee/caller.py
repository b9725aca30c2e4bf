"""Who is asking, and from where."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Caller:
    guild_id: int
    channel_id: int
    #: None is the referee itself, such as when a deadline passes.
    user_id: int | None = None
    name: str = ""
    manages_server: bool = False
    role_ids: frozenset[int] = frozenset()
    interaction_id: int | None = None
    #: Who can read the channel. See `bot.referee.audience`.
    audience: str = ""
    username: str = ""
    #: Whether an earlier transaction has already stored the interaction's id.
    is_recorded: bool = False
    #: Whether they may send messages in the channel.
    may_speak: bool = True
