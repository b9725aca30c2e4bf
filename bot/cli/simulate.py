"""`dicewarden simulate`"""

import typer

app = typer.Typer()
