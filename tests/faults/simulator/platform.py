"""One process's unreliable way to the channels, and the interactions that reach it."""

import asyncio
import math
from contextlib import suppress
from contextvars import ContextVar
from functools import partial

from core.chat.deadline import Deadline
from core.chat.message import Mention, people_in
from core.chat.platform import Interaction, Platform, Rights, Undelivered
from tests.faults.simulator.channels import is_news
from tests.faults.simulator.guild import OWNER, RoleLine

ADMIN = OWNER
SERVING = ContextVar("serving", default=None)
"""The delivery that a task serves, or that started it."""
_SIGILS = {"@": "person", "&": "role", "#": "channel"}
_TIMEOUT_SECONDS = 3
_LATE_SECONDS, _FAILED_SECONDS = 2.5, 3


class Voice(Platform):
    """One process's `Platform`."""

    name = "chat"
    is_rationed = False  # The rate limit keeps real time.
    how_to_admit = "ask an admin"
    posts_no_names = False
    """As on Slack, where a post that mentions people needs an edit."""

    def __init__(self, channels, servers, chaos, process, guilds=None):
        self.roles = guilds and RoleLine(guilds, self.request)
        self._channels = channels
        self._servers = servers
        self._chaos = chaos
        self._process = process
        self._nameless = set()

    def serves(self, server):
        return server in self._servers

    async def post(self, place, message, key):
        post = partial(self._channels[place].post, message, key, asyncio.current_task())
        message_id = await self.request("post", post)
        if self.posts_no_names and people_in(message).difference(message.notify):
            self._nameless.add((place, message_id))
        return message_id

    def needs_edit(self, place, message_id):
        return (place, message_id) in self._nameless

    async def pace(self, place, message_id):
        if self._chaos.random() < 0.1:
            await self._chaos.travel(0.2)

    def edit(self, place, message_id, message):
        self._nameless.discard((place, message_id))
        edit = partial(self._channels[place].edit, message_id, message, asyncio.current_task())
        return self.request("edit", edit)

    def delete(self, place, message_id):
        return self.request("delete", partial(self._channels[place].delete, message_id))

    def request(self, step, effect):
        return self._process.call(step, partial(self._carry, effect))

    async def _carry(self, effect):
        chaos = self._chaos
        if chaos.strikes("platform time-out with effect"):
            # It may land even after the bot has given up.
            seconds = chaos.uniform(0, _TIMEOUT_SECONDS + 1)
            asyncio.get_running_loop().call_later(seconds, _unheard, effect)
        elif not chaos.strikes("platform time-out"):
            return await self._answer(effect)
        await asyncio.sleep(_TIMEOUT_SECONDS)
        raise Undelivered("time-out")

    async def _answer(self, effect):
        chaos = self._chaos
        if chaos.strikes("overtaken platform request"):
            await asyncio.sleep(chaos.uniform(0.1, 2))
        await chaos.travel(0.03)
        if chaos.strikes("platform 429") or chaos.strikes("platform 5xx"):
            raise Undelivered("refused")
        result = effect()
        if chaos.strikes("platform 5xx with effect"):
            raise Undelivered("5xx")
        if chaos.random() < 0.2:
            await chaos.travel(0.05)
        return result


class Delivery(Interaction):
    """An `Interaction`: one delivery of what someone did."""

    def __init__(self, deed, voice, is_expired, on_reply=lambda delivery, message: None, age=0):
        self._time = asyncio.get_running_loop().time
        self.line, self.arrived_at, self._age_on_arrival = deed.line, self._time(), age
        self.deadline = Deadline(age)
        self.control = deed.control
        self.has_committed = False
        self._acknowledged_at = None  # By its age. Infinite once that was refused.
        self._is_answered = False
        self.id, self.person, self.message_id = deed.id, deed.person, deed.message_id
        name, _, asked_at = (deed.control or "").partition(":")
        # Every click on one question about a reset is the same request.
        self.request_id = f"reset:{deed.message_id}:{asked_at}" if name == "reset" else deed.id
        self.place = deed.channel.place
        self.can_post = not deed.channel.is_barred if deed.channel.keys_count else None
        self.pressed_at = deed.pressed_at
        self.was_finished = False
        self.refusal = None
        self.replies = []
        self.channel_requests = 0
        self._is_typed = bool(deed.line)
        self._last_heard = deed.channel.last_number
        self._channel = deed.channel
        self._voice = voice
        self._is_expired = is_expired
        self._on_reply = on_reply

    @property
    def shown(self):
        """The last reply that is an answer or, if there is none, the news."""
        answers = [each for each in self.replies if not is_news(each)] or self.replies
        return answers[-1] if answers else None

    @property
    def has_failed(self):
        """By the simulator's own reckoning, and not by the `deadline` that the bot reads."""
        age = self._age if self._acknowledged_at is None else self._acknowledged_at
        return age >= _LATE_SECONDS

    @property
    def _age(self):
        return self._age_on_arrival + self._time() - self.arrived_at

    def has_moved_on(self, message_id):
        """Discord tells the channel's last message. On Slack, whatever is typed counts."""
        channel = self._channel
        has_moved = self._last_heard > int(message_id[1:]) if channel.keys_count else self._is_typed
        if has_moved:
            channel.seen_buried_at = asyncio.get_running_loop().time()
        return has_moved

    async def defer(self):
        await self._answer("defer", lambda: None)

    async def reply(self, message):
        await self._answer("reply", partial(self._show, message))

    open = reply

    async def refuse(self, message, field=None):
        self.refusal = message
        await self._answer("refuse", partial(self._on_reply, self, message))

    async def replace(self, message):
        if self.message_id in self._channel.posts:
            self.channel_requests += 1
            edit = partial(self._channel.edit, self.message_id, message, asyncio.current_task())
            await self._answer("replace", edit)
        else:
            await self.reply(message)

    async def finish(self, receipt):
        self.was_finished = True
        if not self._is_answered:
            self.deadline.acknowledged(self._age)

    async def rights(self):
        return Rights(self.person == ADMIN)

    def mentions(self, text):
        return [Mention(word[1:], _SIGILS[word[0]]) for word in text.split() if word[0] in _SIGILS]

    async def is_person(self, person):
        return True

    def _show(self, message):
        self.replies.append(message)
        self._on_reply(self, message)

    async def _answer(self, step, effect):
        """The first answer is the acknowledgement."""
        is_first, self._is_answered, age = not self._is_answered, True, self._age
        self._is_expired |= is_first and age > _FAILED_SECONDS
        try:
            if self._is_expired:
                raise Undelivered("the token has expired")
            await self._voice.request(step, effect)
        except Undelivered:
            if is_first:
                self._acknowledged_at = math.inf
                self.deadline.refused()
            raise
        if is_first:
            self._acknowledged_at = age
            self.deadline.acknowledged(age)


def _unheard(effect):
    with suppress(Undelivered):
        effect()
