"""Room for the solver's arrays, such that a long run does not pile up memory.

The allocator keeps what is freed for later use. Pages of an array's own go back to the system.
"""

import math
import mmap

import numpy as np
from numpy.typing import NDArray

_LARGE = 400_000


def to_keep(shape: tuple[int, ...]) -> NDArray[np.float64]:
    """Zeros for a solution, which would leave a hole behind when its cache drops it."""
    return np.frombuffer(mmap.mmap(-1, 8 * math.prod(shape))).reshape(shape)


def to_work_in(shape: tuple[int, ...]) -> NDArray[np.float64]:
    """Zeros for one step. New pages are slow, so only a large one has them."""
    return np.zeros(shape) if math.prod(shape) < _LARGE else to_keep(shape)
