"""The work that the JAR does in Flow Shop, counted for the simulated clock.

Nearly all its time goes on pricing every place for one job, which it does from nothing each time.

``places``
    Places priced. Each allocates a row in three tables, and the order is copied once or twice.
    A mutation or crossover that only evaluates its child counts one place for each job.
``cells``
    Places times machines: the entries of those tables.
``draws``
    Jobs drawn at random for a partial shuffle.
``scanned``
    Places passed over in finding the jobs to shuffle, as each is drawn by its rank.
``copied``
    Jobs copied, in a call that does nothing else.
"""

COUNTERS = ("places", "cells", "draws", "scanned", "copied")
PLACES, CELLS, DRAWS, SCANNED, COPIED = range(len(COUNTERS))


def insertion_places(placed: int, jobs: int, width: int) -> int:
    """The places priced in completing an order. The beam has one schedule for the first job."""
    return placed + 1 + width * (jobs - placed - 1) * (jobs + placed + 2) // 2
