"""`dicewarden roll`"""

import typer

app = typer.Typer()
