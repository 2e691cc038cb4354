"""Gives and removes roles, so that each person has those that their titles hold."""

from dataclasses import dataclass

from core.house.model.place import Server
from core.house.scheduling.jobs import Jobs
from core.house.store.changes import Change
from core.house.store.context import Context


def owe_roles(server: Server, person: str, now: float) -> list[Change]:
    """Return the changes that start the job which brings a person's roles up to date."""
    return []


@dataclass
class Roles:
    context: Context
    jobs: Jobs

    async def wait_for(self, server: Server, person: str) -> None:
        """Wait briefly for a person's owed roles to be given or refused. Never raise a refusal."""

    async def give_again_if_rejoined(self, server: Server, person: str) -> None:
        """Give a person's roles again if they have joined the server anew since they got them."""
