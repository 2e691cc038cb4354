"""A chat in memory: its channels, and the bot's messages in them."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from core.chat.message import Mention, Menu, Message, Note, Rows, Text, row_as_line
from core.chat.platform import ChannelClosed, MessageGone
from core.house.model.place import Place

_NAMING_A_SITTING = "leave:", "other:", "play:"


def buttons_of(message):
    return [button for row in message.controls if not isinstance(row, Menu) for button in row]


def has_moves(message):
    return any(each.id.startswith("play:") for each in buttons_of(message))


def says(message, words):
    return isinstance(message, Message) and words in str(message.blocks)


def is_question(message):
    return isinstance(message, Message) and any(each.id == "cancel" for each in buttons_of(message))


def is_news(message):
    lines = lines_of(message) if isinstance(message, Message) else ()
    return any(str(line[0]).startswith(("🪑", "You now have")) for line in lines if line)


def lines_of(message):
    for block in message.blocks:
        if isinstance(block, Rows):
            yield from map(row_as_line, block.rows)
        elif isinstance(block, Text | Note):
            yield from block.lines


def named_in(line):
    return [span.id for span in line if isinstance(span, Mention)]


def sitting_of(message):
    """The table and how often it has closed, as its buttons have them. Empty once closed."""
    ids = (each.id for each in buttons_of(message) if each.id.startswith(_NAMING_A_SITTING))
    return next(ids, "").partition(":")[2].partition(".")[0]


@dataclass
class Post:
    id: str
    message: Message
    sender: asyncio.Task
    sitting: str
    """The one that it was posted for."""
    deleted_by: str = ""
    replacers: set = field(default_factory=set)
    """The tasks that have posted another in its place."""
    editor: asyncio.Task | None = None
    """The task whose edit landed last."""
    checker: asyncio.Task | None = None
    """The task that it has left to check whether that edit came too late."""

    @property
    def table(self):
        return self.sitting.partition("-")[0]

    @property
    def kind(self):
        """Of one that has buttons."""
        if not self.message.controls[0][0].id.startswith("tournament-"):
            return "table"
        return "call" if self.message.notify else "notice"


@dataclass
class Channel:
    """Where keys count, as on Discord, a post that repeats one gives the earlier message."""

    place: Place
    keys_count: bool
    on_post: Callable = lambda channel, post: None
    on_show: Callable = lambda place, message: None
    posts: dict[str, Post] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)
    last_number: int = 0
    """That of the newest message, the bot's or anyone's."""
    seen_buried_at: float = float("-inf")
    """When an interaction last told the bot that the chat had moved on."""
    is_barred: bool = False
    turned_away: bool = False
    """The bot was refused here, and has posted no table since."""
    _shown: set = field(default_factory=set)

    def tables(self):
        """The table messages on show, newest first."""
        return self._live("table")

    def notices(self):
        """Likewise, those of tournaments that have not ended."""
        return self._live("notice")

    def calls(self):
        """Likewise, the tournaments' pings."""
        return self._live("call")

    def is_in_play(self):
        return any(has_moves(post.message) for post in islice(self.tables(), 1))

    def newest_ping(self):
        post = next(reversed(self.posts.values()), None)
        return post if post and not (post.message.controls or post.deleted_by) else None

    def has_shown(self, table, round_number):
        return (table, str(round_number)) in self._shown

    def talk(self):
        self.last_number += 1

    def post(self, message, key, sender):
        self._admit()
        if not (self.keys_count and key in self.keys):
            self.last_number += 1
            self.keys[key] = post_id = f"m{self.last_number}"
            self.posts[post_id] = Post(post_id, message, sender, sitting_of(message))
            self.turned_away &= not sitting_of(message)
            self._show(message)
            self.on_post(self, self.posts[post_id])
        return self.keys[key]

    def edit(self, post_id, message, editor):
        post = self._find(post_id)
        post.message, post.editor, post.checker = message, editor, None
        self._show(message)

    def delete(self, post_id):
        self._find(post_id).deleted_by = "bot"

    def _live(self, kind):
        posts = reversed(self.posts.values())
        return (p for p in posts if p.message.controls and not p.deleted_by and p.kind == kind)

    def _show(self, message):
        self.on_show(self.place, message)
        if table := sitting_of(message).partition("-")[0]:
            self._shown.add((table, re.search(r"round (\d+)", message.summarize()[0])[1]))

    def _admit(self):
        if self.is_barred:
            self.turned_away = True
            raise ChannelClosed

    def _find(self, post_id):
        self._admit()
        if self.posts[post_id].deleted_by:
            raise MessageGone
        return self.posts[post_id]
