"""Simulating a lobby, and charting one entrant against a game's whole roster. No real die is touched."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.lab.charts import Bar, win_chances
from rules.faceoff import FaceOff
from rules.faceoff.roster import NPCS
from rules.refusal import Refusal
from rules.simulation import Study

if TYPE_CHECKING:
    # The worker and the command line use this module, and have no use for SQLAlchemy.
    from bot.referee.match_action import MatchReader


def of_lobby(reader: "MatchReader") -> Study:
    reader.tx.require_moderator()
    reader.require_unfinished()
    position, game = reader.match.position, reader.game
    if position.begun:
        raise Refusal(f"This {game.noun} has begun. Simulate one while it is still a lobby.")
    if reader.loaded.hidden_from(reader.viewer):
        raise Refusal(f"You have a seat in this {game.noun}, and the odds would give hidden NPCs away.")
    return Study(game, game.load(position.state, position.version))


def roster_bars(studies: Sequence[Study], npcs: Sequence[str]) -> list[Bar]:
    """The chance of whoever joined first against each of `npcs`. Face Off's are grouped by tier."""
    return [
        Bar(npc, study.wins(study.first), NPCS[npc].tier.title() if study.game.key == FaceOff.key else "")
        for study, npc in zip(studies, npcs, strict=True)
    ]


def roster_chart(title: str, bars: Sequence[Bar]) -> bytes:
    margin = 100 * max(bar.chance.margin for bar in bars)
    return win_chances(title, f"Simulated, to within {margin:.1f} points (95%)", bars)
