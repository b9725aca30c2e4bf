"""Who stands where, and the tie-breaks."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise

from rules.tournaments.draw import Draw
from rules.tournaments.pairing import MEDALS, NOBODY, Decided, Format

#: Lower is better.
_Ranks = list[tuple[float, ...]]


class TieBreak(StrEnum):
    """What separates those of a round robin who are level on points, in the order in which it is tried."""

    AMONG_LEVEL = "results among those level"
    STRENGTH = "the points of those beaten"
    SEED = "seed"


@dataclass(slots=True)
class Standing:
    entrant: int
    place: int = 0
    #: Walkovers count, unless the entrant then left without playing again.
    wins: int = 0
    draws: int = 0
    losses: int = 0
    medals: Counter[str] = field(default_factory=Counter)
    #: What puts them ahead of the next, if the two end level on points.
    tie_break: TieBreak | None = None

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
    if draw.format.is_bracket:
        _allow_for_open_matches(draw, table, disqualified)
    table.sort(key=lambda standing: standing.place)
    if draw.format is Format.ROUND_ROBIN and draw.is_over:
        for upper, lower in pairwise(table):
            upper.tie_break = _tie_break(ranks[upper.entrant], ranks[lower.entrant])
    return table


def _tie_break(upper: tuple[float, ...], lower: tuple[float, ...]) -> TieBreak | None:
    """Return the tie-break that decides between two ranks of a round robin, which end in those, if any."""
    first = len(upper) - len(TieBreak)
    if upper[:first] != lower[:first]:
        return None
    return next(it for number, it in enumerate(TieBreak, first) if upper[number] != lower[number])


def _allow_for_open_matches(draw: Draw, table: list[Standing], disqualified: Collection[int]) -> None:
    """Move those who are out past whoever has yet to go out in the same round or an earlier one."""
    behind = {NOBODY, *disqualified}
    to_go = [
        it.round
        for it in draw.pairings
        if it.eliminates and not it.decided and behind.isdisjoint(it.entrants)
    ]
    for entrant, round_ in _out_in(draw).items():
        if entrant not in disqualified:
            table[entrant].place -= sum(other <= round_ for other in to_go)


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
    for entrant in _unclaimed_walkovers(draw).values():
        table[entrant].wins -= 1
    return table


def _unclaimed_walkovers(draw: Draw) -> dict[str, int]:
    """Return the winner of each walkover, by its pairing's key, who then left without playing again."""
    if draw.format is Format.GAMES or not draw.withdrawn:
        return {}
    last_played = {
        seed: it.round for it in draw.pairings if it.played and not it.is_unplayed for seed in it.known
    }
    return {
        pairing.key: winner
        for pairing in draw.pairings
        for winner in pairing.winners
        if winner in draw.withdrawn and pairing.is_unplayed and last_played.get(winner, 0) < pairing.round
    }


def _out_in(draw: Draw) -> dict[int, int]:
    """Return the round in which each entrant who is out of a bracket went out."""
    return {
        entrant: pairing.round
        for pairing in draw.pairings
        if pairing.decided and pairing.eliminates
        for entrant in pairing.known
        if entrant not in pairing.winners
    }


def _by_survival(draw: Draw) -> _Ranks:
    out_in = _out_in(draw)
    return [(-out_in.get(entrant, math.inf),) for entrant in range(draw.size)]


def _by_points(draw: Draw, table: list[Standing]) -> _Ranks:
    """Then by points against those who are level, then by the points of those beaten, then by seed."""
    among_level, strength = [0.0] * draw.size, [0.0] * draw.size
    points, unclaimed = [standing.points for standing in table], _unclaimed_walkovers(draw)
    for pairing in (it for it in draw.pairings if it.decided and it.key not in unclaimed):
        known, is_drawn = pairing.known, pairing.decided is Decided.PLAYED and not pairing.winners
        for entrant, rival in (known, known[::-1]):
            score = 0.5 if is_drawn else float(entrant in pairing.winners)
            among_level[entrant] += score if points[entrant] == points[rival] else 0
            strength[entrant] += score * points[rival]
    return [
        (entrant in draw.withdrawn, -points[entrant], -among_level[entrant], -strength[entrant], entrant)
        for entrant in range(draw.size)
    ]
