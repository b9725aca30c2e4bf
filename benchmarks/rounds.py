"""What a round asks of each player."""

from collections.abc import Iterator

from benchmarks.figures import Figure
from tests.support.visits import NPCS, PLAYERS, WEAPONS, visits_in_a_fight

FIGHTS = 100


def measure() -> Iterator[Figure]:
    for arms, weapons in (("mixed arms", WEAPONS), ("all with guns", ("BB Gun",))):
        counts = [visits_in_a_fight(seed, weapons) for seed in range(FIGHTS)]
        visits, rounds = map(sum, zip(*counts, strict=True))
        name = f"Visits in {FIGHTS} fights of {PLAYERS} players and {NPCS} NPCs, {arms}"
        yield Figure(name, visits, rounds, "visits", "one for each round", 1.05)
