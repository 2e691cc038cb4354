"""The operator's settings, from the environment or from `.env` in the current folder."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import click
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from adapters.slack.options import SlackOptions
from bot.env_file import ENV_ENCODING, ENV_FILE, check_env_file
from bot.errors import Failure
from bot.mistyped_settings import Oversight, find_oversights

_QUOTES = "\"'“”"
_SCHEME = re.compile(r"\A(?:bot|bearer)\s+", re.IGNORECASE)
_COMMENT = re.compile(r"#|\s(?:;|//)")
_MEANS_OFF = re.compile(r"(off|no|none|false|0)(\s+#.*)?", re.IGNORECASE)
_COMMENT_AFTER_URL = re.compile(r"^#|\s(?:#|;|//)")


def tidy_value(name: str, value: str) -> str:
    """Return a setting's value without the spaces, quotes and comments that Docker leaves in.

    A token also loses a leading "Bot" or "Bearer".
    """
    if not name.endswith(("_dir", "_volume")):  # A path may hold anything.
        comment = _COMMENT_AFTER_URL if name.endswith("_url") else _COMMENT
        value = comment.split(value.strip())[0]
    value = value.strip().strip(_QUOTES).strip()
    return _SCHEME.sub("", value).strip(_QUOTES) if name.endswith("_token") else value


def _split(text: str) -> list[str]:
    return list(dict.fromkeys(text.replace(",", " ").split()))


def _bare_name(command: str) -> str:
    return command.lower().removeprefix("/")


def _like(pattern: str, advice: str) -> AfterValidator:
    """Return a validator that fails with `advice` unless the whole text matches `pattern`."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(advice)
        return text

    return AfterValidator(check)


def _from_home(path: Path) -> Path:
    """Expand a leading `~` or `~user`. Raise `ValueError` if that home folder is unknown."""
    if not str(path).startswith("~"):
        return path
    whose, *rest = path.parts
    home = Path(os.path.expanduser(whose))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if not (home.is_absolute() and (whose == "~" or home.is_dir())):
        raise ValueError(
            "It starts at the home folder of a user who has none here. "
            "Write ~/folder for your own, or a full path"
        )
    return home.joinpath(*rest)


UNSET = SecretStr("")

# Slack allows 32 characters, the slash and "-admin" among them.
CommandName = Annotated[str, _like(r"[a-z0-9_-]{1,25}", "Use up to 25 of a-z, 0-9, - and _")]
Port = Annotated[int, Field(ge=1, le=65535)]
ShardIds = Annotated[
    list[Annotated[int, Field(ge=0)]], Field(min_length=1), BeforeValidator(_split)
]
WebAddress = Annotated[str, _like(r"https?://\S+", "Write it as https://host, with no spaces")]
SocketAddress = Annotated[str, _like(r"wss?://\S+", "Write it as wss://host, with no spaces")]
Lowercase = BeforeValidator(str.lower)


