"""The knockout and the double knockout. A bye is no pairing: its entrant just starts further on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rules.tournaments.pairing import NEVER, NOBODY, Outcome, Pairing, decide

_LAST_STAGES = ("Final", "Semi-final", "Quarter-final")


@dataclass(frozen=True, slots=True)
class _Slot:
    """Someone's place in a round. Where a bye leaves it empty, there is no slot."""

    entrant: int | None
    source: str = ""
    #: When they withdrew.
    left: float = NEVER


_Slots = list[_Slot | None]


class _Bracket:
    def __init__(self, outcomes: Mapping[str, Outcome]) -> None:
        self._outcomes = outcomes
        self.pairings: list[Pairing] = []

    def play(
        self, name: str, round_: int, stage: str, slots: _Slots, *, eliminates: bool
    ) -> tuple[_Slots, _Slots]:
        """Pair neighbours, and give the winners and the losers."""
        winners: _Slots = []
        losers: _Slots = []
        for number, (upper, lower) in enumerate(zip(slots[::2], slots[1::2], strict=True), 1):
            if upper is None or lower is None:
                winners.append(upper or lower)
                losers.append(None)
                continue
            entrants, sources = (upper.entrant, lower.entrant), (upper.source, lower.source)
            pairing = Pairing(f"{name}.{number}", round_, stage, entrants, sources, eliminates=eliminates)
            decide(pairing, self._outcomes, (upper.left, lower.left), replayed=True)
            self.pairings.append(pairing)
            if not pairing.decided:
                winner = loser = _Slot(None)
            elif pairing.winners:
                winner, loser = (upper, lower) if pairing.winners[0] == upper.entrant else (lower, upper)
            else:
                pairing.eliminates = True
                winner = loser = _Slot(NOBODY, left=max(upper.left, lower.left))
            winners.append(replace(winner, source=pairing.key))
            losers.append(replace(loser, source=""))
        return winners, losers


def knockout(size: int, outcomes: Mapping[str, Outcome], left: Mapping[int, int]) -> list[Pairing]:
    bracket, slots, rounds = _Bracket(outcomes), _seeded(size, left), _rounds(size)
    for number in range(1, rounds + 1):
        to_come = rounds - number
        stage = _LAST_STAGES[to_come] if to_come < len(_LAST_STAGES) else f"Last {min(size, len(slots))}"
        slots, _ = bracket.play(f"W{number}", number, stage, slots, eliminates=True)
    return bracket.pairings


def double_knockout(size: int, outcomes: Mapping[str, Outcome], left: Mapping[int, int]) -> list[Pairing]:
    bracket, rounds = _Bracket(outcomes), _rounds(size)

    def winners_round(number: int, slots: _Slots) -> tuple[_Slots, _Slots]:
        stage = "Winners' final" if number == rounds else f"Winners' round {number}"
        return bracket.play(f"W{number}", number, stage, slots, eliminates=False)

    def losers_round(number: int, slots: _Slots) -> _Slots:
        # Byes can leave the first of them with no match.
        earlier = {pairing.round for pairing in bracket.pairings if pairing.key.startswith("L")}
        stage = "Losers' final" if number == 2 * rounds - 2 else f"Losers' round {len(earlier) + 1}"
        return bracket.play(f"L{number}", number + 1, stage, slots, eliminates=True)[0]

    unbeaten, beaten = winners_round(1, _seeded(size, left))
    for number in range(2, rounds + 1):
        unbeaten, dropped = winners_round(number, unbeaten)
        beaten = losers_round(2 * number - 3, beaten)
        # They drop into the far side, which puts off meeting the same opponent again.
        half = len(dropped) // 2
        dropped = dropped[::-1] if number % 2 == 0 else dropped[half:] + dropped[:half]
        paired = [slot for pair in zip(beaten, dropped, strict=True) for slot in pair]
        beaten = losers_round(2 * number - 2, paired)
    winner, loser = bracket.play("F1", 2 * rounds, "Grand final", unbeaten + beaten, eliminates=True)
    final = bracket.pairings[-1]
    if final.winners == final.entrants[1:] and NOBODY not in final.entrants:
        final.eliminates = False
        bracket.play("F2", 2 * rounds + 1, "Deciding final", winner + loser, eliminates=True)
    return sorted(bracket.pairings, key=lambda pairing: pairing.round)


def _rounds(size: int) -> int:
    return (size - 1).bit_length()


def _seeded(size: int, left: Mapping[int, int]) -> _Slots:
    """The best seeds get the byes, and meet as late as can be."""
    order = [0]
    while len(order) < size:
        order = [seed for upper in order for seed in (upper, 2 * len(order) - 1 - upper)]
    return [_Slot(seed, left=left.get(seed, NEVER)) if seed < size else None for seed in order]
