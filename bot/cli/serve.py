"""`dicewarden serve`"""

import typer

app = typer.Typer()
