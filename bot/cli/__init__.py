"""The `dicewarden` command. Each module holds a few subcommands, and imports what is heavy only when run."""

import typer

from bot.cli import demo, forget, importing, roll, serve, simulate, upkeep
from bot.settings import load_settings
from rules.refusal import Refusal

NO_TOKEN = """\
No DISCORD_TOKEN is set, so here is the demo. To run on Discord:
  1. Create an application at https://discord.com/developers/applications
  2. Under Bot, press Reset Token and copy it.
  3. Put DISCORD_TOKEN=... in a file named .env, and run this again.
"""

# A pretty traceback would print local variables, and one of them is the token.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for module in (serve, demo, roll, simulate, importing, upkeep, forget):
    app.add_typer(module.app)


@app.callback(invoke_without_command=True)
def default(context: typer.Context) -> None:
    """A Discord bot that referees tabletop contests. With no command: serve, or without a token, demo."""
    if context.invoked_subcommand:
        return
    if load_settings().discord_token:
        serve.serve()
    else:
        typer.echo(NO_TOKEN)
        demo.demo()


def main() -> None:
    try:
        app()
    except Refusal as refusal:
        raise SystemExit(str(refusal)) from None
