"""Naming people in a public message without notifying them.

On Slack a mention in a post notifies, and a mention in an edit does not. So a post leaves the
names out, and the edit that follows puts them in. Where a workspace bars edits, the post that
replaces the message names people after all.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from cachetools import LRUCache

from core.chat.platform import MessageGone
from core.house.model.place import Place

_REMEMBERED = 1000


class NamelessPosts:
    """Tracks the posts that await an edit to add names, and the channels that refused that edit."""

    def __init__(self) -> None:
        self._posts: LRUCache[tuple[Place, str], bool] = LRUCache(_REMEMBERED)
        self._barred: LRUCache[Place, bool] = LRUCache(_REMEMBERED)

    def add(self, place: Place, message_id: str) -> None:
        self._posts[place, message_id] = True

    def has(self, place: Place, message_id: str) -> bool:
        return (place, message_id) in self._posts

    @contextmanager
    def editing(self, place: Place, message_id: str) -> Iterator[None]:
        """Wrap an edit of any message, to record the outcome if that message still lacks its names.

        On success the post is forgotten. On `MessageGone` its channel is also marked as barred.
        """
        try:
            yield
        except MessageGone:
            if self._posts.pop((place, message_id), False):
                self._barred[place] = True
            raise
        self._posts.pop((place, message_id), None)

    def take_barred(self, place: Place) -> bool:
        """True if the channel refused an edit that was to add names. Clear that mark."""
        return self._barred.pop(place, False)
