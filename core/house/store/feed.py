"""In-process publish and subscribe, by which the house announces what has changed."""

from collections.abc import Callable

from core.house.model.place import Timer

Subscriber = Callable[[Timer, str], None]
"""Takes the timer of whatever has changed, and the id of any render that its commit began."""


class Feed:
    """Passes news of a commit to a subscriber in the same process.

    The feed only saves time. Whatever is published has a stored timer too, which fires in any
    process if this one dies first.
    """

    def __init__(self) -> None:
        self._subscribers: dict[tuple[str, str], Subscriber] = {}

    def subscribe(self, kind: str, subscriber: Subscriber, platform: str = "") -> None:
        """Set the subscriber for one kind of timer, on one platform or, by default, on all."""
        self._subscribers[kind, platform] = subscriber

    def publish(self, timer: Timer, render_id: str = "") -> None:
        for platform in timer.server.platform, "":
            if subscriber := self._subscribers.get((timer.kind, platform)):
                subscriber(timer, render_id)

    async def on_timer(self, timer: Timer) -> None:
        """Publish a timer that has fired. This is the scheduler's handler for such timers."""
        self.publish(timer)
