"""The life of `dicewarden serve`: check, log in, serve, and stop when told."""

import asyncio
import gc
import logging
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from pathlib import Path

import discord
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL

from bot.chat.base_bot import PERMISSIONS, BaseBot
from bot.chat.faults import DISCORD_FAULTS, in_brief, in_full, will_pass
from bot.client import create_bot
from bot.hosting.crashes import Crashes
from bot.hosting.logs import start_logging
from bot.referee.match import Match
from bot.services.admin import departures
from bot.services.checks.state import Check
from bot.services.tournaments.state import Tournament
from bot.settings import Settings
from bot.store import deadlines
from bot.store.failures import checked_url, explained
from bot.store.schema import migrate
from bot.store.shards import Shards
from rules import codec
from rules.refusal import Refusal
from rules.registry import GAMES

if sys.platform == "win32":
    run_loop = asyncio.run
else:
    import uvloop

    # A click costs an eighth less on it.
    run_loop = uvloop.run

log = logging.getLogger(__name__)

#: A start that lasts this many seconds is no part of a crash loop, even if nobody has played.
_STEADY = 600
_REJECTED = "Discord rejected DISCORD_TOKEN: copy a new one from the Bot page of your application."
_BY_CLOSE_CODE = {
    4004: _REJECTED,
    4010: "Discord rejected the shards: check SHARD_COUNT and SHARD_IDS.",
    4011: "The bot is in too many servers for its shards: raise SHARD_COUNT.",
}


async def run(settings: Settings, token: str) -> None:
    """Serve until told to stop. Whatever the host can mend is raised as a Refusal."""
    shards = Shards(settings.shard_count, settings.shard_ids)
    start_logging(settings.log_level, [token, checked_url(settings.database_url).password])
    with explained():
        bot = create_bot(
            settings.database_url, shards=shards, commands_per_minute=settings.commands_per_minute
        )
    Route.BASE = str(settings.discord_api_url).rstrip("/")
    DiscordWebSocket.DEFAULT_GATEWAY = URL(str(settings.discord_gateway_url))
    crashes = Crashes(Path(f"{bot.database.file or 'dicewarden'}.{shards.ids[0]}.starts"), shards.count)
    _watch_departures(bot)

    async with AsyncExitStack() as stack:
        if settings.health_port:
            from bot.hosting import health

            await stack.enter_async_context(health.endpoint(bot, settings.health_host, settings.health_port))
        await stack.enter_async_context(bot)
        await _until_stopped(bot, asyncio.create_task(_serve(bot, token, crashes)))
    crashes.stopped_cleanly()
    log.info("Stopped")


def _watch_departures(bot: BaseBot) -> None:
    """Keep track of the servers that have removed the bot, for `dicewarden doctor`."""

    async def review(guild: discord.Guild | None = None) -> None:
        if not bot.stopping:
            bot.in_flight.adopt()
            # A server that is only out of reach for now is still in the cache.
            await departures.review(
                bot.referee,
                bot.own_shards,
                lambda id_: bot.get_guild(id_) is not None,
                guild.id if guild else None,
            )

    for event in ("on_ready", "on_guild_join", "on_guild_remove"):
        bot.add_listener(review, event)


async def _until_stopped(bot: BaseBot, serving: asyncio.Task[None]) -> None:
    told = asyncio.Event()
    _on_stop_signal(told.set)
    listening = asyncio.create_task(told.wait())
    await asyncio.wait([serving, listening], return_when=asyncio.FIRST_COMPLETED)
    listening.cancel()
    if told.is_set():
        log.info("Stopping, once what is in flight is finished")
        serving.cancel()
    # discord.py ignores a cancellation while it reconnects, and then it is the closing that ends the task.
    await bot.close()
    with suppress(asyncio.CancelledError):
        await serving


def _on_stop_signal(stop: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    for number in signal.Signals:
        if number.name in ("SIGINT", "SIGTERM", "SIGBREAK"):
            try:
                loop.add_signal_handler(number, stop)
            except NotImplementedError:  # Windows
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))


async def _serve(bot: BaseBot, token: str, crashes: Crashes) -> None:
    with explained():
        if file := bot.database.file:
            # The system says why a file cannot be written to, and SQLite does not.
            file.open("ab").close()
        await migrate(bot.database)
        # The first write, so that a database which takes none is found out now.
        async with bot.database.write() as connection:
            await deadlines.forgive_downtime(connection, bot.own_shards, bot.referee.now())
    if wait := crashes.wait(time.time()):
        log.warning("The bot keeps crashing, so it waits %d seconds before logging in", wait)
        await asyncio.sleep(wait)
    await _log_in(bot, token)
    tune_interpreter()
    try:
        with _counted(bot, crashes):
            await bot.connect()
    except discord.ConnectionClosed as closed:
        if closed.code not in _BY_CLOSE_CODE:
            raise Refusal(f"Discord closed the connection for good, with code {closed.code}.") from None
        crashes.stopped_cleanly()
        raise Refusal(_BY_CLOSE_CODE[closed.code]) from None


async def _log_in(bot: BaseBot, token: str) -> None:
    if not (token.isascii() and token.isprintable()):
        raise Refusal("DISCORD_TOKEN has characters in it that no token has: copy it again.")
    try:
        await bot.login(token)
    except discord.LoginFailure:
        raise Refusal(_REJECTED) from None
    except discord.HTTPException as fault:
        advice = " Try again later." if will_pass(fault) else ""
        raise Refusal(f"Discord's API would not let the bot start: {in_full(fault)}.{advice}") from None
    except DISCORD_FAULTS as fault:
        raise Refusal(f"Discord's API cannot be reached: {in_brief(fault)}.") from None
    assert bot.application_id is not None
    scopes = ("bot", "applications.commands")
    link = discord.utils.oauth_url(bot.application_id, permissions=PERMISSIONS, scopes=scopes)
    log.info("Logged in as %s. To add the bot to a server, open %s", bot.user, link)


@contextmanager
def _counted(bot: BaseBot, crashes: Crashes) -> Iterator[None]:
    """Count this start as a crash that did no good, until it shows otherwise."""

    async def watch() -> None:
        with suppress(TimeoutError):
            await bot.wait_for("interaction", timeout=_STEADY)
        crashes.proved_useful()

    crashes.started(time.time())
    watching = asyncio.create_task(watch())
    try:
        yield
    finally:
        watching.cancel()


def tune_interpreter() -> None:
    """Keep first uses, the garbage collector and threads that do long work from holding up the event loop."""
    of_games = (kind for game in GAMES.values() for kind in (game.state_type, game.recruit_type))
    codec.prepare(Match, Tournament, Check, *of_games)
    # All that is loaded by now stays for good, so no collection need look at it.
    gc.freeze()
    # An interaction has hundreds of objects alive, so the usual 700 would start a collection for each.
    # Each of the older generation's would look at all that long work has alive, so those stay small too.
    gc.set_threshold(4000, 1, 2500)
    # The loop waits this long for the interpreter after each statement, while a thread computes.
    sys.setswitchinterval(0.0002)
