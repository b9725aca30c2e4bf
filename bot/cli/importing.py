"""`dicewarden importing`"""

import typer

app = typer.Typer()
