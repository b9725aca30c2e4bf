"""Who stands where, and the tie-breaks."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from rules.tournaments.draw import Draw
from rules.tournaments.pairing import MEDALS, Decided, Format

#: Lower is better.
_Ranks = list[tuple[float, ...]]


@dataclass(slots=True)
class Standing:
    entrant: int
    place: int = 0
    #: Walkovers count.
    wins: int = 0
    draws: int = 0
    losses: int = 0
    medals: Counter[str] = field(default_factory=Counter)

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2


def standings(draw: Draw, disqualified: Collection[int] = ()) -> list[Standing]:
    """Best first. Those whom nothing separates share a place, and the disqualified come last."""
    table = _tally(draw)
    for entrant in disqualified:
        table[entrant].medals.clear()
    if draw.format.is_bracket:
        ranks = _by_survival(draw)
    elif draw.format is Format.ROUND_ROBIN:
        ranks = _by_points(draw, table)
    else:
        ranks = [(*(-it.medals[medal] for medal in MEDALS), it.entrant in draw.withdrawn) for it in table]
    ranks = [(entrant in disqualified, *rank) for entrant, rank in enumerate(ranks)]
    in_order = sorted(ranks)
    for standing, rank in zip(table, ranks, strict=True):
        standing.place = in_order.index(rank) + 1
    return sorted(table, key=lambda standing: standing.place)


def _tally(draw: Draw) -> list[Standing]:
    table = [Standing(entrant) for entrant in range(draw.size)]
    for pairing in draw.pairings:
        for outcome in pairing.played.values():
            is_drawn = draw.format is not Format.GAMES and len(outcome.winners) != 1
            for entrant in outcome.places:
                if is_drawn:
                    table[entrant].draws += 1
                elif entrant in outcome.winners:
                    table[entrant].wins += 1
                else:
                    table[entrant].losses += 1
            for entrant, medal in () if pairing.qualifiers else outcome.medals.items():
                table[entrant].medals[medal] += 1
        if pairing.decided is Decided.WALKOVER and draw.format is not Format.GAMES:
            for entrant in pairing.known:
                table[entrant].wins += entrant in pairing.winners
                table[entrant].losses += entrant not in pairing.winners
    return table


def _by_survival(draw: Draw) -> _Ranks:
    out_in = {
        entrant: pairing.round
        for pairing in draw.pairings
        if pairing.decided and pairing.eliminates
        for entrant in pairing.known
        if entrant not in pairing.winners
    }
    return [(-out_in.get(entrant, math.inf),) for entrant in range(draw.size)]


def _by_points(draw: Draw, table: list[Standing]) -> _Ranks:
    """Then by points against those who are level, then by the points of those beaten, then by seed."""
    among_level, strength = [0.0] * draw.size, [0.0] * draw.size
    points = [standing.points for standing in table]
    for pairing in (pairing for pairing in draw.pairings if pairing.decided):
        known, is_drawn = pairing.known, pairing.decided is Decided.PLAYED and not pairing.winners
        for entrant, rival in (known, known[::-1]):
            score = 0.5 if is_drawn else float(entrant in pairing.winners)
            among_level[entrant] += score if points[entrant] == points[rival] else 0
            strength[entrant] += score * points[rival]
    return [
        (entrant in draw.withdrawn, -points[entrant], -among_level[entrant], -strength[entrant], entrant)
        for entrant in range(draw.size)
    ]
