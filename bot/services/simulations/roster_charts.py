"""One entrant against a game's whole roster, as a chart."""

from collections.abc import Sequence

from bot.lab.charts import Bar, win_chances
from rules.faceoff import FaceOff
from rules.faceoff.roster import NPCS
from rules.simulation import Study


def roster_bars(studies: Sequence[Study], npcs: Sequence[str]) -> list[Bar]:
    """The chance of whoever joined first against each of `npcs`. Face Off's are grouped by tier."""
    return [
        Bar(npc, study.wins(study.first), NPCS[npc].tier.title() if study.game.key == FaceOff.key else "")
        for study, npc in zip(studies, npcs, strict=True)
    ]


def roster_chart(title: str, bars: Sequence[Bar]) -> bytes:
    margin = 100 * max(bar.chance.margin for bar in bars)
    return win_chances(title, f"Simulated, to within {margin:.1f} points (95%)", bars)
