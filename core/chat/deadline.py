"""The time that a platform allows for acknowledging an interaction.

Discord and Slack show an interaction as failed if nothing acknowledges it within three seconds.
Someone who sees that believes that nothing happened, so from then on nothing may be committed.
"""

import asyncio

LATE_SECONDS = 2.5
"""The age at which an interaction is too late to acknowledge, leaving 0.5 s for the network."""


class Deadline:
    """Tracks one interaction's age, and the platform's verdict on its acknowledgement."""

    def __init__(self, age: float = 0) -> None:
        """`age` is the seconds since the platform's timestamp, or 0 if there is no timestamp."""
        self._time = asyncio.get_running_loop().time
        self._created_at = self._time() - age
        self.is_met = False
        """True once the interaction has been acknowledged in time."""
        self._is_refused = False

    @property
    def age(self) -> float:
        return self._time() - self._created_at

    @property
    def is_missed(self) -> bool:
        """True if the person has seen the interaction fail, or may be about to."""
        return self._is_refused or (not self.is_met and self.age >= LATE_SECONDS)

    def acknowledged(self, age_when_sent: float) -> None:
        self.is_met |= age_when_sent < LATE_SECONDS

    def refused(self) -> None:
        """Record that the platform rejected the acknowledgement, or never confirmed it."""
        self._is_refused = True
