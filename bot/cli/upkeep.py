"""`dicewarden upkeep`"""

import typer

app = typer.Typer()
