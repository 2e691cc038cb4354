"""Caches the table states that this process has just written, so the next move skips parsing."""

from cachetools import FIFOCache

from adapters.redis.layout import codec
from core.game.state import TableState

CACHED_STATES = 500


class StateCache:
    """Encodes and decodes table states, and caches those of the open tables that were last written.

    The cache key is the whole stored text, so an entry cannot be stale, whichever process writes.
    """

    def __init__(self) -> None:
        self._states: FIFOCache[str, TableState] = FIFOCache(CACHED_STATES)

    def encode(self, state: TableState) -> str:
        """Return the state as JSON, and may cache the object: the caller must not change it."""
        text = codec.STATE.dump_json(state).decode()
        if not state.is_closed:
            self._states[text] = state
        return text

    def decode(self, text: str) -> TableState | None:
        """Return the state that `text` encodes, from the cache if possible.

        A hit is removed from the cache, since whoever locks a table changes its state in place.
        """
        return self._states.pop(text, None) or codec.decode_state(text)
