"""All the pairings of a tournament, as they stand."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from rules.table import Die
from rules.tournaments.brackets import double_knockout, knockout
from rules.tournaments.games import games
from rules.tournaments.pairing import NEVER, Format, Outcome, Pairing, decide

FEWEST_ENTRANTS, MOST_ENTRANTS = 2, 64


@dataclass(frozen=True, slots=True)
class Draw:
    format: Format
    size: int
    #: In the order of their rounds.
    pairings: list[Pairing]
    #: In the order in which they left.
    withdrawn: Sequence[int]

    @property
    def is_over(self) -> bool:
        return all(pairing.decided for pairing in self.pairings)

    @property
    def rounds_done(self) -> int:
        waiting = (pairing.round - 1 for pairing in self.pairings if not pairing.decided)
        return next(waiting, self.pairings[-1].round)

    def pairing(self, key: str) -> Pairing:
        """The one that a match is played for."""
        own = key.partition("/")[0]
        return next(pairing for pairing in self.pairings if pairing.key == own)

    def starters(self, pairing: Pairing) -> list[int]:
        return [entrant for entrant in pairing.known if entrant not in self.withdrawn]

    def to_open(self, busy: set[int]) -> list[Pairing]:
        """The matches that can all start now, earliest first, while those who are `busy` play others."""
        taken, chosen = set(busy), []
        for pairing in self.pairings:
            if pairing.is_ready and taken.isdisjoint(starters := self.starters(pairing)):
                taken.update(starters)
                chosen.append(pairing)
        return chosen


def draw(
    format: Format,
    size: int,
    outcomes: Mapping[str, Outcome],
    withdrawn: Sequence[int] = (),
    events: Sequence[str] = (),
    together: Iterable[Sequence[int]] = (),
    only: Collection[int] = (),
) -> Draw:
    """`outcomes` are by the `next_key` that a pairing had when its match was opened.

    `together` has the groups of `withdrawn` who left in one act, so that none of a group beats another.
    `only` narrows a round robin to the pairings of those entrants.
    """
    if format is Format.GAMES:
        return Draw(format, size, games(size, outcomes, withdrawn, events), withdrawn)
    left = {entrant: when for when, entrant in enumerate(withdrawn)}
    for group in together:
        left |= dict.fromkeys(group, min((left[entrant] for entrant in group), default=0))
    if format is Format.ROUND_ROBIN:
        return Draw(format, size, round_robin(size, outcomes, left, only), withdrawn)
    bracket = knockout if format is Format.KNOCKOUT else double_knockout
    return Draw(format, size, bracket(size, outcomes, left), withdrawn)


def seeding(ratings: Sequence[float], die: Die) -> list[int]:
    """The entrants' indexes, best rating first. Equal ratings are ordered by lot."""
    order = list(range(len(ratings)))
    for last in range(len(order) - 1, 0, -1):
        drawn = die(last + 1) - 1
        order[last], order[drawn] = order[drawn], order[last]
    return sorted(order, key=lambda index: -ratings[index])


def round_robin(
    size: int, outcomes: Mapping[str, Outcome], left: Mapping[int, int], only: Collection[int]
) -> list[Pairing]:
    """By the circle method. In an odd field, whoever meets the extra place sits the round out.

    No pairing rests on another, so those of `only` some entrants can be had alone.
    """
    circle, pairings = list(range(size + size % 2)), []
    for number in range(1, len(circle)):
        for index in range(len(circle) // 2):
            first, second = sorted((circle[index], circle[-1 - index]))
            if second < size and (not only or first in only or second in only):
                pairing = Pairing(f"R{number}.{index + 1}", number, f"Round {number}", (first, second))
                decide(pairing, outcomes, (left.get(first, NEVER), left.get(second, NEVER)), replayed=False)
                pairings.append(pairing)
        circle.insert(1, circle.pop())
    return pairings
