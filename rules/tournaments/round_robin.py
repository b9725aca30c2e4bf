"""Everyone meets everyone once."""

from collections.abc import Collection, Mapping

from rules.tournaments.pairing import NEVER, Outcome, Pairing, decide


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
