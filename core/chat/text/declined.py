"""The exception for a request that the chat layer itself refuses."""

from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.locale import ENGLISH
from core.game.refusals import Refusal


class Declined(Refusal):
    """A refusal that carries its own message, and optionally the form `field` that it is about."""

    def __init__(self, what: str | Phrase, /, *, field: str | None = None, **facts: Fact) -> None:
        self.phrase = Phrase(what, **facts) if isinstance(what, str) else what
        self.field = field

    def __str__(self) -> str:
        """Return the message as plain English text, for the command line."""
        return "".join(span for span in ENGLISH.line(self.phrase) if isinstance(span, str))
