"""The fake's HTTP side: tokens, scopes, rate limits and faults, around each method."""

import asyncio
import secrets
import time
from base64 import b64encode
from functools import partial
from urllib.parse import urlencode

from aiohttp import web

from tests.fakes.slack.block_kit import Invalid, require
from tests.fakes.slack.methods import Methods
from tests.fakes.slack.world import SCOPES, Names, SlackError

APP_TOKEN = "xapp-1-fake-app-token"
CLIENT_ID = "1234.5678"
CLIENT_SECRET = "fake-client-secret"
CROSSING_SECONDS = 0.5
"""A request this soon after a 429 may have left before the 429 arrived."""


class WebApi:
    def __init__(self, slack):
        self._slack = slack
        self._methods = Methods(slack)
        self._codes = {}
        self.pauses = {}

    def routes(self):
        return [
            web.route("*", "/api/{method}", self._call),
            web.post("/actions/{team}/{key}", self._respond),
            web.post("/upload/{file}", self._upload),
            web.get("/files-pri/{file}/download", self._download),
            web.get("/oauth/v2/authorize", self._consent),
        ]

    async def _call(self, request):
        method = request.match_info["method"]
        is_json = request.content_type == "application/json"
        body = await request.json() if is_json else {**request.query, **await request.post()}
        credentials = request.headers.get("Authorization", "")
        workspace = self._slack.holder_of(credentials.removeprefix("Bearer "))

        def work():
            takes_json = not method.startswith(("users.", "oauth.", "files.get"))
            require(takes_json or not is_json, f"{method} does not read JSON")
            return self._dispatch(method, credentials, workspace, body)

        response = await self._serve(request, method, workspace, body, work)
        if workspace:
            response.headers["x-oauth-scopes"] = ",".join(sorted(workspace.scopes))
        return response

    def _dispatch(self, method, credentials, workspace, body):
        if method == "api.test":
            return {}
        if method == "oauth.v2.access":
            return self._exchange_code(credentials, body)
        if method == "apps.connections.open":
            if credentials != f"Bearer {self._slack.app_token}":
                raise SlackError("not_allowed_token_type" if workspace else "invalid_auth")
            return {"url": self._slack.sockets.issue_url()}
        if workspace is None:
            raise SlackError("invalid_auth")
        if method in SCOPES and SCOPES[method] not in workspace.scopes:
            raise SlackError("missing_scope")
        handler = getattr(self._methods, method.replace(".", "_"), None)
        require(handler, f"an unknown method, {method}")
        return handler(workspace, body)

    async def _respond(self, request):
        url = self._slack.response_urls.get(request.match_info["key"])
        if url is None:
            return web.Response(status=404, text="expired_url")
        body, workspace = await request.json(), url.exchange.workspace
        work, channel = partial(self._methods.respond, url, body), url.exchange.channel.id
        # A failure need not show in the status.
        return await self._serve(request, "response_url", workspace, body, work, channel=channel)

    async def _upload(self, request):
        file_id, content = request.match_info["file"], await request.read()
        body = {"content": content.decode(errors="replace")}
        return await self._serve(
            request, "upload", None, body, lambda: self._methods.upload(file_id, content), 400
        )

    async def _download(self, request):
        """Without a token that may read the file, Slack answers with its sign-in page."""
        slack = self._slack
        slack.requests["download"] += 1
        fault, file = slack.faults.take("download"), slack.files.get(request.match_info["file"])
        workspace = slack.holder_of(
            request.headers.get("Authorization", "").removeprefix("Bearer ")
        )
        with slack.busy():
            await asyncio.sleep(fault.delay_before)
        if fault.redirect:
            raise web.HTTPFound(fault.redirect)
        may_read = file and file.workspace is workspace and "files:read" in workspace.scopes
        if fault.fails or not may_read:
            return web.Response(
                status=fault.status, text="<h1>Sign in</h1>", content_type="text/html"
            )
        return web.Response(body=file.content, content_type="application/force-download")

    async def _serve(self, request, route, workspace, body, work, error_status=200, channel=None):
        """A 429 pauses the route in `channel` if one is given, or else in the whole workspace."""
        slack, team = self._slack, workspace and workspace.id
        scope = team, channel
        slack.requests[route] += 1
        slack.record(body)
        self._check_pause(scope, route)
        fault = slack.faults.take(route)
        with slack.busy():
            if fault.delay_before:
                await asyncio.sleep(fault.delay_before)
            if seconds := slack.limits.retry_after(
                team, channel or body.get("channel"), route, body
            ):
                return self._throttle(scope, route, seconds)
            if fault.takes_effect or not fault.fails:
                answer = self._attempt(route, work)
            if fault.delay_after:
                await asyncio.sleep(fault.delay_after)
        if fault.hang_up and request.transport:
            request.transport.abort()
        if fault.status == 429:
            return self._throttle(scope, route, fault.retry_after)
        if fault.status != 200 or fault.hang_up:
            return web.Response(
                status=fault.status, text="<h1>Sorry</h1>", content_type="text/html"
            )
        if fault.error:
            answer = {"ok": False, "error": fault.error}
        return web.json_response(answer, status=200 if answer["ok"] else error_status)

    def _attempt(self, route, work):
        try:
            return {"ok": True, **work()}
        except SlackError as error:
            return {"ok": False, "error": str(error)}
        except (Invalid, KeyError, TypeError) as error:
            self._slack.violations.append(f"{route}: {error!r}")
            return {"ok": False, "error": "invalid_blocks"}

    def _throttle(self, scope, route, seconds):
        self._slack.throttled[route] += 1
        now = time.monotonic()
        self.pauses[scope, route] = (now + CROSSING_SECONDS, now + seconds - 0.01)
        answer = {"ok": False, "error": "ratelimited"}
        return web.json_response(answer, status=429, headers={"Retry-After": str(seconds)})

    def _check_pause(self, scope, route):
        """Several processes cannot know of each other's 429s, so only a lone one is held to it."""
        start, end = self.pauses.get((scope, route), (0, 0))
        is_lone = len(self._slack.sockets) <= 1 and not self._slack.allows_lateness
        if is_lone and start < time.monotonic() < end:
            self._slack.violations.append(f"{route} was called before its Retry-After")

    async def _consent(self, request):
        """The page on which an admin allows the install. `team` is the workspace that they pick."""
        query = request.query
        if query["client_id"] != CLIENT_ID:
            raise web.HTTPBadRequest(text="invalid_client_id")
        self._codes[code := secrets.token_hex()] = dict(query)
        answer = urlencode({"code": code, "state": query["state"]})
        raise web.HTTPFound(f"{query['redirect_uri']}?{answer}")

    def _exchange_code(self, credentials, body):
        if credentials != "Basic " + b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode():
            raise SlackError("bad_client_secret")
        consent = self._codes.pop(body["code"], None)
        if consent is None:
            raise SlackError("invalid_code")
        require(body.get("redirect_uri") == consent["redirect_uri"], "another redirect_uri")
        workspace = self._slack.grant(consent["team"])
        workspace.scopes = set(consent["scope"].split(","))
        return {
            "app_id": "A0UPCARD",
            "access_token": workspace.token,
            "token_type": "bot",
            "scope": consent["scope"],
            "bot_user_id": Names.id("U", "upcard"),
            "authed_user": {"id": Names.id("U", "you")},
            "team": {"id": workspace.id, "name": workspace.name},
            "enterprise": None,
            "is_enterprise_install": False,
        }
