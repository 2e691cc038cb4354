"""The Redis adapter's errors."""

from core.house.store.errors import StoreUnavailable


class WrongKeyType(StoreUnavailable):
    """Redis answered WRONGTYPE: a key holds another data type than the command expects."""


class StoreUnusable(Exception):
    """The store cannot be used at all, as opposed to one command having failed.

    The message names the cause and what to do next, and never contains a password.
    """


class DamagedStore(StoreUnusable):
    """Some of the store's files or values are lost or unreadable. The message has no remedy."""


class DamagedIndex(DamagedStore):
    """Only the append-only manifest or the record of file sizes is bad. The data may be intact."""


class StoreInUse(StoreUnusable):
    """An operation needs the store to itself, but another Upcard process is using the store."""

    def __init__(self) -> None:
        super().__init__(
            "Another Upcard process is using this store, so nothing was changed.\nStop it first."
        )
