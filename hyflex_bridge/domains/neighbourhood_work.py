"""The work of the search that the JARs of KP and MAC share, for the simulated clock.

That search judges a move by making it on a whole new copy of the solution.

``written``
    Bytes of new arrays: those copies, and the list of all indices from which a move is drawn.
``scanned``
    Indices that are taken in turn, or drawn, and put to a test.
"""

from hyflex_bridge.domains.work import Work
from hyflex_bridge.lean import inlined

SEARCH_COUNTERS = ("written", "scanned")
WRITTEN, SCANNED = range(len(SEARCH_COUNTERS))

INT_BYTES = 4


@inlined
def count_trials(work: Work, solution_bytes: int, trials: int, scanned: int) -> None:
    work[WRITTEN] += trials * solution_bytes
    work[SCANNED] += scanned


@inlined
def count_draw(work: Work, size: int, passing: int) -> None:
    """Count a draw of one of the ``passing`` indices, by the tries that it takes on average."""
    work[WRITTEN] += 2 * INT_BYTES * size  # Java zeroes the list before it is filled
    work[SCANNED] += (size + 1) // (passing + 1)
