"""The time by which rate limits pass, for the fake and for the bot."""

import time
from types import SimpleNamespace

from adapters.discord import throttle
from tests.fakes.discord import faults


def movable_time(monkeypatch):
    """Return an object whose `seconds` move Discord's limits on, and the bot's idea of them."""
    moved = SimpleNamespace(seconds=0, monotonic=lambda: time.monotonic() + moved.seconds)
    for module in (throttle, faults):
        monkeypatch.setattr(module, "time", moved)
    return moved
