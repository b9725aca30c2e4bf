"""A mock of Discord's API and gateway on 127.0.0.1, for the real process to talk to."""

import asyncio
import itertools
import json
import time
from collections import defaultdict
from dataclasses import dataclass, field
from fnmatch import fnmatch

from aiohttp import web

from tests.loopback import payloads
from tests.loopback.gateway import Gateway

TOKEN = "loopback.bot.token"
INTERACTION_TOKEN = "interaction-secret-"
_BASE = "/api/v10"
_EPHEMERAL = 64
_RESPOND, _THINK, _UPDATE = 4, 5, 7


@dataclass
class Message:
    id: int
    channel_id: int
    body: dict
    #: The interaction that this answers.
    answers: int | None = None
    nonce: str | None = None

    @property
    def private(self):
        return bool((self.body.get("flags") or 0) & _EPHEMERAL)

    @property
    def text(self):
        return "\n".join(filter(None, self._all("content", self.body)))

    @property
    def buttons(self):
        return list(self._all("custom_id", self.body))

    def json(self):
        return payloads.message(self.id, self.channel_id, self.body)

    def edit(self, body):
        self.body |= body | {"flags": (self.body.get("flags") or 0) | (body.get("flags") or 0)}

    def _all(self, key, part):
        if key in part:
            yield part[key]
        for inner in part.get("components") or []:
            yield from self._all(key, inner)


@dataclass
class Interaction:
    id: int
    guild_id: int
    channel_id: int
    payload: dict
    #: The message that was pressed, or else the response.
    original: Message | None
    acknowledged_at: float | None = None
    replies: list[Message] = field(default_factory=list)

    @property
    def told(self):
        """What its user was told privately."""
        return "\n".join(message.text for message in self.replies if message.private)


@dataclass
class Fault:
    """What befalls the next requests that match a pattern such as `POST /channels/*/messages`."""

    pattern: str
    status: int | None = None
    code: int = 0
    times: float = 1
    #: The request takes effect all the same, and only its answer is lost.
    lands: bool = False
    #: The request hangs until this is set.
    until: asyncio.Event | None = None
    hits: int = 0


