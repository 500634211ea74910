"""The JAR's work that varies from call to call.

visits
    Cities that a local search visits: all of them in each pass, the last, fruitless pass too.
moves
    Visits that change the tour.
trials
    Flips that 3-opt makes, to price 16 second flips, and then undoes.
reversed
    Cities that flips reverse in the JAR's array, trials and their undoing included.
list_visits, list_nodes, list_segments
    Above `ARRAY_LIMIT` cities the JAR has a two-level list, in which a visit costs more. A flip
    walks about one segment of ``sqrt(cities)`` nodes, and turns each segment in its path.
list_drift
    Trials hand nodes from segment to segment, so the lengths spread like a random walk and most
    flips meet a long one. This is 3-opt's nodes times ``sqrt(passes) - 1``, where visits that
    make a move do not count towards the passes.
scanned
    Steps of the scans that take quadratic time: for the nearest city, the best edge, a free place.
large_scanned
    The same above `ARRAY_LIMIT` cities, where they outgrow the processor's first cache.
mixed
    Steps of the scan for a free place, weighted by how hard it is to predict which are free.
"""

import math

from hyflex_bridge.domains.work import Work
from hyflex_bridge.lean import inlined

COUNTERS = (
    *("visits", "moves", "trials", "reversed"),
    *("list_visits", "list_nodes", "list_segments", "list_drift"),
    *("scanned", "large_scanned", "mixed"),
)
VISITS, MOVES, TRIALS, REVERSED = range(4)
LIST_VISITS, LIST_NODES, LIST_SEGMENTS, LIST_DRIFT = range(4, 8)
SCANNED, LARGE_SCANNED, MIXED = range(8, 11)

ARRAY_LIMIT = 5000
"""Up to this many cities, the JAR searches in the parent's own array."""


@inlined
def count_flips(work: Work, size: int, flips: int, length: int) -> None:
    """Count flips whose shorter sides have ``length`` cities in all."""
    if size <= ARRAY_LIMIT:
        work[REVERSED] += length
    else:
        segment = int(math.sqrt(size))
        work[LIST_NODES] += flips * segment
        work[LIST_SEGMENTS] += (length + segment // 2) // segment
