"""The JAR's work on a knapsack: that of `neighbourhood_work`, and one more kind.

``compared``
    Items compared. A move that does not fit leaves its copy unchanged. A search for the best move
    finds that out item by item, unless it already holds a move that is as good as none.
"""

from hyflex_bridge.domains.neighbourhood_work import SEARCH_COUNTERS

COUNTERS = (*SEARCH_COUNTERS, "compared")
COMPARED = len(SEARCH_COUNTERS)
