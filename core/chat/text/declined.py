"""A refusal that the chat itself decides on, and so comes with its words."""

from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.locale import ENGLISH
from core.game.refusals import Refusal


class Declined(Refusal):
    def __init__(self, what: str | Phrase, /, *, field: str | None = None, **facts: Fact) -> None:
        self.phrase = Phrase(what, **facts) if isinstance(what, str) else what
        self.field = field

    def __str__(self) -> str:
        """For the command line, which speaks English."""
        return "".join(span for span in ENGLISH.line(self.phrase) if isinstance(span, str))
