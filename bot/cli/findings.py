"""Plays the studies of `dicewarden simulate`, and reports them as a table, as CSV or as a chart."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import track
from rich.table import Table

from bot.formulas import inert
from bot.lab.charts import Bar
from bot.services.simulations import roster_bars, roster_chart
from rules.refusal import Refusal
from rules.simulation import MOST_STEPS, Estimate, Study

_FIGURES = ("wins", "drops", "dies", "no_winner", "rounds")


def play(studies: Sequence[Study], matches: int) -> None:
    turns = (study for study in studies for _ in range(matches))
    for study in track(turns, "Playing", len(studies) * matches, console=Console(stderr=True)):
        study.play()


def show(studies: Sequence[Study], each_npc: bool) -> None:
    study, console = studies[0], Console(markup=False, emoji=False, highlight=False)
    if each_npc:
        table = Table(f"{study.first} against", "Wins", "Drops", "Dies", "Rounds", box=None)
        for each in studies:
            table.add_row(list(each.sides)[1], *_chances(each, each.first), _length(each))
    else:
        table = Table("Seat", "Side", "Wins", "Drops", "Dies", box=None)
        for seat, side in study.sides.items():
            table.add_row(seat, "" if side == seat else side, *_chances(study, seat))
    console.print(table)
    if not each_npc:
        console.print(f"No winner: {_percent(study.no_winner)}. Rounds: {_length(study)} on average.")
    if unfinished := sum(each.unfinished for each in studies):
        console.print(f"Given up after {MOST_STEPS:,} steps, with no winner: {unfinished:,}.")
    console.print(f"Matches{' each' if each_npc else ''}: {study.matches:,}. Margins hold 19 times in 20.")


def _chances(study: Study, seat: str) -> list[str]:
    return [_percent(chance) for chance in (study.wins(seat), study.drops(seat), study.dies(seat))]


def _percent(chance: Estimate) -> str:
    return f"{chance.value:5.1%} ±{100 * chance.margin:.1f}"


def _length(study: Study) -> str:
    return f"{study.rounds.value:.2f} ±{study.rounds.margin:.2f}"


def write_csv(studies: Sequence[Study], path: Path) -> None:
    """A row for each seat of each study. Chances run from 0 to 1."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    figures = [f"{figure}{end}" for figure in _FIGURES for end in ("", "_margin")]
    writer.writerow(["game", "seat", "side", "against", "matches", *figures])
    for study in studies:
        for seat, side in study.sides.items():
            against = "; ".join(other for other, theirs in study.sides.items() if theirs != side)
            estimates = (study.wins(seat), study.drops(seat), study.dies(seat), study.no_winner, study.rounds)
            numbers = [f"{number:.4f}" for each in estimates for number in (each.value, each.margin)]
            writer.writerow([study.game.key, *map(inert, (seat, side, against)), study.matches, *numbers])
    if path == Path("-"):
        typer.echo(text.getvalue(), nl=False)
    else:
        _write(path, text.getvalue().encode())


def draw(studies: Sequence[Study], npcs: Sequence[str] | None, path: Path) -> None:
    study = studies[0]
    if npcs:
        _write(path, roster_chart(f"{study.first}'s chance to win", roster_bars(studies, npcs)))
    else:
        bars = {side: Bar(side, study.wins(seat)) for seat, side in study.sides.items()}
        _write(path, roster_chart("Chance of winning", list(bars.values())))


def _write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None
