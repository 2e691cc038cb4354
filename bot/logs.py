"""Logs on standard error, as text or JSON, with no secret in them.

Every module logs through `logging`: a constant message, with its facts in `extra`.
structlog only formats the records.
"""

import logging
import re
import sys
from logging.handlers import MemoryHandler
from typing import Self

import structlog
from structlog.typing import EventDict, Processor

from bot.errors import Failure
from bot.settings import Settings

OWN_PACKAGES = ("adapters", "bot", "core")
HELD_RECORDS = 1000

# Patterns of secrets that are not in the settings, but that a library's error may quote.
RUNTIME_SECRETS = (
    r"\b(?:xox[a-z]|xapp)-[\w-]{8,}",
    r"/(?:actions|commands|app)/T\w+/[\w/-]+",  # Slack's response URLs
    r"(?<=[?&]ticket=)[\w-]+",  # Slack's socket addresses
    r"/(?:interactions|webhooks)/\d+/[\w.-]+",  # Discord's interaction tokens
)


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(settings))
    level = logging.getLevelNamesMapping()[settings.upcard_log_level.upper()]
    # Below a warning, the platforms' libraries log whole payloads.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.captureWarnings(True)
    for package in OWN_PACKAGES:
        logging.getLogger(package).setLevel(level)


class LogHold:
    """Buffers log records until `release`, so that a failed start prints only its `Failure`."""

    def __enter__(self) -> Self:
        (self._handler,) = logging.root.handlers
        self._held = MemoryHandler(HELD_RECORDS, logging.CRITICAL, target=self._handler)
        if not logging.getLogger(__name__).isEnabledFor(logging.DEBUG):
            logging.root.handlers = [self._held]
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is Failure:
            self._held.setTarget(None)
        self.release()

    def flush(self) -> None:
        """Write the buffered records, and keep buffering."""
        self._held.flush()

    def release(self) -> None:
        """Write the buffered records, and stop buffering."""
        logging.root.handlers = [self._handler]
        self._held.close()


class _Formatter(structlog.stdlib.ProcessorFormatter):
    def __init__(self, settings: Settings) -> None:
        renderer: Processor = (
            structlog.processors.JSONRenderer()
            if settings.upcard_log_format == "json"
            else structlog.dev.ConsoleRenderer(
                colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
            )
        )
        super().__init__(
            foreign_pre_chain=[structlog.stdlib.ExtraAdder()],
            processors=[
                structlog.stdlib.add_log_level,
                structlog.stdlib.add_logger_name,
                structlog.processors.TimeStamper(fmt="iso"),
                structlog.processors.format_exc_info,
                self.remove_processors_meta,
                self._redact_fields,
                renderer,
            ],
        )
        self._secrets = re.compile("|".join([*map(re.escape, settings.secrets), *RUNTIME_SECRETS]))

    def format(self, record: logging.LogRecord) -> str:
        return self._secrets.sub("[secret]", super().format(record))

    def _redact_fields(self, _: object, __: str, fields: EventDict) -> EventDict:
        """Redact secrets in the fields before rendering, whose escaping could disguise a secret."""
        return {
            name: self._secrets.sub("[secret]", value) if isinstance(value, str) else value
            for name, value in fields.items()
        }
