"""Takes the steps of a case in a fake chat, and times them by what people are shown."""

import asyncio
import re
import time
from itertools import count
from typing import NamedTuple

from benchmarks.speed.cases import typed

SERVER = "home"
_POLL_SECONDS = 0.001
_PATIENCE_SECONDS = 60
_CLOSE = typed("admin close", r"\S", by="other")
"""Ends each run, if only by a refusal, so that later cases meet no table that is left over."""
_numbers = count(10_000)


class Timing(NamedTuple):
    answered: float
    """The seconds until the first private answer. A "thinking" placeholder does not count."""
    done: float
    """The seconds until the step's pattern was shown."""


async def time_case(chat, steps):
    """Take the steps, with new people until the cards fit. Return the last step's timing."""
    while True:
        visit = _Visit(chat)
        for step in steps:
            timing, text = await visit.take(step)
            if not (is_lucky := re.search(step.luck, text)):
                break
        await visit.take(_CLOSE)
        if is_lucky:
            return timing


class _Visit:
    def __init__(self, chat):
        number = next(_numbers)
        self._chat = chat
        self._names = {"me": f"me{number}", "other": f"other{number}"}
        chat.fake.admins.update(self._names.values())
        self._names |= {"n": number, "my_id": chat.member(self._names["me"])}
        self._exchange = None

    async def take(self, step):
        """Return the step's timing, and all the text that is new."""
        await asyncio.sleep(0.02)  # For what the bot still does after its last answer.
        wanted = re.compile(step.shows.format_map(self._names), re.DOTALL)
        where = step.channel.format_map(self._names), SERVER
        old, answered = self._chat.client.messages(*where), None
        self._exchange = self._send(step, where)
        while not wanted.search(text := self._new_text(where, old)):
            waited = time.monotonic() - self._exchange.sent_at
            assert waited < _PATIENCE_SECONDS, f"{step.what} showed {text!r}"
            answered = answered or (waited if self._has_answer() else None)
            await asyncio.sleep(_POLL_SECONDS)
        done = time.monotonic() - self._exchange.sent_at
        return Timing(answered or done, done), text

    def _send(self, step, where):
        chat, names, person = self._chat, self._names, self._names[step.by]
        if step.how == "type":
            files = [step.file.format_map(names).encode()] if step.file else []
            return chat.type(person, step.what.format_map(names), *where, *files)
        answer = chat.client.answer_so_far(self._exchange)
        if step.how == "click":
            shown = next(each for each in answer.messages if step.what in each.buttons)
            return chat.click(person, shown, step.what)
        values = {name: value.format_map(names) for name, value in step.what.items()}
        return chat.submit(person, answer.form, values)

    def _has_answer(self):
        return any(each.text for each in self._chat.client.answer_so_far(self._exchange).messages)

    def _new_text(self, where, old):
        drawn = [each for each in self._chat.client.messages(*where) if each not in old]
        answer = self._chat.client.answer_so_far(self._exchange)
        parts = list(answer.form.values) if answer.form else []
        for each in *answer.messages, *drawn:
            parts += [each.text, *(f"[{label}]" for label in each.buttons), *each.files]
        return "\n".join(parts)
