"""`dicewarden demo`"""

import asyncio
import io
import logging
import sys
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

import typer

from rules.refusal import Refusal

app = typer.Typer()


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

    from bot.demo.browser import serve_demo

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
