"""The three local searches, which visit the cities and flip each with its neighbours."""

import math

import numpy as np

from hyflex_bridge.domains.lanes import first_lane, lowest
from hyflex_bridge.domains.permutation_moves import Order
from hyflex_bridge.domains.tsp.flips import flip_costs, onward_edges
from hyflex_bridge.domains.tsp.plane import tour_length
from hyflex_bridge.domains.tsp.three_opt import Bounds, catch_up, three_opt
from hyflex_bridge.domains.tsp.tour import Tour, adopt, natural, onward, reverse, write_positions
from hyflex_bridge.domains.tsp.trials import count_trials, trial_flips
from hyflex_bridge.domains.tsp.work import (
    ARRAY_LIMIT,
    LIST_DRIFT,
    LIST_NODES,
    LIST_VISITS,
    MOVES,
    VISITS,
)
from hyflex_bridge.lean import copy_items, inlined, lean, signed

FIRST_2OPT, BEST_2OPT, THREE_OPT = range(3)

_MEMORY = 64
_CALM, _BUSY = 40 * _MEMORY, 60 * _MEMORY
"""Keeping 3-opt's bounds costs more than it saves while most visits make a move. So pruning stops
when 60 in 100 of the last `_MEMORY` or so visits do, and starts again at 40."""

_UPHEAVAL = 32
"""A pass's trials are counted on a later tour, unless over one visit in so many made a move."""


@lean
def search(
    kind: int, tour: Tour, bounds: Bounds, parent: Order, child: Order, passes: int
) -> tuple[float, bool, bool]:
    """Visit the cities by id, making the moves that gain, for at most so many passes.

    Returns
    -------
    The child's length, whether there was a move, and whether there is known to be no more.
    """
    size = len(parent)
    backward = moves = made = uncounted = 0
    quiet_from = size  # from this city on, no visit since the last move has found another
    pruning, bustle = True, 0
    settled, nodes_before = False, tour.work[LIST_NODES]
    if size > 3:  # else all tours are one
        adopt(tour, parent)
        if kind == THREE_OPT:
            catch_up(tour, bounds)
        while made < passes and not settled:
            made += 1
            city, stop, found = 0, quiet_from, 0
            while city < stop:  # the rest of the JAR's last pass would find nothing
                if kind == THREE_OPT:
                    direction = three_opt(tour, bounds, city, backward, pruning)
                    bustle += (100 if direction >= 0 else 0) - bustle // _MEMORY
                    pruning = _worth_pruning(tour, bounds, pruning, bustle)
                else:
                    direction = _two_opt(tour, city, backward, kind == BEST_2OPT)
                city += 1
                if direction >= 0:
                    backward, quiet_from, stop = direction, city, size
                    found += 1
            settled = not found
            moves += found
            if kind == THREE_OPT:
                uncounted += size - 3 * found // 4  # a move ends a visit, mostly early on
                if settled or made == passes or found * _UPHEAVAL > size:
                    trials, length = trial_flips(tour, backward)
                    count_trials(tour, trials, length, uncounted)
                    uncounted = 0
    tour.work[VISITS if size <= ARRAY_LIMIT else LIST_VISITS] += made * size
    tour.work[MOVES] += moves
    if kind == THREE_OPT:
        drift = math.sqrt(max(made - moves / size, 1.0)) - 1
        tour.work[LIST_DRIFT] += int((tour.work[LIST_NODES] - nodes_before) * drift)
    if moves:
        _read_off(tour, parent, child, backward)
    else:
        copy_items(parent, child)
    return tour_length(tour.points, child), moves > 0, settled


@inlined
def _worth_pruning(tour: Tour, bounds: Bounds, pruning: bool, bustle: int) -> bool:
    """Whether the next visit should prune. If so, the bounds are up to date."""
    if pruning:
        return bustle < _BUSY
    if bustle < _CALM:
        catch_up(tour, bounds)
    return bustle < _CALM


@inlined
def _read_off(tour: Tour, parent: Order, child: Order, backward: int) -> None:
    """Write the child from the city on that the parent's array has first after the search."""
    size = len(parent)
    if size <= ARRAY_LIMIT:
        write_positions(tour, parent)
    start = signed(tour.place[parent[0]] >> 1)
    for city in range(size):
        steps = signed(tour.place[city] >> 1) - start
        steps = -steps if backward else steps
        child[np.uint32(steps + size if steps < 0 else steps)] = city


@inlined
def _two_opt(tour: Tour, city: int, backward: int, best: bool) -> int:
    """Make the city's best flip, or each in turn that gains. Give the new ``backward``, or -1."""
    city = natural(city)
    untried = -1
    while True:
        edges = onward_edges(tour, city, backward, 0, 0)
        costs = flip_costs(tour, onward(tour, city, backward) ^ 1, edges)
        gaining = (costs < 0.0) & untried
        if not gaining:
            return -1 if untried == -1 else backward
        lane = first_lane(costs == lowest(costs) if best else gaining)
        backward = reverse(tour, city, signed(tour.near[city, lane]), backward)
        if best:
            return backward
        untried = -2 << lane
