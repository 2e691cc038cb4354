"""The HTTP server that receives Slack's signed requests and serves the OAuth install pages."""

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.async_app import AsyncApp
from slack_bolt.oauth.async_oauth_flow import AsyncOAuthFlow

from adapters.slack.options import EVENTS_PATH, INSTALL_PATH, REDIRECT_PATH, SlackOptions
from core.chat.platform import CannotConnect


class Endpoint:
    """The HTTP transport. It serves events unless Socket Mode is on, and OAuth if given a flow."""

    def __init__(self, options: SlackOptions, app: AsyncApp, flow: AsyncOAuthFlow | None) -> None:
        self._options = options
        self._app = app
        site = web.Application()
        if not options.uses_socket:
            site.router.add_post(EVENTS_PATH, self._receive)
        if flow:
            site.add_routes(_oauth_routes(flow))
        # An access log would record OAuth codes.
        self._runner = web.AppRunner(site, access_log=None, shutdown_timeout=3)

    @property
    def is_open(self) -> bool:
        return bool(self._runner.sites)

    async def open(self) -> None:
        host, port = self._options.http_host, self._options.http_port
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, host, port).start()
        except OSError as error:
            raise CannotConnect(
                f"Cannot listen for Slack on {host}:{port} ({error.strerror}). "
                "Stop what is using that port, or change SLACK_HTTP_HOST or SLACK_HTTP_PORT."
            ) from None

    async def close(self) -> None:
        if self._runner.server:
            await self._runner.cleanup()

    async def _receive(self, request: web.Request) -> web.Response:
        try:
            bolt_request = await to_bolt_request(request)
        except (ValueError, LookupError, TypeError, AttributeError):
            # Bolt reads the body before it checks the signature, so anyone can send this.
            raise web.HTTPBadRequest(text="This is not a Slack payload.") from None
        return await to_aiohttp_response(await self._app.async_dispatch(bolt_request))


def _oauth_routes(flow: AsyncOAuthFlow) -> list[web.RouteDef]:
    async def install(request: web.Request) -> web.Response:
        response = await flow.handle_installation(await to_bolt_request(request))
        return await to_aiohttp_response(response)

    async def callback(request: web.Request) -> web.Response:
        return await to_aiohttp_response(await flow.handle_callback(await to_bolt_request(request)))

    return [web.get(INSTALL_PATH, install), web.get(REDIRECT_PATH, callback)]
