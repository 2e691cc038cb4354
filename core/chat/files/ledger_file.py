"""Exports a person's ledger of chip movements as CSV."""

from collections.abc import Sequence
from datetime import UTC, datetime

from core.chat.files.csv_writing import Cells, csv_file
from core.house.model.ledger import LedgerLine

_HEADER = (
    *("time_utc", "from", "to", "amount", "reason", "channel", "round"),
    *("wallet", "on_tables", "net"),
)


def dump_ledger(newest_first: Sequence[LedgerLine]) -> bytes:
    return csv_file([_HEADER, *map(_cells, reversed(newest_first))])


def _cells(line: LedgerLine) -> Cells:
    moved = line.movement
    reason = " ".join(filter(None, [moved.reason, moved.about]))
    return [
        f"{datetime.fromtimestamp(line.time, UTC):%Y-%m-%d %H:%M:%S}",
        moved.source,
        moved.target,
        moved.amount,
        f"{reason}: {moved.note}" if moved.note else reason,
        # Bare, a long id would be rounded as a number.
        f"#{moved.channel}" if moved.channel else moved.slot.partition(":")[0],
        moved.round or "",
        line.wallet,
        line.staked,
        moved.net,
    ]
