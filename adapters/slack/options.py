"""The settings and the key-value store that the Slack adapter is given."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

APP_NAME = "Upcard"
SCOPES = ("chat:write", "commands", "files:read", "files:write", "im:write", "users:read")
EVENTS = ("app_uninstalled", "tokens_revoked")
EVENTS_PATH = "/slack/events"
INSTALL_PATH = "/slack/install"
REDIRECT_PATH = "/slack/oauth_redirect"


@dataclass(frozen=True, slots=True)
class SlackOptions:
    """The Slack settings. An empty string means that a setting was left out."""

    bot_token: str = field(default="", repr=False)
    app_token: str = field(default="", repr=False)
    signing_secret: str = field(default="", repr=False)
    client_id: str = ""
    client_secret: str = field(default="", repr=False)
    encryption_key: str = field(default="", repr=False)
    """The Fernet key that encrypts the stored tokens of the workspaces that install the app."""
    api_url: str = "https://slack.com/api/"
    command: str = "blackjack"
    """The slash command's name, without the slash. The admins' command adds "-admin"."""
    http_host: str = "127.0.0.1"
    http_port: int = 3000
    public_url: str = ""
    """The HTTPS address at which Slack reaches `http_host` and `http_port`."""

    @property
    def is_set(self) -> bool:
        """True if the operator means to run on Slack, even if a setting is still missing."""
        return bool(self.bot_token or self.app_token or self.signing_secret or self.client_id)

    @property
    def mode(self) -> Literal["socket", "http", "oauth"]:
        if self.client_id:
            return "oauth"
        if not self.app_token and (self.signing_secret or self.public_url):
            return "http"
        return "socket"

    @property
    def uses_socket(self) -> bool:
        """True if Slack's payloads arrive by Socket Mode.

        With OAuth that takes an app token, and installs still need HTTP.
        """
        return bool(self.app_token) or self.mode == "socket"

    def address(self, path: str) -> str:
        """Return the public URL of `path`, on a placeholder host if `public_url` is not set."""
        return (self.public_url.rstrip("/") or "https://YOUR-ADDRESS.example") + path


class KeyValues(Protocol):
    """A store of strings by name that outlives the process and is shared with other processes."""

    async def get(self, name: str) -> str | None: ...

    async def put(self, name: str, value: str, seconds: int | None = None) -> None:
        """Store `value` with a TTL of `seconds`, or with no expiry if that is None."""

    async def take(self, name: str) -> str | None:
        """Get and delete in one step, so that only one caller gets the value."""

    async def names(self, prefix: str) -> list[str]:
        """Return the stored names that start with `prefix`, with the prefix included."""
