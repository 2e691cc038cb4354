"""What makes an answer count: it is for the open question, and the person has seen that question.

A button names its question. A typed answer names none, so a question takes one only after a message
has shown the question.
"""

from contextlib import suppress
from typing import NamedTuple

from core.game.moves import Move
from core.house.model.refusals import TooLate
from core.house.store.changes import Change
from core.house.store.context import Context
from core.house.store.errors import AlreadyDone, Conflict, StoreUnavailable
from core.house.store.request import Request


class Choice(NamedTuple):
    """A move that a person offers as an answer."""

    move: Move
    question_id: str | None = None
    """The question that a button was for. None if the move was typed."""

    def is_for(self, question_id: str, *, is_shown: bool) -> bool:
        return is_shown if self.question_id is None else self.question_id == question_id


async def commit_shown(context: Context, request: Request, *changes: Change) -> None:
    """Commit the changes that mark a question as shown by the reply to this request.

    The commit uses up the request's id if no commit has, or a redelivery of the request would
    answer the question. A failure is harmless: a typed answer then only shows the question again.
    """
    with suppress(Conflict, AlreadyDone, StoreUnavailable, TooLate):
        try:
            await context.commit(request, changes)
        except AlreadyDone:
            await context.commit(request.part("shown"), changes)
