"""Everyone meets everyone once."""

from collections.abc import Mapping

from rules.tournaments.pairing import NEVER, Outcome, Pairing, decide


def round_robin(size: int, outcomes: Mapping[str, Outcome], left: Mapping[int, int]) -> list[Pairing]:
    """By the circle method. In an odd field, whoever meets the extra place sits the round out."""
    circle, pairings = list(range(size + size % 2)), []
    for number in range(1, len(circle)):
        for index in range(len(circle) // 2):
            first, second = sorted((circle[index], circle[-1 - index]))
            if second < size:
                pairing = Pairing(f"R{number}.{index + 1}", number, f"Round {number}", (first, second))
                decide(pairing, outcomes, (left.get(first, NEVER), left.get(second, NEVER)), replayed=False)
                pairings.append(pairing)
        circle.insert(1, circle.pop())
    return pairings
