"""People's display names, for a platform that cannot always show who an id is."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from cachetools import LRUCache

from core.house.model.place import Server
from core.house.store.errors import StoreUnavailable
from core.house.store.protocol import Books

_MOST_AT_HAND = 10_000


class NameCache:
    """A cache of the stored names, and of those that came with recent interactions."""

    def __init__(self, books: Books) -> None:
        self._books = books
        self._at_hand: LRUCache[tuple[Server, str], str] = LRUCache(_MOST_AT_HAND)

    def note(self, server: Server, names: Mapping[str, str]) -> None:
        for person, name in names.items():
            self._at_hand[server, person] = name

    def forget(self, server: Server, person: str) -> None:
        self._at_hand.pop((server, person), None)

    async def of(self, server: Server, people: Collection[str]) -> dict[str, str]:
        """Return those people's display names, where known. A store outage raises nothing."""
        if missing := [person for person in people if (server, person) not in self._at_hand]:
            with suppress(StoreUnavailable):
                stored = await self._books.names(server, missing)
                for person in missing:
                    self._at_hand.setdefault((server, person), stored.get(person, ""))
        return {person: name for person in people if (name := self._at_hand.get((server, person)))}
