"""A tournament as pictures that fit a phone, each with its words for those who cannot see it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bot.lab import brackets
from bot.lab.brackets import Box, Line, TableRow
from bot.services.tournaments.progress import Progress
from rules.names import counted, listing
from rules.tournaments import MEDALS, NOBODY, Decided, Format, Pairing, Standing

#: The most matches, the most rounds and the most rows that one picture holds.
_BOXES, _COLUMNS, _ROWS = 15, 6, 22
_TAGS = {
    "Quarter-final": "QF",
    "Semi-final": "SF",
    "Final": "Final",
    "Winners' final": "WF",
    "Losers' final": "LF",
    "Grand final": "Final",
    "Deciding final": "DF",
}
_PARTS = {"W": "Winners' bracket", "L": "Losers' bracket", "F": "Finals"}


@dataclass(frozen=True, slots=True)
class Sketch:
    caption: str
    description: str
    #: For the worker to call.
    draw: Callable[[], bytes]


def sketches(progress: Progress, round_: int | None = None) -> list[Sketch]:
    """All of it or, given a round that has just ended, the parts that have changed with it."""
    if progress.tournament.format.is_bracket:
        return _brackets(progress, round_)
    if round_ == 0:
        return []
    # Up to 63 rounds of a round robin each get one.
    return _tables(progress)[: 1 if round_ and progress.tournament.format is Format.ROUND_ROBIN else None]


def last_sketch(progress: Progress) -> Sketch:
    """Return the one part that shows who has won: the end of a bracket, or the top of a table."""
    return sketches(progress)[-1 if progress.tournament.format.is_bracket else 0]


def _brackets(progress: Progress, round_: int | None) -> list[Sketch]:
    parts, found = _parts(progress.draw.pairings), []
    for part in parts:
        rounds = {pairing.round for pairing in part}
        if round_ is None or max(round_, 1) in rounds:
            caption, columns = _caption(progress, part, parts), _columns(part)
            index = {pairing.key: number for number, pairing in enumerate(part)}
            boxes = []
            for it in part:
                sources = [index[source] for source in it.sources if source in index]
                boxes.append(Box(_lines(progress, it), _tag(progress, it), columns[it.key], sources))
            told = [_in_words(progress, it) for it in sorted(part, key=lambda it: it.round) if it.known]
            description = f"{caption}. {' '.join(told) or 'Nobody has come this far yet.'}"
            draw = partial(brackets.bracket, progress.tournament.name, caption, boxes)
            found.append(Sketch(caption, description, draw))
    return found


def _parts(pairings: list[Pairing]) -> list[list[Pairing]]:
    """The bracket cut into trees that each fit a picture, with a match below those that lead to it."""
    parts: list[list[Pairing]] = []
    trees: dict[str, list[Pairing]] = {}
    for pairing in pairings:
        upper, lower = (trees.pop(source, []) for source in pairing.sources)
        tree = [*upper, *lower, pairing]
        if len(tree) > _BOXES or _columns(tree)[pairing.key] >= _COLUMNS:
            parts += filter(None, [upper, lower])
            tree = [pairing]
        trees[pairing.key] = tree
    return sorted([*parts, *trees.values()], key=lambda part: list(_PARTS).index(_last(part).key[0]))


def _columns(part: list[Pairing]) -> dict[str, int]:
    """Each match stands one to the left of the one that it leads to."""
    behind = {_last(part).key: 0}
    for pairing in sorted(part, key=lambda it: -it.round):
        behind |= dict.fromkeys(pairing.sources, behind[pairing.key] + 1)
    deepest = max(behind[pairing.key] for pairing in part)
    return {pairing.key: deepest - behind[pairing.key] for pairing in part}


def _last(part: list[Pairing]) -> Pairing:
    return max(part, key=lambda pairing: pairing.round)


def _caption(progress: Progress, part: list[Pairing], parts: list[list[Pairing]]) -> str:
    if len(parts) == 1:
        return "Bracket"
    if part is parts[-1]:
        return "Finals"
    kind = _last(part).key[0]
    name = _PARTS[kind] if progress.tournament.format is Format.DOUBLE_KNOCKOUT else "Bracket"
    alike = [other for other in parts[:-1] if _last(other).key[0] == kind]
    return name if len(alike) == 1 else f"{name}, part {alike.index(part) + 1} of {len(alike)}"


def _tag(progress: Progress, pairing: Pairing) -> str:
    if progress.tournament.format is Format.KNOCKOUT:
        return _TAGS.get(pairing.stage) or f"R{pairing.round}"
    return _TAGS.get(pairing.stage) or f"{pairing.key[0]}{pairing.stage.split()[-1]}"


def _lines(progress: Progress, pairing: Pairing) -> list[Line]:
    tournament, draw = progress.tournament, progress.draw
    stages = {it.key: _tag(progress, it) for it in draw.pairings if it.key in pairing.sources}
    lines = []
    for seed, source in zip(pairing.entrants, pairing.sources, strict=True):
        if seed is None:
            lines.append(Line(f"winner of {stages[source]}" if source else "from the winners' bracket"))
        elif seed == NOBODY:
            lines.append(Line("nobody"))
        else:
            name, won = tournament.entrants[seed].name, seed in pairing.winners
            lost = bool(pairing.decided) and not won
            champion = won and pairing is draw.pairings[-1] and seed not in draw.withdrawn
            lines.append(Line(name, seed + 1, won=won, lost=lost, champion=champion))
    return lines


def _in_words(progress: Progress, pairing: Pairing) -> str:
    tag, names = _tag(progress, pairing), progress.tournament.names(pairing.known)
    if not pairing.decided:
        return f"{tag}: {' v '.join(names)}{' waits' if len(names) == 1 else ''}."
    if not pairing.winners:
        return f"{tag}: {listing(names)} left."
    if len(names) == 1:
        return f"{tag}: {names[0]} had a walkover."
    winner, loser = names if pairing.winners[0] == pairing.entrants[0] else names[::-1]
    if pairing.is_unplayed:
        return f"{tag}: {loser} forfeited to {winner}."
    return f"{tag}: {winner} {'beat' if pairing.decided is Decided.PLAYED else 'went past'} {loser}."


def _tables(progress: Progress) -> list[Sketch]:
    tournament, table = progress.tournament, progress.standings
    is_games = tournament.format is Format.GAMES
    headings = ("Gold", "Silver", "Bronze") if is_games else ("Won", "Drawn", "Lost", "Points")
    if is_games and len(table) > _ROWS:
        table = [standing for standing in table if standing.medals] or table[:_ROWS]
    found = []
    for first in range(0, len(table), _ROWS):
        rows = [_row(progress, standing) for standing in table[first : first + _ROWS]]
        caption = "Medal table" if is_games else "Table"
        if len(rows) < len(progress.standings):
            caption += f", {first + 1} to {first + len(rows)} of {len(progress.standings)}"
        shown = zip(rows, table[first:], strict=False)
        told = (f"{row.place}. {row.name}, {score(progress, it)}." for row, it in shown)
        draw = partial(brackets.table, tournament.name, caption, headings, rows)
        found.append(Sketch(caption, f"{caption}. {' '.join(told)}", draw))
    return found


def score(progress: Progress, standing: Standing) -> str:
    if progress.tournament.format is Format.GAMES:
        return ", ".join(f"{standing.medals[it]} {it}" for it in MEDALS if standing.medals[it]) or "no medal"
    if progress.tournament.format is Format.ROUND_ROBIN:
        return f"{standing.points:g} {'point' if standing.points == 1 else 'points'}"
    return f"{counted(standing.wins, 'win')}, {counted(standing.losses, 'loss', 'losses')}"


def _row(progress: Progress, it: Standing) -> TableRow:
    tournament = progress.tournament
    if tournament.format is Format.GAMES:
        figures = [str(it.medals[medal] or "·") for medal in MEDALS]
    else:
        figures = [str(it.wins), str(it.draws), str(it.losses), f"{it.points:g}"]
    has_scored = bool(it.medals if tournament.format is Format.GAMES else it.points)
    name, has_left = tournament.entrants[it.entrant].name, it.entrant in tournament.withdrawn
    return TableRow(it.place, name, figures, it.entrant + 1, has_left, leads=it.place == 1 and has_scored)
