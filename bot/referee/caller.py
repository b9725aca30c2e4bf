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
    in_thread: bool = False
    #: Of a public thread.
    parent_id: int | None = None
