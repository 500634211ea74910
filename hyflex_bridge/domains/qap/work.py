"""The JAR's work on an assignment, for the simulated clock.

``terms``
    Pairs of facilities whose flows, there and back, are multiplied by their distances. The JAR
    keeps no table, so to price a swap it takes both facilities with every other, before and after.
"""

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.lean import inlined

COUNTERS = ("terms",)
TERMS = 0


@inlined
def count_swaps(work: NDArray[np.int64], size: int, swaps: int) -> None:
    work[TERMS] += 4 * size * swaps
