"""What a store raises."""

BRIEF_PAUSE_SECONDS = 1
"""How long a click waits for a backup's pause to end before the click is refused."""


class StoreUnavailable(Exception):
    """The store cannot be reached or is out of memory. A commit may still have been applied."""


class ServerPaused(StoreUnavailable):
    """A backup is copying this one server, which takes no commit meanwhile. Nothing is written."""


class Conflict(Exception):
    """The lock has expired, a wallet is short or something read has changed. Nothing is written."""


class AlreadyDone(Exception):
    """A commit with this request's id was applied before."""


class UnreadableTable(Exception):
    """A table's state is damaged. If `TableStore.lock` raised this, the caller holds the lock."""


class Unreadable(ValueError):
    """A stored value other than a table is damaged."""

    def __init__(self, kind: str, mark: str = "") -> None:
        super().__init__(f"a stored {kind} is damaged")
        self.mark = mark
        """The mark that is stored beside a damaged document, with which it can be deleted."""
