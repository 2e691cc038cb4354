"""An import of chips, as it is stored between the admin's preview and the import's end."""

from dataclasses import dataclass
from typing import Literal

CONFIRM_SECONDS = 300
"""How long a person has to answer a request for confirmation, such as an import's preview."""

Skip = Literal["infinite", "over_limit", "forgotten", "staked"]
"""Why an import leaves a wallet alone. The files that list skipped people show these ids."""


@dataclass(frozen=True, slots=True)
class ImportRows:
    """The rows of a previewed import. A confirmation sets these wallets and no others."""

    chips: dict[str, int]
    skipped: dict[str, Skip]


@dataclass(frozen=True, slots=True)
class HeldImport:
    """What an admin has sent and not confirmed yet: a preview's rows, or else a file."""

    token: str
    """A random id that ties the import to the button or the menu that the admin was shown."""
    rows: ImportRows | None = None
    packed_file: str = ""
    """A file whose columns the admin has yet to pick, compressed and in base 64."""


@dataclass(frozen=True, slots=True)
class ImportResult:
    wallets: int
    """How many wallets were set."""
    skipped: dict[str, Skip]
