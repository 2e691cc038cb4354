"""Allocates the solver's arrays so that a long-running process does not accumulate memory.

The usual allocator keeps freed memory for reuse, whereas an array that has its own memory map
returns its pages to the system when it is freed.
"""

import math
import mmap

import numpy as np
from numpy.typing import NDArray

_LARGE = 400_000


def to_keep(shape: tuple[int, ...]) -> NDArray[np.float64]:
    """Return a zeroed array in its own memory map, for results that a cache may later evict."""
    return np.frombuffer(mmap.mmap(-1, 8 * math.prod(shape))).reshape(shape)


def to_work_in(shape: tuple[int, ...]) -> NDArray[np.float64]:
    """Return a zeroed scratch array. Only a large one is memory-mapped, since mapping is slow."""
    return np.zeros(shape) if math.prod(shape) < _LARGE else to_keep(shape)
