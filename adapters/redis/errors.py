"""Why a store cannot be used at all, as opposed to one command that failed."""


class StoreUnusable(Exception):
    """Its text names the cause and what to do next, and never holds a password."""


class DamagedStore(StoreUnusable):
    """The store's files or values cannot be read whole. Its text names the damage alone."""


class DamagedIndex(DamagedStore):
    """Only the manifest or the record of sizes is at fault, and the data may well be whole."""


class StoreInUse(StoreUnusable):
    def __init__(self) -> None:
        super().__init__(
            "Another Upcard process is using this store, so nothing was changed.\nStop it first."
        )
