"""Plays a lobby out many times, by the game's own rules and suggested answers, on dice of its own."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from rules import codec
from rules.asks import Answer, Ask
from rules.board import MODERATOR, Fate
from rules.entries import Entry, Tone
from rules.game import AnyGame, Entrant, World
from rules.names import counted
from rules.refusal import Refusal
from rules.table import Die, SelfPlayingTable, Undecided, seeded_die

#: The margin to aim for, and enough matches to bring any chance within it.
AIM, MATCHES = 0.01, 10_000
#: A match that takes more steps is given up, and has no winner.
MOST_STEPS = 5_000
_FEWEST = 1_000
_Z = 1.96


@dataclass(frozen=True, slots=True)
class Estimate:
    """With 95% confidence, the truth is within `margin` of `value`."""

    value: float
    margin: float

    @classmethod
    def of_chance(cls, hits: int, trials: int) -> "Estimate":
        """The margin reaches the far end of Wilson's interval, so even what never happened has one."""
        share, pad = hits / trials, _Z**2 / trials
        centre = (share + pad / 2) / (1 + pad)
        reach = math.sqrt(pad * share * (1 - share) + pad**2 / 4) / (1 + pad)
        return cls(share, reach + abs(centre - share))

    @classmethod
    def of_mean(cls, counts: Counter[int]) -> "Estimate":
        trials = counts.total()
        mean = sum(value * count for value, count in counts.items()) / trials
        variance = sum((value - mean) ** 2 * count for value, count in counts.items()) / max(1, trials - 1)
        return cls(mean, _Z * math.sqrt(variance / trials))


class _UnattendedTable(SelfPlayingTable):
    """Plays one match. While it is undecided, a question for the moderators gets its safe answer."""

    def __init__(self, game: AnyGame, state: Any, die: Die) -> None:
        super().__init__(die)
        self._game, self._state = game, state
        self._heard_result = False

    def play_out(self) -> bool:
        """Whether the match came to an end."""
        game, state = self._game, self._state
        game.begin(state, self)
        with suppress(Undecided):
            for _ in range(MOST_STEPS):
                if game.is_over(state):
                    return True
                if self._heard_result and self._endable():
                    break
                game.step(state, self)
            else:
                return False
        game.end(state, self)
        return True

    def say(self, entry: Entry) -> None:
        if entry.tone is Tone.RESULT:
            self._heard_result = True

    def _answer(self, ask: Ask) -> Answer:
        if ask.suggested is None and not self._endable():
            return ask.settle(ask.safe)
        return super()._answer(ask)

    def _endable(self) -> bool:
        return self._game.view(self._state, MODERATOR).endable


class Study:
    """One lobby, and the tally of the matches played from it so far. The same seed plays the same matches."""

    def __init__(self, game: AnyGame, lobby: Any, seed: int = 0, *, wins_only: bool = False) -> None:
        """`wins_only` is quicker: it keeps no count of rounds or of who fell."""
        seats = game.view(lobby, MODERATOR).seats
        if len(seats) < game.fewest_seats:
            needed = counted(game.fewest_seats, "participant")
            raise Refusal(f"This {game.noun} needs at least {needed} to simulate, and has {len(seats)}.")
        self.game, self._lobby = game, codec.dump(lobby)
        self._random, self._wins_only = Random(seed), wins_only
        #: Each seat's side. Someone who is on their own is a side by their own name.
        self.sides = {seat.name: seat.side or seat.name for seat in seats}
        #: The seat that joined first.
        self.first = seats[0].name
        if len(seats) > 1 and len(set(self.sides.values())) == 1:
            raise Refusal("Everyone is on one side, so there is no contest to simulate. Add an opponent.")
        self.matches = 0
        #: Matches that were given up after MOST_STEPS.
        self.unfinished = 0
        self._unwon = 0
        self._wins: Counter[str] = Counter()
        self._rounds: Counter[int] = Counter()
        self._fates: Counter[tuple[str, Fate]] = Counter()

    @classmethod
    def of(
        cls,
        game: AnyGame,
        entrants: Iterable[Entrant[Any]],
        options: Mapping[str, str],
        world: World,
        seed: int = 0,
        *,
        wins_only: bool = False,
    ) -> "Study":
        lobby = game.new(game.settle_options(options, world), world)
        table = SelfPlayingTable(seeded_die(Random(seed)))
        for entrant in entrants:
            game.join(lobby, entrant, table)
        return cls(game, lobby, seed, wins_only=wins_only)

    @property
    def question(self) -> Hashable:
        """Studies with the same question can stand in for each other."""
        return self.game.key, self._lobby, self._wins_only

    @property
    def complete(self) -> bool:
        """Whether every figure is good to 1 point. A lopsided chance gets there in fewer matches."""
        if self._wins_only and self.matches >= _FEWEST:
            return all(self.wins(seat).margin <= AIM for seat in self.sides)
        return self.matches >= MATCHES

    def play(self, matches: int = 1) -> None:
        game, die = self.game, seeded_die(self._random)
        for _ in range(matches):
            state = codec.load(game.state_type, self._lobby)
            self.unfinished += not _UnattendedTable(game, state, die).play_out()
            self._tally(state)

    def _tally(self, state: Any) -> None:
        self.matches += 1
        winners = self.game.winners(state)
        self._unwon += not winners
        for side in {self.sides[seat] for seat in winners}:
            self._wins[side] += 1
        if not self._wins_only:
            board = self.game.view(state, MODERATOR)
            self._rounds[board.round] += 1
            self._fates.update((seat.name, seat.fate) for seat in board.seats)

    def wins(self, seat: str) -> Estimate:
        """The chance that the seat's side wins, or shares the win."""
        return self._chance(self._wins[self.sides[seat]])

    def drops(self, seat: str) -> Estimate:
        """The chance of ending up down or dead."""
        return self._chance(self._fates[seat, Fate.DOWN] + self._fates[seat, Fate.DEAD])

    def dies(self, seat: str) -> Estimate:
        return self._chance(self._fates[seat, Fate.DEAD])

    @property
    def no_winner(self) -> Estimate:
        return self._chance(self._unwon)

    @property
    def rounds(self) -> Estimate:
        return Estimate.of_mean(self._rounds)

    def _chance(self, hits: int) -> Estimate:
        return Estimate.of_chance(hits, self.matches)


def against_each(
    game: AnyGame,
    entrant: Entrant[Any],
    rivals: Iterable[Entrant[Any]],
    options: Mapping[str, str],
    world: World,
    seed: int = 0,
    *,
    wins_only: bool = False,
) -> list[Study]:
    """Return a study of one entrant against each rival in turn. A rival of the same name is renamed."""
    apart = (replace(it, name=f"{it.name} 2") if it.name == entrant.name else it for it in rivals)
    return [Study.of(game, [entrant, rival], options, world, seed, wins_only=wins_only) for rival in apart]
