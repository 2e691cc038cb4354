"""An entry of a server's admin log. This is a stored format."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from core.house.model.person import Erased
from core.house.model.roles import RoleProblem
from core.house.model.series import PauseReason

LOG_ENTRIES = 1000
"""How many of a server's newest entries are kept."""
FAILED_ACTS = (
    "series paused",
    "series damaged",
    "tournament missed",
    "tournament damaged",
    "ending unposted",
    "purchase undone",
    "role refused",
    "announcement failed",
    "recap failed",
    "job dropped",
)
"""The automatic acts that tell of something which did not go as an admin had set it up."""

Differences = dict[str, tuple[Any, Any]]
"""For each setting or rule that changed, its value before and after."""


@dataclass(frozen=True, slots=True)
class AdminAct:
    time: float
    admin: str
    """The admin's id. Erasing the admin empties this, and their id in any list of managers."""
    act: str
    changed: Differences = field(default_factory=dict)
    about: str | None = None
    """The person whom the act concerns."""
    channel: str | None = None
    note: str = ""
    until: float | None = None
    """When a ban ends, if the act is a ban that has an end."""
    is_automatic: bool = False
    """True if the house acted by itself, so that there is no admin."""
    role_problem: tuple[RoleProblem, str] | None = None
    """Why a role could not be given or removed, and the role's id."""
    pause_reason: PauseReason | None = None

    @classmethod
    def automatic(cls, time: float, act: str, **details: Any) -> Self:
        return cls(time, "", act, is_automatic=True, **details)

    def without(self, erased: Erased) -> "AdminAct":
        """Return the entry with an erased person's id taken out."""
        person, changed, as_admin = erased.id, dict(self.changed), not erased.is_still_admin
        if as_admin and (lists := changed.get("managers")):
            old, new = (["" if each == person else each for each in ids] for ids in lists)
            changed["managers"] = old, new
        return replace(
            self,
            admin="" if as_admin and self.admin == person else self.admin,
            changed=changed,
            about=None if self.about == person else self.about,
        )
