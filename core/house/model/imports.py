"""An import of chips, as it is stored between the admin's preview and the import's end."""

from dataclasses import dataclass
from typing import Literal

CONFIRM_SECONDS = 300
"""How long a question that asks for a confirmation can be answered, such as an import's."""

Skip = Literal["infinite", "over_limit", "forgotten", "staked"]
"""Why an import leaves a wallet alone. The files that list skipped people show these ids."""


@dataclass(frozen=True, slots=True)
class ImportRows:
    """Only what the admin was shown, so that a confirmation touches no other wallet."""

    chips: dict[str, int]
    skipped: dict[str, Skip]


@dataclass(frozen=True, slots=True)
class HeldImport:
    """What an admin has sent and not confirmed yet: a preview's rows, or else a file."""

    token: str
    """Ties it to the button or the menu that the admin was shown."""
    rows: ImportRows | None = None
    packed_file: str = ""
    """A file whose columns the admin has yet to pick, compressed and in base 64."""


@dataclass(frozen=True, slots=True)
class ImportResult:
    wallets: int
    """How many wallets were set."""
    skipped: dict[str, Skip]
