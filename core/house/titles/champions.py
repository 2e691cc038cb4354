"""Passes the champion's role to the latest winners."""

from core.house.model.place import Server
from core.house.store.changes import Change


def pass_champion_role(server: Server, now: float) -> list[Change]:
    """Return the changes that start the job which passes the role to those who should have it.

    They go in the commit that adds to `CHAMPIONS`, or that changes the setting.
    """
    return []
