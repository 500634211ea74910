"""The JAR's work on a cut: that of `neighbourhood_work`, and two more kinds.

``arcs_read``
    Neighbours looked at. The JAR keeps no gains, so it reads those of a vertex once to place it or
    take it out, and twice to move it.
``coins``
    Vertices that a crossover places at random.
"""

from hyflex_bridge.domains.neighbourhood_work import SEARCH_COUNTERS

COUNTERS = (*SEARCH_COUNTERS, "arcs_read", "coins")
ARCS_READ, COINS = range(len(SEARCH_COUNTERS), len(COUNTERS))
