"""The kinds of timer beside the tables' own, and a stored job. This is a stored format."""

from dataclasses import dataclass

from core.house.model.place import Timer

TOURNAMENT_KIND = "tournament"
"""The kind of a tournament's timer, and the slot of the account that holds its buy-ins."""
TOURNAMENT_MESSAGE = "tournament-message"
"""The kind of the timer of a tournament's live message."""
ANNOUNCEMENT_KIND = "announcement"
"""The kind of the timer of an announcement that has yet to be posted."""
RECAP_KIND = "recap"
"""The kind of the timer of a puzzle's recap that has yet to be posted."""
JOB_KIND = "job"
"""The kind of a job's timer."""
PUBLISHED_KINDS = TOURNAMENT_MESSAGE, ANNOUNCEMENT_KIND, RECAP_KIND, JOB_KIND
"""The kinds of timer that the scheduler only publishes, for a subscriber of the feed to act on."""


@dataclass(frozen=True, slots=True)
class StoredJob:
    kind: str
    state: str
    """The fields of the kind's `Job` class, as JSON."""
    mark: str
    """A random token that each step replaces, so that only one process can take that step."""
    due_at: float = 0
    """The time before which the next step must not be taken."""
    stored_at: float = 0
    """When the job was begun, or took its last step."""
    keeps_failing: bool = False
    """What the `Job` says of itself, for a reader that does not parse `state`."""


def job_kind_of(timer: Timer) -> str:
    """Return the kind of the job that a timer of `JOB_KIND` belongs to."""
    return timer.key.partition(":")[0]
