"""Counting the trial flips of the JAR's 3-opt, which the twin never makes."""

from hyflex_bridge.domains.permutation_moves import Order
from hyflex_bridge.domains.tsp.instance import NEAR
from hyflex_bridge.domains.tsp.tour import Tour
from hyflex_bridge.domains.tsp.work import TRIALS, count_flips
from hyflex_bridge.lean import inlined, inner, lean, signed


@inner
def trial_flips(tour: Tour, backward: int) -> tuple[int, int]:
    """The trials of a pass that finds no move, and the cities on their shorter sides."""
    size = len(tour.near)
    trials = length = 0
    for city in range(size):
        here = signed(tour.place[city] >> 1)
        for lane in range(NEAR):
            steps = signed(tour.place[tour.near[city, lane]] >> 1) - here
            steps = -steps if backward else steps
            path = steps + 1 + (size if steps < 0 else 0)
            tried = path < size - 1  # not the two cities just before this one
            trials += tried
            length += min(path, size - path) if tried else 0
    return trials, length


@inlined
def count_trials(tour: Tour, trials: int, length: int, visits: int) -> None:
    """Count so many visits' share of a pass."""
    size = len(tour.near)
    trials, length = trials * visits // size, int(length * (visits / size))
    tour.work[TRIALS] += trials
    count_flips(tour.work, size, 2 * trials, 2 * length)


@lean
def count_quiet_pass(tour: Tour, order: Order) -> None:
    """Count the trials of one pass over a local optimum."""
    for position in range(len(order)):
        tour.place[order[position]] = 2 * position
    trials, length = trial_flips(tour, 0)
    count_trials(tour, trials, length, len(order))
