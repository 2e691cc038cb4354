"""Work in portions, so that no command holds Redis up."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from core.house.store.batches import in_batches

BATCH = 500
"""Even, so no pair of a hash or a sorted set is parted."""

_T = TypeVar("_T")


def batched(items: Iterable[_T]) -> Iterator[list[_T]]:
    return in_batches(items, BATCH)
