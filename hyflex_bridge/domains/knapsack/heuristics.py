"""The knapsack's heuristics by number."""

import numpy as np

from hyflex_bridge.domains.extended import CONSTRUCT, repeats
from hyflex_bridge.domains.knapsack.filling import (
    add_first,
    add_lightest,
    add_richest,
    drop_in_order,
    drop_random,
    fill_densest,
)
from hyflex_bridge.domains.knapsack.model import COUNT, PROFIT, Model, Packing, take_stock
from hyflex_bridge.domains.knapsack.swaps import swap_best, swap_first, swap_random
from hyflex_bridge.domains.neighbourhood_work import count_trials
from hyflex_bridge.lean import copy_items, lean

(
    ADD_FIRST,
    ADD_RICHEST,
    FILL_DENSER,
    ADD_LIGHTEST,
    SWAP_FIRST,
    SWAP_BEST,
    SWAP_RANDOM,
    SWAP_DENSER,
    DROP_RANDOM,
    DROP_POOREST,
    DROP_HEAVIEST,
    REFILL_RICHEST,
    REFILL_DENSEST,
    INTERSECT,
    UNION_FIRST,
    UNION_RICHEST,
) = range(16)


@lean
def apply_heuristic(
    model: Model,
    heuristic: int,
    intensity: float,
    depth: float,
    first: Packing,
    second: Packing,
    child: Packing,
) -> float:
    """The entry kernel: see `ExtendedTwin`. A new solution is the empty knapsack."""
    size = len(child)
    from_union = heuristic >= UNION_FIRST
    if heuristic == CONSTRUCT or from_union:
        child[:] = 0
    elif heuristic == INTERSECT:
        for item in range(size):
            child[item] = first[item] & second[item]
    else:
        copy_items(first, child)
    take_stock(model, child)
    count_trials(model.work, size, 1, 0)  # the child itself
    if from_union:
        offered = model.offered
        for item in range(size):
            offered[item] = first[item] | second[item]

    by_density = heuristic in (FILL_DENSER, SWAP_DENSER)
    swaps = int(np.ceil(5 * intensity))
    drops = repeats(intensity, model.held[COUNT])
    if heuristic in (DROP_RANDOM, REFILL_RICHEST, REFILL_DENSEST):
        drop_random(model, child, drops)

    if heuristic in (ADD_FIRST, FILL_DENSER, UNION_FIRST):
        while add_first(model, child, by_density) and heuristic != ADD_FIRST:
            pass
    elif heuristic in (ADD_RICHEST, REFILL_RICHEST, UNION_RICHEST):
        add_richest(model, child, heuristic == ADD_RICHEST)
    elif heuristic == ADD_LIGHTEST:
        add_lightest(model, child)
    elif heuristic == REFILL_DENSEST:
        fill_densest(model, child)
    elif heuristic in (SWAP_FIRST, SWAP_DENSER):
        for _ in range(swaps if by_density else 1):
            if not swap_first(model, child, by_density):
                break
    elif heuristic == SWAP_BEST:
        swap_best(model, child)
    elif heuristic == SWAP_RANDOM:
        for _ in range(swaps if model.held[COUNT] < size else 0):
            swap_random(model, child)
    elif heuristic in (DROP_POOREST, DROP_HEAVIEST):
        order = model.poorest if heuristic == DROP_POOREST else model.heaviest
        drop_in_order(model, child, order, drops)
    return float(-model.held[PROFIT])
