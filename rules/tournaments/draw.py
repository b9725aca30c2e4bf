"""All the pairings of a tournament, as they stand."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from rules.table import Die
from rules.tournaments.brackets import double_knockout, knockout
from rules.tournaments.pairing import NEVER, Decided, Format, Outcome, Pairing, decide

FEWEST_ENTRANTS, MOST_ENTRANTS = 2, 64
#: The most athletes in one race.
LANES = 12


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
    """Pair everyone once, by the circle method. In an odd field, whoever meets the extra place sits out.

    No pairing rests on another, so those of `only` some entrants can be had alone.
    """
    circle, pairings = list(range(size + size % 2)), []
    for number in range(1, len(circle)):
        for index in range(len(circle) // 2):
            first, second = sorted((circle[index], circle[-1 - index]))
            if second < size and (not only or first in only or second in only):
                pairing = Pairing(f"R{number}.{index + 1}", number, f"Matchday {number}", (first, second))
                decide(pairing, outcomes, (left.get(first, NEVER), left.get(second, NEVER)), replayed=False)
                pairings.append(pairing)
        circle.insert(1, circle.pop())
    return pairings


def games(
    size: int, outcomes: Mapping[str, Outcome], withdrawn: Sequence[int], events: Sequence[str]
) -> list[Pairing]:
    """Draw an Olympic Games: one event after another, each a single race, or heats and a final."""
    pairings: list[Pairing] = []
    for number, event in enumerate(events, 1):
        held = not all(pairing.decided for pairing in pairings)
        fields = _heats(size) if size > LANES else []
        heats = [
            Pairing(f"H{number}.{n}", number, f"{event}, heat {n}", field, qualifiers=LANES // len(fields))
            for n, field in enumerate(fields, 1)
        ]
        for heat in heats:
            _decide(heat, outcomes, withdrawn)
        through = (heat.winners if heat.decided else [None] * heat.qualifiers for heat in heats)
        finalists = [entrant for entrants in through for entrant in entrants]
        stage = f"{event}, final" if heats else event
        final = Pairing(f"E{number}", number, stage, tuple(finalists if heats else range(size)))
        _decide(final, outcomes, withdrawn)
        for race in (*heats, final):
            race.held = held
            pairings.append(race)
    return pairings


def _heats(size: int) -> list[tuple[int, ...]]:
    """Seeds are dealt there and back, so that the heats are of one strength."""
    count = math.ceil(size / LANES)
    return [
        tuple(seed for seed in range(size) if seed % (2 * count) in (heat, 2 * count - 1 - heat))
        for heat in range(count)
    ]


def _decide(race: Pairing, outcomes: Mapping[str, Outcome], withdrawn: Sequence[int]) -> None:
    if None in race.entrants:
        return
    if outcome := outcomes.get(race.key):
        race.played, race.decided = {race.key: outcome}, Decided.PLAYED
        ranked = sorted(outcome.places, key=lambda entrant: (outcome.places[entrant], entrant))
        race.winners = tuple(ranked[: race.qualifiers] if race.qualifiers else outcome.winners)
    elif all(entrant in withdrawn for entrant in race.entrants):
        race.decided = Decided.WALKOVER
