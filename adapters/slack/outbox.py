"""Sends private answers, and keeps those that a channel's rate limit holds up until it ends.

Nothing else would ever show such an answer, which may hold a card that has been dealt. The wait is
in the background, so that a limited channel ties up no handlers.
"""

import logging
import time
from asyncio import Task, create_task, sleep
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field

from adapters.slack.api import LONGEST_THROTTLE_WAIT_SECONDS, RESPONSE_URL, Api, Verdict
from adapters.slack.markup import Json
from adapters.slack.origin import Origin
from core.chat.platform import ChannelClosed, Undelivered

# Without both, a private answer to a click would overwrite the message that was clicked.
PRIVATE = {"response_type": "ephemeral", "replace_original": False}
RETRY_SECONDS = 5
"""The longest time between two attempts at an answer."""
MOST_WAITING = 100
"""The most answers that wait in one channel, where Slack takes about one a second."""

log = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class PrivateAnswer:
    """A message for one person, with the routes that are left for sending it."""

    api: Api
    origin: Origin
    person: str
    payload: Json
    is_rewrite: bool = False
    """True if the answer should take the place of the private message that was clicked."""
    _may_post: bool = True
    _created_at: float = field(default_factory=time.monotonic)

    @property
    def pause_seconds(self) -> float:
        return self.api.pause_seconds(RESPONSE_URL, self.origin.channel)

    async def attempt(self) -> bool:
        """Send the answer and return True, or return False if it must wait for a rate limit.

        Raise `Undelivered` if Slack takes the answer by no route.
        """
        verdict = await self._respond()
        if verdict is Verdict.THROTTLED:
            return await self._post_if_overdue()
        if verdict is Verdict.REFUSED:
            await self._post()
        return True

    async def _respond(self) -> Verdict:
        url, channel = self.origin.url, self.origin.channel
        if self.is_rewrite:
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


class Outbox:
    """The private answers that wait for a rate limit, in one queue for each channel."""

    def __init__(self) -> None:
        self.tasks: set[Task[None]] = set()
        self._queues: dict[tuple[str, str], dict[Hashable, PrivateAnswer]] = {}

    async def send(self, answer: PrivateAnswer) -> bool:
        """Send an answer now and return True, or queue the answer and return False."""
        channel = answer.origin.team, answer.origin.channel
        if channel not in self._queues and await answer.attempt():
            return True
        if channel not in self._queues:
            self._queues[channel] = {}
            self.tasks.add(task := create_task(self._empty_queue(channel)))
            task.add_done_callback(self.tasks.discard)
        queue = self._queues[channel]
        # A newer rewrite of a message takes the older one's place.
        key = answer.origin.message_id if answer.is_rewrite else answer
        if key not in queue and len(queue) >= MOST_WAITING:
            raise Undelivered(f"{RESPONSE_URL}: too many answers are waiting")
        queue[key] = answer
        return False

    async def _empty_queue(self, channel: tuple[str, str]) -> None:
        queue = self._queues[channel]
        try:
            while queue:
                await _keep_trying(queue.pop(next(iter(queue))))
        finally:
            del self._queues[channel]


async def _keep_trying(answer: PrivateAnswer) -> None:
    """Attempt an answer until it is sent or refused. A response URL that expires is refused."""
    try:
        while not await answer.attempt():  # noqa: ASYNC110
            await sleep(min(answer.pause_seconds, RETRY_SECONDS))
    except Undelivered as error:
        log.warning(
            "A private answer was lost while Slack limited its channel",
            extra={"error": str(error), "channel": answer.origin.channel},
        )
