"""The `dicewarden` command. Its modules hold more subcommands. Each imports what is heavy only when run."""

import asyncio
import io
import logging
import sys
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

import typer

import rules.dice
from bot.cli import importing, simulate, upkeep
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
for module in (simulate, importing, upkeep):
    app.add_typer(module.app)


@app.callback(invoke_without_command=True)
def default(context: typer.Context) -> None:
    """A Discord bot that referees tabletop contests. With no command: serve, or without a token, demo."""
    if context.invoked_subcommand:
        return
    if load_settings().discord_token:
        serve()
    else:
        typer.echo(NO_TOKEN)
        demo()


@app.command()
def serve() -> None:
    """Run the bot on Discord, with the settings in the environment or in .env."""
    settings = load_settings()
    token = settings.discord_token.get_secret_value().strip() if settings.discord_token else ""
    if not token:
        raise Refusal("DISCORD_TOKEN is not set: put your bot's token in the environment or in a .env file.")
    from bot.hosting import process

    process.run_loop(process.run(settings, token))


@app.command()
def demo(
    scripted: Annotated[bool, typer.Option(help="Play one match of each game, print it and exit.")] = False,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default, any free one.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Try the real bot on a simulated Discord, in your browser. No token is needed."""
    if find_spec("simcord") is None:
        raise Refusal("The demo needs the demo extra: in the checkout, run  pip install '.[demo]'")
    # discord.py warns of voice libraries that this bot has no use for.
    logging.getLogger("discord").setLevel(logging.ERROR)
    with suppress(KeyboardInterrupt):
        asyncio.run(_print_script() if scripted else _serve(port, browser))


async def _serve(port: int | None, browser: bool) -> None:
    from simcord import SetupError

    from bot.demo.stage import serve_demo

    try:
        await serve_demo(port, browser)
    except (OSError, SetupError) as error:
        raise Refusal(f"The demo could not be served: {error}") from error


async def _print_script() -> None:
    from bot.demo.script import transcript

    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every console's code page has dice and bars in it.
        sys.stdout.reconfigure(errors="replace")
    async for message in transcript():
        print(message, end="\n\n")


# An expression such as -1d4+6 is not an option.
@app.command(context_settings={"ignore_unknown_options": True})
def roll(dice: Annotated[list[str], typer.Argument(help="Such as 4d6kh3, or 1d20+5 adv")]) -> None:
    """Roll dice, in the notation of /roll."""
    typer.echo(rules.dice.roll(" ".join(dice)))


def main() -> None:
    try:
        app()
    except Refusal as refusal:
        raise SystemExit(str(refusal)) from None
