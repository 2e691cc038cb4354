"""An entry of a server's admin log. This is a stored format."""

from dataclasses import dataclass, field, replace
from typing import Any

from core.house.model.person import Erased

LOG_ENTRIES = 1000
"""How many of a server's newest entries are kept."""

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
