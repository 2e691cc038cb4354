"""Splits large jobs into batches, so that no single command blocks Redis for long."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from core.house.store.batches import in_batches

BATCH = 500
"""Items per batch. Even, so that no field/value or member/score pair is split."""

_T = TypeVar("_T")


def batched(items: Iterable[_T]) -> Iterator[list[_T]]:
    return in_batches(items, BATCH)
