"""A server's settings."""

from dataclasses import dataclass, field

from bot.referee.match import Pace
from rules import codec
from rules.registry import GAMES

#: All that a server can choose to play, by key.
PLAYABLE = {key: game.title for key, game in GAMES.items()} | {"whiff": "Whiff"}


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
    #: The keys of the games that help, the home and suggestions keep to. None at all stands for every game.
    games: list[str] = field(default_factory=list)

    def plays(self, game: str) -> bool:
        return not self.games or game in self.games

    def uses_sheets(self, kind: str) -> bool:
        return any(self.plays(key) and game.sheet_kind == kind for key, game in GAMES.items())

    @classmethod
    def load(cls, stored: str | None) -> "ServerSettings":
        return codec.load(cls, stored) if stored else cls()
