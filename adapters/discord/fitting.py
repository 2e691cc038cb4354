"""Fits a message into the room that Discord gives it, giving up what matters least first."""

from collections.abc import Iterator

from adapters.discord.markup import BARE_FACES, TEXT_FACES, Dialect, short_names
from adapters.discord.pages import keep_first, write_pages
from core.chat.message import Message


def fit(message: Message, dialect: Dialect, size: int, max_pages: int) -> list[str]:
    """Return the message as at most `max_pages` pages of markdown, of `size` characters each.

    If even its shortest form needs more, the last page ends with an ellipsis.
    """
    pages = write_pages(message, dialect, size)
    if len(pages) == 1:
        return pages
    for form, terse_dialect in _shorter_forms(message, dialect):
        pages = write_pages(form, terse_dialect, size)
        if len(pages) <= max_pages:
            break
    return keep_first(pages, max_pages)


def _shorter_forms(message: Message, dialect: Dialect) -> Iterator[tuple[Message, Dialect]]:
    """Yield ever shorter ways to write the message.

    People's titles go first. Then the card emojis: one takes about 40 characters, and as text a
    card says as much. Mentions in place of long names come last, since a phone may not know whom
    they name.
    """
    if message.drop_titles:
        message = message.drop_titles()
        yield message, dialect
    dialect = dialect._replace(faces=TEXT_FACES)
    yield message, dialect
    while message.shorten:
        message = message.shorten()
        yield message, dialect
    dialect = dialect._replace(faces=BARE_FACES)
    yield message, dialect
    yield message, dialect._replace(names=short_names(dialect.names))
