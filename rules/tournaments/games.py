"""An Olympic Games: one event after another, each a single race, or heats and a final."""

import math
from collections.abc import Mapping, Sequence

from rules.tournaments.pairing import Decided, Outcome, Pairing

#: The most athletes in one race.
LANES = 12


def games(
    size: int, outcomes: Mapping[str, Outcome], withdrawn: Sequence[int], events: Sequence[str]
) -> list[Pairing]:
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
        finalists = [
            entrant
            for heat in heats
            for entrant in (heat.winners if heat.decided else [None] * heat.qualifiers)
        ]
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
