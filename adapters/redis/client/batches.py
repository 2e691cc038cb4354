"""Work in portions, so that no command holds Redis up."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

BATCH = 500
"""Even, so no pair of a hash or a sorted set is parted."""

_T = TypeVar("_T")


def batched(items: Iterable[_T]) -> Iterator[list[_T]]:
    rest = iter(items)
    while batch := list(islice(rest, BATCH)):
        yield batch
