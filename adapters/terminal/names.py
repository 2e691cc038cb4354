"""Parses players' names in a typed line: who is speaking, and whom the line mentions."""

import re

from core.chat.message import Mention
from core.chat.text.catalogue import Several
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted

YOU = "you"
ANY_BOT = "bot"
"""The name that no person may take, since the computer players' ids start with it."""

_LONGEST_NAME = 20
_NAME = rf"[^\W\d_][\w-]{{0,{_LONGEST_NAME - 1}}}"
_MENTION = re.compile(rf"([@#]?)({_NAME})")
# Only a colon after the first word names a player: `preset 6:5` does not.
_SPEAKER = re.compile(r"([^\s:]*)\s*:\s*(.*)")


def split_speaker(line: str) -> tuple[str, str]:
    """Split a line such as `p2: join 50` into the player's name and the rest.

    A line with no name belongs to `YOU`. Raise `Declined` if the name is not allowed.
    """
    if (match := _SPEAKER.fullmatch(line)) is None:
        return YOU, line
    name = match[1].casefold().removeprefix("@")
    if name == ANY_BOT:
        raise Declined(
            "{typed} cannot be a player's name: the bots have it.", typed=quoted(match[1])
        )
    if not re.fullmatch(_NAME, name):
        raise Declined(
            Several(
                "{typed} cannot be a player's name. Start with a letter, and use up to "
                "{n} letters, digits, _ or -, as in p2: join 50",
                _LONGEST_NAME,
                typed=quoted(match[1]),
            )
        )
    return name, match[2]


def read_mentions(text: str) -> list[Mention]:
    """Parse words such as `p2`, `@p2` and `#lobby` as mentions; [] if any word is not a name."""
    mentions = []
    for word in text.casefold().replace(",", " ").split():
        if (match := _MENTION.fullmatch(word)) is None:
            return []
        mentions.append(Mention(match[2], "channel" if match[1] == "#" else "person"))
    return mentions
