"""Fixed lines against each stock NPC, on the real engine: can someone win by always doing the same thing?

Both seats have the NPC's sheet. The lines are whittled down by their wins, and the best is then measured on
new dice, so that the luck which chose it is not in its figure.

`python -m benchmarks.opponents duel` plays only the games that it names, in one process.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from random import Random

from benchmarks.figures import Figure
from benchmarks.lines import PASSIVE, DuelLine, Line, duel_lines, lines_for
from bot.cli.lineups import STOCK, Pool
from rules import codec
from rules.asks import Answer, Ask
from rules.board import MODERATOR, Fate
from rules.duel.bout import Bout
from rules.edits import Begin, Edit, End, Join
from rules.engine import Progress, advance, opening
from rules.registry import GAMES
from rules.simulation import Estimate
from rules.table import seeded_die
from rules.tape import News

SEED = 2024
_PLAYER, _NPC = "Player", "Opponent"
#: A match that takes more answers is given up.
_MOST_ANSWERS = 600
#: Matches for each round of whittling. The last line gets twice as many.
_MATCHES = dict.fromkeys(GAMES, 100) | {"faceoff": 200, "freakfest": 120, "duel": 1200}
#: A line that is still in doubt after so many matches gives way to one that has won more.
_LONGEST_TRIAL = 2000
#: In percent: the most decided duels that a line may win, and fights in which an NPC may drop itself.
_MOST_WON, _MOST_DROPPED = 55, 10


@dataclass(frozen=True)
class Pairing:
    game: str
    npc: str
    options: Mapping[str, str] = field(default_factory=dict)


class Arena:
    """One lobby, played again and again. `player` is whose sheet the line has, if not the NPC's."""

    def __init__(self, pairing: Pairing, player: str = "", seed: int = SEED) -> None:
        pool = Pool(pairing.game, None)
        self.game, self._die = pool.game, seeded_die(Random(f"{seed} {pairing}"))
        ours, theirs = pool.lineup([player or pairing.npc, pairing.npc])
        joins = [
            Join(_PLAYER, codec.dump(ours.recruit), "", False),
            Join(_NPC, codec.dump(theirs.recruit), "", True),
        ]
        lobby = opening(self.game, pairing.options, pool.world)
        self._lobby = advance(self.game, lobby, self._die, lambda ask: ask.safe, News(), joins).position

    def play(self, choose: Callable[[Ask], Answer]) -> Progress:
        """One match, in which `choose` answers for the player. Moderators give only safe answers."""
        left, ruling = _MOST_ANSWERS, False

        def respond(ask: Ask) -> Answer | None:
            nonlocal left, ruling
            left -= 1
            if ruling:
                ruling = False
                return ask.safe
            if left <= 0 or ask.suggested is None:
                return None
            return choose(ask) if ask.seat == _PLAYER else ask.suggested

        def go_on(position_of: Progress | None, *edits: Edit) -> Progress:
            position = position_of.position if position_of else self._lobby
            return advance(self.game, position, self._die, respond, News(), edits)

        progress = go_on(None, Begin())
        while not progress.position.over and left > 0:
            if self.game.view(progress.state, MODERATOR).endable and not progress.position.mid_roll:
                return go_on(progress, End())
            ruling = True
            progress = go_on(progress)
        return progress

    def tally(self, line: Line | DuelLine, matches: int) -> Counter[str]:
        """Who won each match that had one winner."""
        results = (self.game.winners(self._end(line)) for _ in range(matches))
        return Counter(winners[0] for winners in results if len(winners) == 1)

    def _end(self, line: Line | DuelLine) -> object:
        if isinstance(line, DuelLine):
            return line.play(codec.load(Bout, self._lobby.state), _PLAYER, self._die)
        return self.play(line.answer).state

    def main_asks(self) -> list[Ask]:
        """What the player is offered in a few matches of sensible play."""
        asks = []

        def note(ask: Ask) -> Answer:
            asks.append(ask)
            return ask.suggested or ask.safe

        for _ in range(3):
            self.play(note)
        return [ask for ask in asks if ask.main]


def _share(wins: Counter[str]) -> Estimate:
    return Estimate.of_chance(wins[_PLAYER], max(1, wins.total()))


def _whittle(arena: Arena, lines: Sequence[Line | DuelLine], most_won: float | None) -> Line | DuelLine:
    """Each round keeps the best third, and any line that might yet win more than `most_won`."""
    tallies: list[tuple[Line | DuelLine, Counter[str]]] = [(line, Counter()) for line in lines]
    played = 0
    while len(tallies) > 1:
        more = max(-(-_MATCHES[arena.game.key] // len(tallies)), played // 2)
        played += more
        for line, wins in tallies:
            wins.update(arena.tally(line, more))
        tallies.sort(key=lambda each: -(each[1][_PLAYER] + 1) / (each[1].total() + 2))
        third = -(-len(tallies) // 3)
        tallies[third:] = [
            (line, wins)
            for line, wins in tallies[third:]
            if most_won and played < _LONGEST_TRIAL and (it := _share(wins)).value + it.margin > most_won
        ]
    return tallies[0][0]


def best_line(pairing: Pairing) -> Figure:
    arena, is_duel = Arena(pairing), pairing.game == "duel"
    lines = list(duel_lines()) if is_duel else lines_for(pairing.game, arena.main_asks())
    line = _whittle(arena, lines, _MOST_WON / 100 if is_duel else None)
    wins = arena.tally(line, 2 * _MATCHES[pairing.game])
    share = _share(wins)
    setting = "".join(f", {name}: {value}" for name, value in pairing.options.items())
    sample = f"best of {len(lines)} lines; {wins.total()} decided, ± {100 * share.margin:.0f}"
    name = f"{arena.game.title}{setting}, {pairing.npc}: wins of `{line.label}` ({sample})"
    limit = _MOST_WON / 50 if is_duel else None
    return Figure(name, 100 * share.value, 50, "%", "an even match", limit)


def self_harm(pairing: Pairing) -> Figure:
    arena, matches = Arena(pairing, STOCK), _MATCHES[pairing.game]
    dropped = unfinished = 0
    for _ in range(matches):
        end = arena.play(PASSIVE.answer)
        fates = {seat.name: seat.fate for seat in arena.game.view(end.state, MODERATOR).seats}
        dropped += fates[_NPC] in (Fate.DOWN, Fate.DEAD)
        unfinished += not end.position.over
    name = f"{arena.game.title}, {pairing.npc}: drops against someone who only dodges and passes"
    name += f" ({matches} fights, {unfinished} unfinished)"
    return Figure(name, 100 * dropped / matches, _MOST_DROPPED, "%", "the most allowed", 1)


def _pairings(game: str) -> list[Pairing]:
    npcs = list(Pool(game, None).npcs)
    if game == "duel":
        return [
            Pairing(game, npc, {"vigor": vigor}) for vigor in ("score", "modifier") for npc in (STOCK, *npcs)
        ]
    return [Pairing(game, npc) for npc in npcs]


def measure() -> Iterator[Figure]:
    with ProcessPoolExecutor() as workers:
        lines = workers.map(best_line, [pairing for game in GAMES for pairing in _pairings(game)])
        drops = workers.map(self_harm, _pairings("freakfest"))
        yield from lines
        yield from drops


if __name__ == "__main__":
    for key in sys.argv[1:] or GAMES:
        for measured in (best_line, self_harm) if key == "freakfest" else (best_line,):
            for figure in map(measured, _pairings(key)):
                print(f"{figure.value:5.1f}% {figure.name}", flush=True)
