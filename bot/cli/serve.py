"""`dicewarden serve`"""

import asyncio

import typer

from bot.settings import load_settings
from rules.refusal import Refusal

app = typer.Typer()


@app.command()
def serve() -> None:
    """Run the bot on Discord, with the settings in the environment or in .env."""
    settings = load_settings()
    token = settings.discord_token.get_secret_value().strip() if settings.discord_token else ""
    if not token:
        raise Refusal("DISCORD_TOKEN is not set: put your bot's token in the environment or in a .env file.")
    from bot.hosting import process

    asyncio.run(process.run(settings, token))