class Settings(BaseSettings):
    """The operator's settings. Each field is read from the variable of its name in upper case."""

    model_config = SettingsConfigDict(
        env_file=ENV_FILE,
        env_file_encoding=ENV_ENCODING,
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    discord_token: SecretStr = UNSET
    discord_shard_count: Annotated[int, Field(ge=1)] | None = None
    discord_shard_ids: Annotated[ShardIds | None, NoDecode] = None
    discord_api_url: WebAddress | None = None
    discord_gateway_url: SocketAddress | None = None

    slack_bot_token: SecretStr = UNSET
    slack_app_token: SecretStr = UNSET
    slack_command: Annotated[CommandName, BeforeValidator(_bare_name)] = SlackOptions().command
    slack_api_url: WebAddress = SlackOptions().api_url
    slack_signing_secret: SecretStr = UNSET
    slack_public_url: WebAddress | None = None
    slack_http_host: str = SlackOptions().http_host
    slack_http_port: Port = SlackOptions().http_port
    slack_client_id: str = ""
    slack_client_secret: SecretStr = UNSET
    slack_encryption_key: SecretStr = UNSET

    redis_url: SecretStr = UNSET
    upcard_volume: Path | None = None
    upcard_data_dir: Annotated[Path, AfterValidator(_from_home)] = Field(
        default_factory=lambda given: given.get("upcard_volume") or user_data_path("upcard")
    )
    upcard_backup_dir: Annotated[Path, AfterValidator(_from_home)] | None = None
    upcard_volatile_store: bool = False

    upcard_health_host: str = "127.0.0.1"
    upcard_health_port: Port | None = None
    upcard_log_level: Annotated[Literal["debug", "info", "warning", "error"], Lowercase] = "info"
    upcard_log_format: Annotated[Literal["text", "json"], Lowercase] = "text"

    @property
    def slack(self) -> SlackOptions:
        return SlackOptions(
            bot_token=self.slack_bot_token.get_secret_value(),
            app_token=self.slack_app_token.get_secret_value(),
            signing_secret=self.slack_signing_secret.get_secret_value(),
            client_id=self.slack_client_id,
            client_secret=self.slack_client_secret.get_secret_value(),
            encryption_key=self.slack_encryption_key.get_secret_value(),
            api_url=self.slack_api_url.rstrip("/") + "/",
            command=self.slack_command,
            http_host=self.slack_http_host,
            http_port=self.slack_http_port,
            public_url=(self.slack_public_url or "").rstrip("/"),
        )

    @property
    def which_store(self) -> str:
        """Where the store is, as words that complete "The store is"."""
        folder = self.upcard_data_dir.absolute()
        return "at REDIS_URL" if self.redis_url else f"Upcard's own, in {folder}"

    @property
    def makes_daily_backups(self) -> bool:
        return not _MEANS_OFF.fullmatch(str(self.upcard_backup_dir or ""))

    @property
    def backup_folder(self) -> Path:
        """The folder for automatic backups.

        It is needed even with daily backups off, for the backups made before a risky step.
        """
        if self.upcard_backup_dir and self.makes_daily_backups:
            return self.upcard_backup_dir.absolute()
        if self.upcard_volume and not self._is_on_a_volume(self.upcard_data_dir):
            return self.upcard_volume.absolute() / "backups"
        return self.upcard_data_dir.absolute() / "backups"

    @property
    def oversights(self) -> list[Oversight]:
        known = [name.upper() for name in Settings.model_fields]
        return list(find_oversights(known, {name.upper() for name in self.model_fields_set}))

    @property
    def secrets(self) -> list[str]:
        return [
            value.get_secret_value() for _, value in self if isinstance(value, SecretStr) and value
        ]

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Tidy each value, and drop the empty ones so that they count as unset."""
        tidied = {
            name: tidy_value(name, value) if isinstance(value, str) else value
            for name, value in values.items()
        }
        return {name: value for name, value in tidied.items() if value not in ("", None)}

    @model_validator(mode="after")
    def _check_shards(self) -> Self:
        if self.discord_shard_ids is not None:
            if self.discord_shard_count is None:
                raise ValueError("DISCORD_SHARD_IDS needs DISCORD_SHARD_COUNT")
            if max(self.discord_shard_ids) >= self.discord_shard_count:
                raise ValueError("DISCORD_SHARD_IDS count from 0 to DISCORD_SHARD_COUNT - 1")
        return self

    @model_validator(mode="after")
    def _check_volume(self) -> Self:
        """In a container, reject a data or backup folder that is not on a volume.

        `docker run --env-file .env` can pass in a host path, whose files would die with the
        container.
        """
        if not self.redis_url and not self._is_on_a_volume(self.upcard_data_dir):
            name, what = "UPCARD_DATA_DIR", "chips"
        elif not self._is_on_a_volume(self.backup_folder):
            name, what = "UPCARD_BACKUP_DIR", "backups"
        else:
            return self
        raise ValueError(
            f"{name} is on no volume, so the {what} would be lost with the "
            f"container. Take it out of .env to keep them in {self.upcard_volume}"
        )

    def _is_on_a_volume(self, folder: Path) -> bool:
        """True if `folder` outlives the container. Always True outside a container."""
        if not self.upcard_volume:
            return True
        folder = folder.resolve()
        is_mounted = any(map(os.path.ismount, [folder, *folder.parents][:-1]))
        return is_mounted or folder.is_relative_to(self.upcard_volume.resolve())


def load_settings() -> Settings:
    """Read the settings, and print a warning for each likely mistake that has an effect."""
    settings = read_settings()
    for text, remedy, matters in settings.oversights:
        if matters:
            click.echo(f"Warning: {text} {remedy}", err=True)
    return settings


def read_settings() -> Settings:
    """Read the settings. Raise a `Failure` that names a bad setting, but never its value."""
    try:
        check_env_file()
        return Settings()
    except ValidationError as error:
        raise Failure("\n".join(_explain(error))) from None
    except UnicodeError:
        raise Failure("Cannot read .env. Save it as UTF-8.") from None
    except OSError as error:
        raise Failure(f"Cannot read .env: {error.strerror}.") from None


def _explain(error: ValidationError) -> list[str]:
    return [
        "".join(f"{name}: ".upper() for name in fault["loc"][:1])
        + fault["msg"].removeprefix("Value error, ")
        + "."
        for fault in error.errors()
        if fault["type"] != "default_factory_not_called"
    ]
