"""A strict Slack on loopback. What Slack would refuse is recorded in `violations`."""

import asyncio
import itertools
import json
import secrets
import time
from collections import Counter
from contextlib import contextmanager

import aiohttp
from aiohttp import web
from cachetools import LRUCache
from cryptography.fernet import Fernet

from adapters.slack.connection import SlackConnection
from adapters.slack.edits import UPDATES_PER_MINUTE
from adapters.slack.options import SlackOptions
from tests.fakes.chance import date_responses
from tests.fakes.redis import free_port
from tests.fakes.slack.block_kit import Invalid, check_message, require
from tests.fakes.slack.delivery import SIGNING_SECRET, Lost, Sockets, post_signed
from tests.fakes.slack.faults import Faults
from tests.fakes.slack.limits import RateLimits
from tests.fakes.slack.methods import DEADLINE_SECONDS
from tests.fakes.slack.web_api import APP_TOKEN, CLIENT_ID, CLIENT_SECRET, WebApi
from tests.fakes.slack.world import (
    Exchange,
    Names,
    ResponseUrl,
    SlackError,
    UploadedFile,
    Workspace,
)


class FakeSlack:
    """`mode` is "socket" or "http", with the one workspace "home"; or "oauth", with any number,
    over HTTP; or "oauth-socket", likewise over Socket Mode.

    A forgetful one keeps no log, and only the newest messages, triggers and response URLs.
    """

    def __init__(self, mode="socket", *, command="blackjack", is_forgetful=False, seed=0):
        self.mode, self.command, self.is_forgetful = mode, command, is_forgetful
        self.app_token = APP_TOKEN
        self.admins, self.owners = {"you"}, set()
        self.locales = {}  # by person
        self.outsiders = set()
        """People who belong to another workspace, and meet the bot in a shared channel."""
        self.deactivated = set()
        self.files = {}  # id: UploadedFile
        self.files_url = None
        """Where a submission says that its files are, if not at this fake."""
        self.grid = {}  # person: their GridAccount
        self.limits, self.faults = RateLimits(), Faults()
        self.allows_lateness = False
        """Set this when the test itself holds the bot or its requests up."""
        self.repeats_next = 0
        """How many of the coming payloads are sent twice."""
        self.on_post = self.on_rewrite = lambda channel, posted: None
        self.clock = time.time
        """Stamps the clicks, and is the monotonic clock of a bot in this process."""
        self.clock_offset = 0
        """By how many seconds Slack's time is ahead of that clock."""
        self.lag = 0
        """How many seconds old a click, or a request over HTTP, is when it reaches the bot."""
        self.violations, self.received = [], []
        self.requests, self.throttled = Counter(), Counter()
        self.workspaces, self.connections = {}, []
        remembered = 5000 if is_forgetful else float("inf")
        self.triggers, self.response_urls = LRUCache(remembered), LRUCache(remembered)
        self.latest = LRUCache(remembered)  # (team id, user id): their newest exchange
        self.sockets, self.web_api = Sockets(self, seed), WebApi(self)
        self._holders = {}
        self._serial = itertools.count(1)
        self._busy, self._active_at = 0, 0.0
        self._deliveries = set()
        self._key = Fernet.generate_key().decode()
        self._bot_port = free_port()
        if not self.uses_oauth:
            self.grant("home")

    async def __aenter__(self):
        app = web.Application(client_max_size=2**26)
        date_responses(app, lambda: self.clock() + self.clock_offset)
        app.add_routes([*self.web_api.routes(), web.get("/link", self.sockets.serve)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.session = aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar())
        return self

    async def __aexit__(self, *exception):
        for connection in self.connections:
            await connection.close()
        for delivery in self._deliveries:
            delivery.cancel()
        self.sockets.drop()
        await self.session.close()
        await self._runner.cleanup()
        self.check()

    def check(self):
        assert not self.violations, f"Slack would have refused: {self.violations}"

    # Pointing a bot at it

    @property
    def uses_oauth(self):
        return self.mode.startswith("oauth")

    @property
    def bot_url(self):
        return f"http://127.0.0.1:{self._bot_port}"

    def options(self, **changes):
        return SlackOptions(**self._settings() | changes)

    def environment(self):
        """For an `upcard serve` process."""
        return {f"SLACK_{name.upper()}": str(value) for name, value in self._settings().items()}

    def connection(self, key_values=None, *, options=None, **arguments):
        """Not yet started, and closed with the fake. Only OAuth needs `key_values`.

        While the fake's rate limits are off, so are the bot's budgets for edits and refusals.
        """
        arguments.setdefault(
            "edits_per_minute", UPDATES_PER_MINUTE if self.limits.are_on else 10**9
        )
        if not self.limits.are_on:
            arguments.setdefault("seconds_between_refusals", 0)
        arguments.setdefault("monotonic", lambda: self.clock())
        self.connections.append(
            SlackConnection(options or self.options(), key_values=key_values, **arguments)
        )
        return self.connections[-1]

    def _settings(self):
        settings = {"api_url": f"{self.url}/api/", "command": self.command}
        if self.mode.endswith("socket"):
            settings["app_token"] = APP_TOKEN
        if self.mode != "socket":
            settings |= {"signing_secret": SIGNING_SECRET, "http_port": self._bot_port}
            settings["public_url"] = self.bot_url
        if not self.uses_oauth:
            return settings | {"bot_token": self.workspace("home").token}
        oauth = {"client_id": CLIENT_ID, "client_secret": CLIENT_SECRET}
        return settings | oauth | {"encryption_key": self._key}

    # Workspaces and installs

    def workspace(self, name="home"):
        if name not in self.workspaces:
            self.workspaces[name] = Workspace(name)
        return self.workspaces[name]

    def channel(self, name="lobby", server="home"):
        """Bar the bot with `has_bot`, `is_archived`, `is_deleted`, `error` or `make_direct`."""
        return self.workspace(server).channel(name)

    def grant(self, name, token=None):
        workspace = self.workspace(name)
        workspace.token = token or f"xoxb-fake-{secrets.token_hex(8)}"
        self._holders[workspace.token] = workspace
        return workspace

    def holder_of(self, token):
        workspace = self._holders.get(token)
        return workspace if workspace and workspace.token == token else None

    def team_of(self, user, workspace):
        return Names.id("T", "outside") if Names.of(user) in self.outsiders else workspace.id

    async def consent(self, server):
        """Go through an install as far as Slack's redirect. Gives its address and the cookie."""
        async with self.session.get(f"{self.bot_url}/slack/install", allow_redirects=False) as page:
            cookies = {name: cookie.value for name, cookie in page.cookies.items()}
            address = f"{page.headers['Location']}&team={server}"
        assert address.startswith(self.url)
        async with self.session.get(address, allow_redirects=False) as page:
            return page.headers["Location"], cookies

    async def install(self, server):
        address, cookies = await self.consent(server)
        async with self.session.get(address, cookies=cookies) as page:
            assert page.status == 200, await page.text()

    async def uninstall(self, server):
        self.workspace(server).token = ""
        await self.emit(server, {"type": "tokens_revoked", "tokens": {"bot": ["U0BOT"]}})
        await self.emit(server, {"type": "app_uninstalled"})

    async def emit(self, server, event, age_seconds=0):
        workspace = self.workspace(server)
        body = {
            "type": "event_callback",
            "team_id": workspace.id,
            "event": event,
            "event_id": f"Ev{next(self._serial)}",
            "event_time": int(time.time() - age_seconds),
        }
        await self.deliver(Exchange(workspace, "events_api", body)).acknowledged

    # Interactions

    def next_ts(self):
        return f"{int(time.time())}.{next(self._serial):06}"

    def issue_response_url(self, exchange, ts=None, is_private=False):
        key = secrets.token_hex(12)
        exchange.url = self.response_urls[key] = ResponseUrl(exchange, ts, is_private)
        exchange.body["response_url"] = f"{self.url}/actions/{exchange.workspace.id}/{key}"

    def keep_file(self, workspace, content):
        """The file object that a submission carries for an upload."""
        self.files[file_id := "F" + self.next_ts().replace(".", "")] = UploadedFile(
            workspace, content
        )
        address = f"{self.files_url or self.url}/files-pri/{file_id}/download"
        return {"id": file_id, "size": len(content), "url_private_download": address}

    def expire_response_urls(self):
        for url in list(self.response_urls.values()):
            url.was_cut_short = True

    def deliver(self, exchange):
        """Send it in the background. Deliver it again later for a delayed duplicate."""
        if "trigger_id" in exchange.body:
            exchange.is_repeated = exchange.body["trigger_id"] in self.triggers
        elif exchange.user:
            exchange.body["trigger_id"] = f"{next(self._serial)}.{secrets.token_hex(8)}"
        if exchange.user:
            self.triggers[exchange.body["trigger_id"]] = exchange
            self.latest[exchange.workspace.id, exchange.user] = exchange
        if self.repeats_next:
            self.repeats_next -= 1
            exchange.is_repeated = True
            self._send_soon(exchange)
        self._send_soon(exchange)
        return exchange

    def _send_soon(self, exchange):
        self._deliveries.add(task := asyncio.create_task(self._send(exchange)))
        task.add_done_callback(self._deliveries.discard)

    async def _send(self, exchange):
        payload = None
        try:
            with self.busy():
                async with asyncio.timeout(DEADLINE_SECONDS):
                    payload = await self._transmit(exchange.kind, exchange.body)
            self._read_acknowledgement(exchange, payload)
        except Lost:
            pass
        except TimeoutError:
            if not self.allows_lateness:
                self.violations.append(f"{exchange.kind} was not acknowledged within 3 s")
        except Invalid as error:
            self.violations.append(f"an acknowledgement: {error}")
        if not exchange.acknowledged.done():
            exchange.acknowledged.set_result(payload)

    async def _transmit(self, kind, body):
        if self.mode.endswith("socket"):
            return await self.sockets.send(kind, body)
        return await post_signed(self.session, f"{self.bot_url}/slack/events", kind, body, self.lag)

    def _read_acknowledgement(self, exchange, payload):
        if not payload:
            return
        self.record(payload)
        if exchange.kind == "slash_commands":
            check_message({"blocks": []} | payload)
            require(payload.get("response_type") != "in_channel", "it shows what was typed")
            exchange.private = {self.next_ts(): payload} | exchange.private
        else:
            require(payload.get("response_action") == "errors", f"Slack ignores {payload}")
            fields = exchange.body["view"]["state"]["values"]
            require(set(payload["errors"]) <= set(fields), "an error at a field that is not there")

    # Keeping watch

    def record(self, payload):
        if not self.is_forgetful:
            self.received.append(json.dumps(payload, ensure_ascii=False))

    def refuse(self, error, problem, excused=False):
        if not excused:
            self.violations.append(problem)
        raise SlackError(error)

    @contextmanager
    def busy(self):
        self._busy += 1
        try:
            yield
        finally:
            self._busy -= 1
            self._active_at = time.monotonic()

    async def quiet(self, seconds):
        """Wait until the bot has sent nothing for so long."""
        while (left := self._active_at + seconds - time.monotonic()) > 0 or self._busy:  # noqa: ASYNC110
            await asyncio.sleep(max(left, 0.002))
