"""What the program gives the Slack adapter."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

APP_NAME = "Upcard"
SCOPES = ("chat:write", "commands", "files:read", "files:write", "im:write", "users:read")


@dataclass(frozen=True, slots=True)
class SlackOptions:
    """An empty string is a setting that was left out."""

    bot_token: str = field(default="", repr=False)
    app_token: str = field(default="", repr=False)
    signing_secret: str = field(default="", repr=False)
    client_id: str = ""
    client_secret: str = field(default="", repr=False)
    encryption_key: str = field(default="", repr=False)
    """A Fernet key, for the tokens of the workspaces that install the app."""
    api_url: str = "https://slack.com/api/"
    command: str = "blackjack"
    """Without its slash. The admins' command adds "-admin"."""
    http_host: str = "127.0.0.1"
    http_port: int = 3000
    public_url: str = ""
    """The HTTPS address at which Slack reaches `http_host` and `http_port`."""

    @property
    def is_set(self) -> bool:
        """Whether the operator means to run on Slack, even if a setting is still missing."""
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
        """With OAuth, an app token moves the payloads to Socket Mode; installs still need HTTP."""
        return bool(self.app_token) or self.mode == "socket"

    def address(self, path: str) -> str:
        """Where Slack finds `path`. A manifest printed before there is an address shows a blank."""
        return (self.public_url.rstrip("/") or "https://YOUR-ADDRESS.example") + path


class KeyValues(Protocol):
    """Named strings that outlive the process and are shared with its peers."""

    async def get(self, name: str) -> str | None: ...

    async def put(self, name: str, value: str, seconds: int | None = None) -> None:
        """Keep `value` for `seconds`, or for good."""

    async def take(self, name: str) -> str | None:
        """Get and delete in one step, so that only one caller gets the value."""

    async def names(self, prefix: str) -> list[str]:
        """The whole names that start with `prefix`."""
