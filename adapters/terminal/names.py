"""Who is typing, and whom a line names."""

import re

from core.chat.message import Mention
from core.chat.text.catalogue import Several
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted

YOU = "you"
ANY_BOT = "bot"
"""No person's name, since the computer players' ids start with it."""

_LONGEST_NAME = 20
_NAME = rf"[^\W\d_][\w-]{{0,{_LONGEST_NAME - 1}}}"
_MENTION = re.compile(rf"([@#]?)({_NAME})")
# Only a colon after the first word names a player: `preset 6:5` does not.
_SPEAKER = re.compile(r"([^\s:]*)\s*:\s*(.*)")


def split_speaker(line: str) -> tuple[str, str]:
    """The player and the rest of `p2: join 50`. A line that names nobody is yours."""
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
    """`p2`, `@p2` and `#lobby`. Nobody at all, if any word is not a name."""
    mentions = []
    for word in text.casefold().replace(",", " ").split():
        if (match := _MENTION.fullmatch(word)) is None:
            return []
        mentions.append(Mention(match[2], "channel" if match[1] == "#" else "person"))
    return mentions
