"""The two ways in which Slack reaches a bot: Socket Mode and signed HTTP."""

import asyncio
import hmac
import json
import random
import secrets
import time
import uuid
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

SIGNING_SECRET = "fake-signing-secret"
MOST_SOCKETS = 10
LARGEST_FRAME_BYTES = 20_480


class Lost(Exception):
    """No bot was there, or it went away before it acknowledged."""


class Sockets:
    """Any payload lands on any socket, chosen by a seeded generator."""

    def __init__(self, slack, seed):
        self._slack = slack
        self._random = random.Random(seed)
        self._tickets = set()
        self._open = {}  # socket: its transport
        self._waiting = {}  # envelope id: (socket, future)
        self._opened = asyncio.Event()

    def __len__(self):
        return len(self._open)

    def issue_url(self):
        self._tickets.add(ticket := secrets.token_hex(8))
        return f"{self._slack.url.replace('http', 'ws')}/link?ticket={ticket}"

    async def serve(self, request):
        if request.query["ticket"] not in self._tickets or len(self) >= MOST_SOCKETS:
            raise web.HTTPForbidden
        self._tickets.remove(request.query["ticket"])
        if self._slack.faults.take("socket").fails:
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self._open[socket] = request.transport
        self._slack.web_api.pauses.clear()  # A new process knows nothing of earlier 429s.
        self._opened.set()
        try:
            await socket.send_json({"type": "hello", "num_connections": len(self)})
            async for frame in socket:
                if frame.type is not aiohttp.WSMsgType.TEXT:
                    continue
                if (size := len(frame.data.encode())) > LARGEST_FRAME_BYTES:
                    self._slack.violations.append(f"a frame of {size:,} bytes closed the socket")
                    await socket.close(code=aiohttp.WSCloseCode.MESSAGE_TOO_BIG)
                else:
                    self._acknowledged(frame.json())
        finally:
            self._forget(socket)
        return socket

    async def send(self, kind, body):
        """Give the acknowledgement's payload."""
        while not self._open:
            self._opened.clear()
            try:
                await asyncio.wait_for(self._opened.wait(), 2.5)
            except TimeoutError:
                raise Lost from None
        socket, envelope_id = self._random.choice(list(self._open)), str(uuid.uuid4())
        self._waiting[envelope_id] = socket, (answer := asyncio.Future())
        try:
            await socket.send_json({"envelope_id": envelope_id, "type": kind, "payload": body})
            if (payload := await answer) is None:
                raise Lost
            return payload
        except ConnectionError:
            raise Lost from None
        finally:
            del self._waiting[envelope_id]

    def drop(self, how_many=MOST_SOCKETS):
        """Cut sockets with no goodbye."""
        for socket in self._random.sample(list(self._open), min(how_many, len(self))):
            self._open[socket].abort()
            self._forget(socket)

    async def recycle(self):
        """Ask for new sockets, as Slack does every few hours."""
        for socket in list(self._open):
            await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})

    def _acknowledged(self, frame):
        _, answer = self._waiting.get(frame["envelope_id"], (None, None))
        if answer and not answer.done():
            answer.set_result(frame.get("payload") or {})

    def _forget(self, socket):
        self._open.pop(socket, None)
        for waited_on, answer in self._waiting.values():
            if waited_on is socket and not answer.done():
                answer.set_result(None)


def signed(kind, body, secret=SIGNING_SECRET, age_seconds=0):
    """The `data` and `headers` of a request to the bot."""
    content_type = "application/x-www-form-urlencoded"
    if kind == "events_api":
        data, content_type = json.dumps(body), "application/json"
    else:
        data = urlencode(body if kind == "slash_commands" else {"payload": json.dumps(body)})
    timestamp = str(int(time.time() - age_seconds))
    digest = hmac.new(secret.encode(), f"v0:{timestamp}:{data}".encode(), "sha256").hexdigest()
    headers = {
        "Content-Type": content_type,
        "X-Slack-Request-Timestamp": timestamp,
        "X-Slack-Signature": f"v0={digest}",
    }
    return {"data": data, "headers": headers}


async def post_signed(session, url, kind, body, age_seconds=0):
    try:
        async with session.post(url, **signed(kind, body, age_seconds=age_seconds)) as response:
            text = await response.text()
    except aiohttp.ClientError:
        raise Lost from None
    if response.status != 200:
        raise Lost
    if response.content_type == "application/json":
        return json.loads(text)
    return {"text": text} if text else {}
