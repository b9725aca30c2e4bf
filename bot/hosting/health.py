"""/health and /metrics, for whatever watches the process."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from bot.chat.base_bot import BaseBot
from bot.chat.request import Outcome
from rules.refusal import Refusal

#: Seconds that a write may take before the database counts as failing.
_PATIENCE = 4.0


async def _status(bot: BaseBot) -> str:
    if bot.stopping:
        return "stopping"
    if not bot.online:
        return "not connected to Discord"
    # The write is left to end by itself, so that a failure stops the players' clocks.
    with suppress(TimeoutError):
        if await asyncio.wait_for(asyncio.shield(bot.clock.check()), _PATIENCE):
            return "ok"
    return "the database is failing"


class _Figures(Collector):
    def __init__(self, bot: BaseBot) -> None:
        self._bot = bot

    def collect(self) -> Iterator[Metric]:
        bot = self._bot
        handled = CounterMetricFamily("dicewarden_interactions", "Interactions handled", labels=["outcome"])
        for outcome in Outcome:
            handled.add_metric([outcome], bot.outcomes[outcome])
        yield handled
        for name, meaning, value in (
            ("online", "1 while every shard is connected", bot.online),
            ("servers", "Servers on this process's shards", len(bot.guilds)),
            ("in_flight", "Interactions and postings under way", len(bot.in_flight)),
            ("queued_transactions", "Writes that are running or waiting", bot.database.queued),
            ("gateway_latency_seconds", "Time for Discord to answer a heartbeat", bot.latency),
        ):
            yield GaugeMetricFamily(f"dicewarden_{name}", meaning, float(value))


@asynccontextmanager
async def endpoint(bot: BaseBot, host: str, port: int) -> AsyncIterator[None]:
    registry = CollectorRegistry()
    registry.register(_Figures(bot))
    ProcessCollector(registry=registry)

    async def health(_: web.Request) -> web.Response:
        status = await _status(bot)
        return web.json_response({"status": status}, status=200 if status == "ok" else 503)

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError) as fault:
            raise Refusal(f"HEALTH_HOST and HEALTH_PORT cannot be listened on: {fault}.") from None
        yield
    finally:
        await runner.cleanup()
