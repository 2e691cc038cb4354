"""A message for one person, and the routes by which Slack may take it."""

import time
from contextlib import suppress
from dataclasses import dataclass, field

from adapters.slack.api import LONGEST_THROTTLE_WAIT_SECONDS, RESPONSE_URL, Api, Verdict
from adapters.slack.markup import Json
from adapters.slack.origin import Origin
from core.chat.platform import ChannelClosed, Undelivered

# Without both, a private answer to a click would overwrite the message that was clicked.
PRIVATE = {"response_type": "ephemeral", "replace_original": False}


@dataclass(slots=True, eq=False)
class PrivateAnswer:
    """A message for one person, with the routes that are left for sending it."""

    api: Api
    origin: Origin
    person: str
    payload: Json
    is_rewrite: bool = False
    """True if the answer should take the place of the private message that was clicked, if any."""
    _may_post: bool = True
    _created_at: float = field(default_factory=time.monotonic)

    @property
    def channel(self) -> tuple[str, str]:
        """The ids of the workspace and the channel."""
        return self.origin.team, self.origin.channel

    @property
    def replaces(self) -> str | None:
        """The id of the message that the answer rewrites."""
        return self.origin.message_id if self.is_rewrite else None

    @property
    def pause_seconds(self) -> float:
        return self.api.pause_seconds(RESPONSE_URL, self.origin.channel)

    async def attempt(self) -> bool:
        """Send the answer and return True, or return False if it must wait for a rate limit.

        Raise `Undelivered` if Slack takes the answer by no route.
        """
        verdict = await self.respond()
        if verdict is Verdict.THROTTLED:
            return await self._post_if_overdue()
        if verdict is Verdict.REFUSED:
            await self._post()
        return True

    async def respond(self) -> Verdict:
        """Send the answer by its response URL, and by no other route."""
        url, channel = self.origin.url, self.origin.channel
        if self.replaces:
            verdict = await self.api.rewrite(url, channel, self.payload)
            if verdict is not Verdict.REFUSED:
                return verdict
        return await self.api.respond(url, channel, self.payload | PRIVATE)

    async def _post_if_overdue(self) -> bool:
        """Post the answer if the response URL would show it late. Return True if it was posted."""
        delay = time.monotonic() - self._created_at + self.pause_seconds
        if self._may_post and delay > LONGEST_THROTTLE_WAIT_SECONDS:
            with suppress(Undelivered):
                await self._post()
                return True
        return False

    async def _post(self) -> None:
        try:
            await self.api.call(
                "chat.postEphemeral", channel=self.origin.channel, user=self.person, **self.payload
            )
        except ChannelClosed:
            self._may_post = False  # Only a response URL reaches a channel that the bot is not in.
            raise
