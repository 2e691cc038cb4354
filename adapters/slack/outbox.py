"""Sends private answers, and keeps those that a channel's rate limit holds up until it ends.

Nothing else would ever show such an answer, which may hold a card that has been dealt. The wait is
in the background, so that a limited channel ties up no handlers.
"""

import logging
from asyncio import Semaphore, Task, create_task, sleep
from collections.abc import Hashable
from contextlib import suppress

from cachetools import TTLCache

from adapters.backoff import Backoff
from adapters.slack.api import CONNECTIONS_FOR_REFUSALS, RESPONSE_URL, Verdict
from adapters.slack.private_answer import PrivateAnswer
from core.chat.platform import Throttled, Undelivered

FIRST_BACKOFF_SECONDS = 0.25
LONGEST_BACKOFF_SECONDS = 30
RETRY_SECONDS = 5
"""The most of a Retry-After that is waited out before the other route is tried again."""
MOST_WAITING = 100
"""The most answers that wait in one channel, where Slack takes about one a second."""
MOST_WAITING_FOR_ONE_PERSON = 10
SECONDS_BETWEEN_REFUSALS = 5
"""The least time between two brief refusals in a channel. Play keeps the rest of its limit."""
_MOST_REFUSED_CHANNELS = 10_000

log = logging.getLogger(__name__)


class _Queue:
    """One channel's waiting answers. Rewrites go first, and people take turns."""

    def __init__(self) -> None:
        self._by_person: dict[str, dict[Hashable, PrivateAnswer]] = {}
        self._has_overflowed = False

    def __len__(self) -> int:
        return sum(map(len, self._by_person.values()))

    def add(self, answer: PrivateAnswer) -> None:
        """Queue an answer, or raise `Throttled`. A rewrite may hold a card, so it always fits."""
        if not (answer.is_rewrite or self._has_room_for(answer.person)):
            if not self._has_overflowed:
                self._has_overflowed = True
                log.warning(
                    "Too many private answers wait for a Slack channel, and some are not sent",
                    extra={"channel": answer.origin.channel},
                )
            raise Throttled(f"{RESPONSE_URL}: too many answers are waiting")
        # A newer rewrite of a message takes the older one's place.
        self._by_person.setdefault(answer.person, {})[answer.replaces or answer] = answer

    def first(self) -> PrivateAnswer:
        answers = [each for theirs in self._by_person.values() for each in theirs.values()]
        return next((each for each in answers if each.is_rewrite), answers[0])

    def remove(self, answer: PrivateAnswer) -> None:
        """Remove an answer, unless a newer one has taken its place, and end its person's turn."""
        theirs = self._by_person.pop(answer.person)
        if rest := {key: each for key, each in theirs.items() if each is not answer}:
            self._by_person[answer.person] = rest

    def _has_room_for(self, person: str) -> bool:
        theirs = self._by_person.get(person, {})
        return len(theirs) < MOST_WAITING_FOR_ONE_PERSON and len(self) < MOST_WAITING


class Outbox:
    """The private answers that wait for a rate limit, in one queue for each channel."""

    def __init__(self, seconds_between_refusals: float) -> None:
        self.tasks: set[Task[None]] = set()
        self._queues: dict[tuple[str, str], _Queue] = {}
        self._refusals = Semaphore(CONNECTIONS_FOR_REFUSALS)
        self._just_refused: TTLCache[tuple[str, str], None] = TTLCache(
            _MOST_REFUSED_CHANNELS, seconds_between_refusals
        )

    async def send(self, answer: PrivateAnswer) -> bool:
        """Send an answer now and return True, or queue the answer and return False."""
        if await self.send_at_once(answer):
            return True
        if answer.channel not in self._queues:
            self._queues[answer.channel] = _Queue()
            self.tasks.add(task := create_task(self._empty_queue(answer.channel)))
            task.add_done_callback(self.tasks.discard)
        self._queues[answer.channel].add(answer)
        return False

    async def send_at_once(self, answer: PrivateAnswer) -> bool:
        """Send an answer and return True, or return False if it would have to wait."""
        return answer.channel not in self._queues and await answer.attempt()

    async def send_refusal(self, answer: PrivateAnswer) -> bool:
        """Try a refusal's response URL once, if play can spare that. Return True if it was sent."""
        if (
            answer.channel in self._queues
            or answer.channel in self._just_refused
            or answer.api.was_throttled(RESPONSE_URL, answer.origin.channel)
            or self._refusals.locked()
        ):
            return False
        self._just_refused[answer.channel] = None
        with suppress(Undelivered):
            async with self._refusals:
                return await answer.respond() is Verdict.ACCEPTED
        return False

    async def _empty_queue(self, channel: tuple[str, str]) -> None:
        queue = self._queues[channel]
        backoff = Backoff(FIRST_BACKOFF_SECONDS, LONGEST_BACKOFF_SECONDS)
        try:
            while queue:
                if await _is_done_with(answer := queue.first()):
                    queue.remove(answer)
                    backoff.failures = 0
                else:
                    # A Retry-After may be 0, or missing for a limit that lasts for hours.
                    await backoff.wait()
                    await sleep(min(answer.pause_seconds, RETRY_SECONDS))
        finally:
            del self._queues[channel]


async def _is_done_with(answer: PrivateAnswer) -> bool:
    """Attempt an answer. Return True if it is sent or refused, as it is once its URL expires."""
    try:
        return await answer.attempt()
    except Undelivered as error:
        log.warning(
            "A private answer was lost while Slack limited its channel",
            extra={"error": str(error), "channel": answer.origin.channel},
        )
        return True
