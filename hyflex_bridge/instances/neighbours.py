"""The lists of near cities that TSP's local searches try, which a TSPLIB file does not hold."""

import numpy as np
from numpy.typing import NDArray
lazy from scipy.spatial import KDTree

NEAR = 8
"""The length of a city's list of neighbours."""

MAX_IN_JAR_ORDER = 5000
"""The JAR's order within a list takes quadratic time to find. Above this, the nearest is first."""


def neighbour_lists(coordinates: NDArray[np.float64]) -> NDArray[np.int64]:
    """The `NEAR` nearest cities to each. As in the JAR, city 0 pads a list that is too short."""
    if len(coordinates) <= MAX_IN_JAR_ORDER:
        return _by_replacement(coordinates)
    found: NDArray[np.int64] = KDTree(coordinates).query(coordinates, NEAR + 1)[1]
    own = found == np.arange(len(found))[:, None]
    own[:, -1] |= ~own.any(axis=1)  # a city can be crowded out by others at its very spot
    return np.reshape(np.extract(~own, found), (-1, NEAR))


def _by_replacement(coordinates: NDArray[np.float64]) -> NDArray[np.int64]:
    """Offer each city in turn to all lists, where it takes the place of the farthest if nearer."""
    x, y = coordinates.T.copy()
    size = len(x)
    lists, distances = np.zeros((size, NEAR), np.int64), np.full((size, NEAR), np.inf)
    farthest = np.full(size, np.inf)
    for city in range(size):
        offered = np.sqrt((x - x[city]) ** 2 + (y - y[city]) ** 2)
        offered[city] = np.inf
        takers = np.flatnonzero(offered < farthest)
        places = distances[takers].argmax(axis=1)
        lists[takers, places], distances[takers, places] = city, offered[takers]
        farthest[takers] = distances[takers].max(axis=1)
    return lists
