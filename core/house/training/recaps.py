"""The scores of a day's puzzle, and the post that sums them up the next day."""

from dataclasses import dataclass

from core.house.model.config import Config
from core.house.scheduling.jobs import Jobs
from core.house.store.changes import Change
from core.house.store.context import Context
from core.house.store.request import Request


@dataclass
class Recaps:
    context: Context
    jobs: Jobs

    async def note_result(
        self, request: Request, config: Config, score: int, now: float
    ) -> list[Change]:
        """Return the changes that count a finished puzzle, for the commit of its last answer."""
        return []
