"""Quadratic Assignment's heuristics by number."""

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.extended import CONSTRUCT, repeats
from hyflex_bridge.domains.java_random import shuffle
from hyflex_bridge.domains.qap.crossover import cross_matched, cross_ordered
from hyflex_bridge.domains.qap.model import Model, swap, total_cost
from hyflex_bridge.domains.qap.rebuilding import (
    rebuild_by_facility,
    rebuild_by_location,
    rebuild_randomly,
)
from hyflex_bridge.domains.qap.swap_search import (
    descend_best,
    descend_first,
    draw_pair,
    follow,
    walk,
)
from hyflex_bridge.domains.qap.work import TERMS, count_swaps
from hyflex_bridge.lean import copy_items, lean

(
    DESCEND_FIRST,
    DESCEND_BEST,
    SWAP_RANDOM,
    WALK,
    REBUILD_RANDOMLY,
    REBUILD_BY_FACILITY,
    REBUILD_BY_LOCATION,
    CROSS_MATCHED,
    CROSS_ORDERED,
) = range(9)


@lean
def apply_heuristic(
    model: Model,
    heuristic: int,
    intensity: float,
    depth: float,
    first: NDArray[np.int64],
    second: NDArray[np.int64],
    child: NDArray[np.int64],
) -> float:
    """The entry kernel: see `ExtendedTwin`. A slot holds an assignment, and then its cost."""
    copy_items(first, child)
    location, cost = child[:-1], float(child[-1])
    size = len(location)
    if heuristic == CONSTRUCT:
        for facility in range(size):
            location[facility] = facility
        shuffle(model.rng, location)
    elif size == 1:
        return cost
    elif heuristic == SWAP_RANDOM:
        for _ in range(repeats(intensity, 5)):
            one, other = draw_pair(model.rng, size)
            count_swaps(model.work, size, 1)
            cost += swap(model, location, one, other)
    elif heuristic <= WALK:
        follow(model, location)
        if heuristic == DESCEND_FIRST:
            cost += descend_first(model)
        elif heuristic == DESCEND_BEST:
            cost += descend_best(model)
        else:
            cost += walk(model, int(np.ceil(1000 * intensity * intensity * intensity)))
        copy_items(model.table.location, location)
    elif heuristic == REBUILD_RANDOMLY:
        rebuild_randomly(model, location, int(np.ceil(intensity / 2 * size)))
    elif heuristic == REBUILD_BY_FACILITY:
        rebuild_by_facility(model, location, int(np.ceil(intensity * size)))
    elif heuristic == REBUILD_BY_LOCATION:
        rebuild_by_location(model, location, int(np.ceil(intensity * size)))
    elif heuristic == CROSS_MATCHED:
        cross_matched(model, first[:-1], second[:-1], location)
    else:
        cross_ordered(model, first[:-1], second[:-1], location)
    if not DESCEND_FIRST <= heuristic <= WALK:
        cost = total_cost(model, location)
        model.work[TERMS] += size * size // 2
    child[-1] = cost
    return cost
