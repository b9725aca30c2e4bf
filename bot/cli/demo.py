"""`dicewarden demo`"""

import typer

app = typer.Typer()
