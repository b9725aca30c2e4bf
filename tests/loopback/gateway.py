"""A mock of Discord's gateway, which keeps a session's events so that it can be resumed."""

from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.loopback import payloads

_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _HELLO, _HEARTBEAT_ACK = 0, 1, 2, 6, 10, 11


@dataclass
class Session:
    shard: list[int]
    socket: web.WebSocketResponse
    events: list[dict] = field(default_factory=list)

    def covers(self, guild_id):
        return (guild_id >> 22) % self.shard[1] == self.shard[0]

    async def dispatch(self, name, data):
        self.events.append({"op": _DISPATCH, "t": name, "d": data, "s": len(self.events) + 1})
        # The bot may have been killed, or have lost its connection.
        with suppress(ConnectionError):
            await self.socket.send_json(self.events[-1])


class Gateway:
    def __init__(self, guild_ids):
        self.guild_ids = guild_ids
        self.sessions = []
        self.resumes = 0
        #: Set to close with this code on anyone who identifies.
        self.rejection = None

    def session_of(self, guild_id):
        return next(session for session in reversed(self.sessions) if session.covers(guild_id))

    async def serve(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        with suppress(ConnectionError):
            await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41_250}})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._hear(socket, frame.json(), f"ws://{request.host}{request.path}")
        return socket

    async def _hear(self, socket, sent, address):
        if sent["op"] == _HEARTBEAT:
            await socket.send_json({"op": _HEARTBEAT_ACK})
        elif sent["op"] == _IDENTIFY and self.rejection:
            await socket.close(code=self.rejection)
        elif sent["op"] == _IDENTIFY:
            session = Session(sent["d"].get("shard", [0, 1]), socket)
            self.sessions.append(session)
            own = list(filter(session.covers, self.guild_ids))
            await session.dispatch(
                "READY", payloads.ready(str(len(self.sessions) - 1), session.shard, own, address)
            )
            for guild_id in own:
                await session.dispatch("GUILD_CREATE", payloads.guild(guild_id))
        elif sent["op"] == _RESUME:
            session = self.sessions[int(sent["d"]["session_id"])]
            session.socket = socket
            self.resumes += 1
            for event in session.events[sent["d"]["seq"] :]:
                await socket.send_json(event)
            await session.dispatch("RESUMED", {})
