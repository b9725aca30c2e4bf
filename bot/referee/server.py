"""A server's settings."""

from dataclasses import dataclass, field

from bot.referee.match import Pace
from rules import codec


@dataclass(slots=True)
class ServerSettings:
    moderator_role: int | None = None
    log_channel: int | None = None
    #: New sheets and edits wait for a moderator.
    approval: bool = False
    turn_limit: int | None = None
    hide_npcs: bool = False
    #: Defaults for the games' options, by `rules.game.house_rule_name`.
    house_rules: dict[str, str] = field(default_factory=dict)
    story_day: int = 0
    #: For the games that can be played in rounds.
    pace: Pace = Pace.TURNS
    #: Whether the examples that come with a game are offered.
    examples: bool = True

    @classmethod
    def load(cls, stored: str | None) -> "ServerSettings":
        return codec.load(cls, stored) if stored else cls()
