"""Finds Slack ids in typed text that a message quotes, so that they can be shown as names.

The person typed a name, which Slack replaced with an id that the person never saw.
"""

import re
from collections.abc import Iterator

from core.chat.message import Mention

# A quotation may have been put in lower case, or cut short in the middle of an id.
_ID = re.compile(r"<(@[UW][A-Z0-9]{8,}|#[CDG][A-Z0-9]{8,})>|<(?:[@#][A-Z0-9]*)?(?=…)", re.I)


def split_at_ids(text: str) -> Iterator[str | Mention]:
    """Split text into plain parts and mentions, dropping any id that an ellipsis cut short."""
    for index, part in enumerate(_ID.split(text)):
        if index % 2 == 0:
            yield part
        elif part:
            yield Mention(part[1:].upper(), "person" if part[0] == "@" else "channel")
