"""Spares a move the parsing of a table that this process has just written."""

from cachetools import FIFOCache

from adapters.redis.layout import codec
from core.game.state import TableState

CACHED_ROUNDS = 500


class StateCache:
    """A state is found by its whole stored text, so it cannot be stale, whoever else writes."""

    def __init__(self) -> None:
        self._states: FIFOCache[str, TableState] = FIFOCache(CACHED_ROUNDS)

    def encode(self, state: TableState) -> str:
        """The caller must not change the state after this."""
        text = codec.STATE.dump_json(state).decode()
        if state.live_round:
            self._states[text] = state
        return text

    def decode(self, text: str) -> TableState | None:
        """Each state is handed out once, since whoever locks a table changes it in place."""
        return self._states.pop(text, None) or codec.decode_state(text)
