"""`dicewarden roll`"""

from typing import Annotated

import typer

import rules.dice

app = typer.Typer()


# An expression such as -1d4+6 is not an option.
@app.command(context_settings={"ignore_unknown_options": True})
def roll(dice: Annotated[list[str], typer.Argument(help="Such as 4d6kh3, or 1d20+5 adv")]) -> None:
    """Roll dice, in the notation of /roll."""
    typer.echo(rules.dice.roll(" ".join(dice)))
