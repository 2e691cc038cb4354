"""Passes the champion's role to the latest winners."""

from dataclasses import dataclass

from core.house.model.place import Server
from core.house.scheduling.jobs import Jobs
from core.house.store.changes import Change
from core.house.store.context import Context


def pass_champion_role(server: Server, now: float) -> list[Change]:
    """Return the changes that start the job which passes the role to those who should have it.

    They go in the commit that adds to `CHAMPIONS`, or that changes the setting.
    """
    return []


@dataclass
class ChampionRole:
    context: Context
    jobs: Jobs