class MockDiscord:
    def __init__(self, guild_ids):
        self.gateway = Gateway(guild_ids)
        self.channels = defaultdict(list)
        #: Each channel's threads, by id.
        self.threads = defaultdict(list)
        self.interactions = {}
        self.commands = []
        self.requests = []
        self._faults = []
        self._messages, self._by_nonce = {}, {}
        self._ids = itertools.count(10**17)

    async def __aenter__(self):
        app = web.Application(middlewares=[self._gatekeeper])
        webhook = _BASE + "/webhooks/{application}/" + INTERACTION_TOKEN + "{id}"
        app.add_routes(
            [
                web.get("/gateway", self.gateway.serve),
                web.get(_BASE + "/users/@me", _always(payloads.BOT)),
                web.get(_BASE + "/oauth2/applications/@me", _always(payloads.application())),
                web.get(_BASE + "/guilds/{guild}/members/{user}", _always(payloads.member(payloads.OWNER))),
                web.put(_BASE + "/applications/{application}/commands", self._sync),
                web.get(_BASE + "/applications/{application}/commands", self._known_commands),
                web.post(_BASE + "/channels/{channel}/messages", self._send),
                web.post(_BASE + "/channels/{channel}/threads", self._start_thread),
                web.patch(_BASE + "/channels/{channel}/messages/{message}", self._edit),
                web.post(_BASE + "/interactions/{id}/{token}/callback", self._callback),
                web.post(webhook, self._follow_up),
                web.get(webhook + "/messages/@original", self._original),
                web.patch(webhook + "/messages/@original", self._edit_original),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        port = self._runner.addresses[0][1]
        self.api_url, self.gateway_url = f"http://127.0.0.1:{port}{_BASE}", f"ws://127.0.0.1:{port}/gateway"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def fail(self, *args, **how):
        self._faults.append(Fault(*args, **how))
        return self._faults[-1]

    def interaction(self, guild_id, channel_id, user_id, what, pressed=None):
        """Make one, ready to be sent."""
        number = next(self._ids)
        payload = payloads.interaction(number, f"{INTERACTION_TOKEN}{number}", guild_id, channel_id, user_id)
        self.interactions[number] = Interaction(number, guild_id, channel_id, payload | what, pressed)
        return self.interactions[number]

    async def send(self, interaction):
        session = self.gateway.session_of(interaction.guild_id)
        await session.dispatch("INTERACTION_CREATE", interaction.payload)
        return interaction

    @web.middleware
    async def _gatekeeper(self, request, handler):
        line = f"{request.method} {request.path.removeprefix(_BASE)}"
        self.requests.append(line)
        needs_token = line != "GET /gateway" and INTERACTION_TOKEN not in line
        if needs_token and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _error(401)
        try:
            await request.read()
        except ConnectionError:
            return _error(400)
        fault = next((f for f in self._faults if f.hits < f.times and fnmatch(line, f.pattern)), None)
        if fault is None:
            return await handler(request)
        fault.hits += 1
        if fault.until:
            await fault.until.wait()
        response = await handler(request) if fault.lands or not fault.status else None
        return _error(fault.status, fault.code) if fault.status else response

    async def _sync(self, request):
        self.commands = await request.json()
        return _json([])

    async def _known_commands(self, request):
        return _json([])

    async def _send(self, request):
        is_json = request.content_type == "application/json"
        body = await request.json() if is_json else _beside_files(await request.read())
        message = self._by_nonce.get(body["nonce"]) if body.get("enforce_nonce") else None
        if message is None:
            message = self._by_nonce[body["nonce"]] = self.create(int(request.match_info["channel"]), body)
        return _json(message.json())

    async def _start_thread(self, request):
        thread_id = next(self._ids)
        self.threads[int(request.match_info["channel"])].append(thread_id)
        return _json({"id": str(thread_id)})

    async def _edit(self, request):
        message = self._messages[int(request.match_info["message"])]
        message.edit(await request.json())
        return _json(message.json())

    async def _callback(self, request):
        sent, interaction = await request.json(), self.interactions[int(request.match_info["id"])]
        if interaction.acknowledged_at:
            return _error(400, 40060)
        interaction.acknowledged_at = time.monotonic()
        if sent["type"] in (_RESPOND, _THINK):
            interaction.original = self.create(interaction.channel_id, sent.get("data", {}), interaction)
        elif sent["type"] == _UPDATE:
            interaction.original.edit(sent["data"])
        answer = {"id": str(interaction.id), "response_message_id": str(interaction.original.id)}
        return _json({"interaction": answer})

    async def _follow_up(self, request):
        interaction = self.interactions[int(request.match_info["id"])]
        if not interaction.acknowledged_at:
            return _error(404, 10015)
        return _json(self.create(interaction.channel_id, await request.json(), interaction).json())

    async def _original(self, request):
        message = self.interactions[int(request.match_info["id"])].original
        return _json(message.json()) if message else _error(404)

    async def _edit_original(self, request):
        message = self.interactions[int(request.match_info["id"])].original
        message.edit(await request.json())
        return _json(message.json())

    def create(self, channel_id, body, interaction=None):
        message = Message(
            next(self._ids), channel_id, body, interaction and interaction.id, body.get("nonce")
        )
        self._messages[message.id] = message
        if interaction:
            interaction.replies.append(message)
        if not message.private:
            self.channels[channel_id].append(message)
        return message


def _beside_files(form):
    """The message of an upload, which is its first part."""
    return json.loads(form.split(b"\r\n\r\n")[1].partition(b"\r\n")[0])


def _json(data, status=200):
    # discord.py wants this exact content type, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


def _error(status, code=0):
    return _json({"message": "Refused by the mock", "code": code, "retry_after": 0.05}, status)


def _always(data):
    async def handle(_):
        return _json(data)

    return handle
