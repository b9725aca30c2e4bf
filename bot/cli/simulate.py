"""`dicewarden simulate`"""

from pathlib import Path
from typing import Annotated

import typer

from rules.refusal import Refusal

app = typer.Typer()


@app.command()
def simulate(
    game: Annotated[str, typer.Argument(help="Such as faceoff, freakfest, duel or olympics.")] = "faceoff",
    entrants: Annotated[
        list[str] | None,
        typer.Argument(
            help="Each an NPC, a character of the roster file or 'stock'; NAME@SIDE puts it on a side. "
            "By default, the roster file's characters, or a stock player and the game's first NPC.",
            show_default=False,
        ),
    ] = None,
    matches: Annotated[int, typer.Option("--matches", "-n", min=1, help="How many to play.")] = 10_000,
    seed: Annotated[int, typer.Option(help="The same seed plays the same matches.")] = 0,
    option: Annotated[
        list[str] | None, typer.Option("--option", "-o", help="A game's option, such as best_of=3.")
    ] = None,
    roster: Annotated[Path | None, typer.Option(help="A CSV, TSV or xlsx file of characters.")] = None,
    each_npc: Annotated[
        bool, typer.Option("--each-npc", help="Play one entrant against each NPC in turn.")
    ] = False,
    csv: Annotated[
        Path | None, typer.Option(help="Write the figures to this file, or - to print them.")
    ] = None,
    chart: Annotated[Path | None, typer.Option(help="Draw the chances of winning in this PNG file.")] = None,
) -> None:
    """Play a match many times, and report each side's chance, its length, and who drops or dies."""
    from bot.cli import findings
    from bot.cli.lineups import Pool
    from rules.simulation import Study, against_each

    pool = Pool(game, roster)
    options = pool.options(option or [])
    if not each_npc:
        studies = [Study.of(pool.game, pool.lineup(entrants or []), options, pool.world, seed)]
    elif len(entrants or []) > 1:
        raise Refusal("With --each-npc, name one entrant at most.")
    else:
        (player,) = pool.lineup(entrants or ["stock"])
        studies = against_each(pool.game, player, pool.opponents(), options, pool.world, seed)
    for path in (csv, chart):
        if path and (path.is_dir() or not path.parent.is_dir()):
            raise Refusal(f"{path} cannot be written: name a file in a folder that exists.")

    findings.play(studies, matches)
    if csv != Path("-"):
        findings.show(studies, each_npc)
    if csv:
        findings.write_csv(studies, csv)
    if chart:
        findings.draw(studies, list(pool.npcs) if each_npc else None, chart)
