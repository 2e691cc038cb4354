"""The roles that Upcard gives, on a platform that has roles. This is a stored format."""

from dataclasses import dataclass
from typing import Literal

RoleProblem = Literal["gone"]
"""Why a role may not be listed, or could not be given."""


@dataclass(frozen=True, slots=True)
class GivenRoles:
    """The roles that Upcard has given to one person."""

    revision: int = 0
