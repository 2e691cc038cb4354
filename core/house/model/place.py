"""Where play happens, and the names by which a table and a timer are found."""

from typing import NamedTuple


class Server(NamedTuple):
    """A Discord guild or a Slack workspace. It owns wallets and default rules."""

    platform: str
    id: str

    def __str__(self) -> str:
        return f"{self.platform}:{self.id}"


class Place(NamedTuple):
    """A channel or a thread. With no channel, the server as a whole."""

    server: Server
    channel: str = ""
    parent: str = ""
    """For a thread, the channel that the thread is in."""

    @property
    def room(self) -> str:
        """The channel whose rules hold here. A thread has no rules of its own."""
        return self.parent or self.channel


class Timer(NamedTuple):
    """Names a stored timer. The scheduler passes a timer that is due to the handler of its kind."""

    place: Place
    kind: str
    key: str = ""
    """Tells apart the timers of one kind in one place."""

    @property
    def server(self) -> Server:
        return self.place.server


class TableRef(NamedTuple):
    """Names a table, and with it the table's lock, state, stakes and timer."""

    place: Place
    slot: str = ""
    """Tells a place's tables apart, as "kind" or "kind:whose". A channel's table has no slot."""

    @classmethod
    def of(cls, timer: Timer) -> "TableRef":
        """Return the table that a timer belongs to."""
        return cls(timer.place, f"{timer.kind}:{timer.key}" if timer.key else timer.kind)

    @property
    def server(self) -> Server:
        return self.place.server

    @property
    def kind(self) -> str:
        """The name of the table's `Kind`."""
        return self.slot.partition(":")[0]

    @property
    def timer(self) -> Timer:
        kind, _, key = self.slot.partition(":")
        return Timer(self.place, kind, key)

    @property
    def is_private(self) -> bool:
        """True if the table is in no channel, so only the answer to an interaction can show it."""
        return not self.place.channel


def log_fields(place: Place) -> dict[str, str]:
    """Return the fields by which a log line says where something happened."""
    return {"server": str(place.server), "channel": place.channel}
