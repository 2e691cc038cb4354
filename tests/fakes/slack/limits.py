"""Slack's rate limits. It does not publish the bursts that it tolerates: these are guesses."""

import math
import time
from dataclasses import dataclass, field

TIER_3 = (50, 25)  # calls a minute, and in a burst
TIER_4 = (100, 50)
PER_WORKSPACE = {
    "apps.connections.open": TIER_3,
    "chat.delete": TIER_3,
    "chat.postEphemeral": TIER_4,
    "chat.postMessage": (300, 150),
    "chat.update": TIER_3,
    "conversations.open": TIER_3,
    "files.completeUploadExternal": TIER_4,
    "files.getUploadURLExternal": TIER_4,
    "users.info": TIER_4,
    "views.open": TIER_4,
}
MESSAGES_PER_CHANNEL = (60, 5)
"""Posts and all that is sent to response URLs, together."""


@dataclass
class RateLimits:
    are_on: bool = False
    count_response_urls: bool = False
    """Whether rewriting a message through its response URL spends the `chat.update` budget."""
    _full_at: dict = field(default_factory=dict)

    def retry_after(self, team, channel, route, body):
        """Spend a call, or give the seconds to wait."""
        if not self.are_on:
            return 0
        if route in ("chat.postMessage", "response_url") and (
            seconds := self._spend((team, channel), *MESSAGES_PER_CHANNEL)
        ):
            return seconds
        if route == "response_url" and self.count_response_urls and body.get("replace_original"):
            route = "chat.update"
        return self._spend((team, route), *PER_WORKSPACE[route]) if route in PER_WORKSPACE else 0

    def _spend(self, bucket, per_minute, burst):
        now, cost = time.monotonic(), 60 / per_minute
        full_at = max(now, self._full_at.get(bucket, now)) + cost
        if (excess := full_at - now - burst * cost) > 1e-6:
            return math.ceil(excess)
        self._full_at[bucket] = full_at
        return 0
