"""The gateway: one session a shard, which a dropped connection can resume."""

import asyncio
import json
from collections import deque

from aiohttp import WSMsgType, web
from discord import Intents

from tests.fakes.discord.world import TOKEN, new_id

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11
ENDS_SESSION = (4007, 4009)
PRIVILEGED = Intents(members=True, presences=True, message_content=True).value


class Session:
    def __init__(self, shard):
        self.id = new_id()
        self.shard = shard
        self.socket = None
        self.outbox = None
        self._sequence = 0
        self._sent = deque(maxlen=1000)

    def holds(self, guild_id):
        return (int(guild_id) >> 22) % self.shard[1] == self.shard[0]

    def dispatch(self, event, data):
        self._sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": event, "s": self._sequence, "d": data})
        self._sent.append((self._sequence, frame))
        if self.outbox:
            self.outbox.put_nowait(frame)

    def attach(self, socket, outbox, heard_up_to=0):
        self.socket, self.outbox = socket, outbox
        for sequence, frame in self._sent:
            if sequence > heard_up_to:
                outbox.put_nowait(frame)


class Gateway:
    def __init__(self, fake):
        self._fake = fake
        self.sessions = {}
        self.refuse_with = None
        """A close code with which to answer every Identify."""
        self.ends_resumes_with = None
        self.logins_left, self.seconds_to_renewal = 1000, 86_400
        self.resume_url = None
        """Where a new session is told to resume, if not at the usual address."""
        self.outage = None
        """With it, "503" refuses every new socket, and "hang up" closes it before Hello."""

    def dispatch(self, guild_id, event, data):
        for session in self.sessions.values():
            if session.holds(guild_id):
                session.dispatch(event, data)

    async def drop(self, code=4000, *, shard=None, resumable=True):
        """Close the sockets. What is dispatched from now on reaches the bot if it resumes."""
        for number, session in list(self.sessions.items()):
            if shard in (None, number) and (socket := session.socket) is not None:
                session.socket = session.outbox = None
                if not resumable or code in ENDS_SESSION:
                    del self.sessions[number]
                await socket.close(code=code)

    async def serve(self, request):
        self._fake.requests["gateway"] += 1
        if self.outage == "503":
            return web.Response(status=503)
        socket, outbox = web.WebSocketResponse(timeout=0.2), asyncio.Queue()
        await socket.prepare(request)
        if self.outage == "hang up":
            await socket.close(code=1001)
            return socket
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        writer = asyncio.create_task(_write(socket, outbox))
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._hear(json.loads(frame.data), socket, outbox)
        finally:
            writer.cancel()
            for session in self.sessions.values():
                if session.socket is socket:
                    session.socket = session.outbox = None
        return socket

    async def _hear(self, frame, socket, outbox):
        if frame["op"] == HEARTBEAT:
            outbox.put_nowait(json.dumps({"op": ACK}))
        elif frame["d"]["token"] != TOKEN:
            await socket.close(code=4004)
        elif self.refuse_with:
            await socket.close(code=self.refuse_with)
        elif frame["op"] == IDENTIFY:
            self._identify(frame["d"], socket, outbox)
        elif self.ends_resumes_with:
            await socket.close(code=self.ends_resumes_with)
        elif frame["op"] == RESUME:
            self._resume(frame["d"], socket, outbox)

    def _identify(self, identity, socket, outbox):
        fake = self._fake
        fake.requests["identify"] += 1
        self.logins_left -= 1
        if self.logins_left < 0:
            fake.is_token_revoked = True
            fake.violations.append("logged in once too often, which resets the token")
        if identity["intents"] & PRIVILEGED:
            fake.violations.append("asked for a privileged intent")
        session = Session(identity.get("shard", [0, 1]))
        self.sessions[session.shard[0]] = session
        session.attach(socket, outbox)
        guilds = [guild for guild in fake.guilds if session.holds(guild)]
        ready = {
            "v": 10,
            "user": fake.bot,
            "guilds": [{"id": guild, "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self.resume_url or fake.gateway_url,
            "shard": session.shard,
            "application": {"id": fake.application_id, "flags": 0},
        }
        session.dispatch("READY", ready)
        for guild in guilds:
            if fake.guilds[guild]:
                session.dispatch("GUILD_CREATE", fake.guild_payload(guild) | {"unavailable": False})

    def _resume(self, claim, socket, outbox):
        self._fake.requests["resume"] += 1
        for session in self.sessions.values():
            if session.id == claim["session_id"]:
                session.attach(socket, outbox, claim["seq"])
                session.dispatch("RESUMED", {})
                return
        outbox.put_nowait(json.dumps({"op": INVALID_SESSION, "d": False}))


async def _write(socket, outbox):
    try:
        while True:
            await socket.send_str(await outbox.get())
    except ConnectionError:
        return
