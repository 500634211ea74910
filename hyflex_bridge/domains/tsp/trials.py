"""Counting the trial flips of the JAR's 3-opt, which the twin never makes."""

from hyflex_bridge.domains.lanes import get, load, minimum, put, select, spread
from hyflex_bridge.domains.permutation_moves import Order
from hyflex_bridge.domains.tsp.instance import NEAR
from hyflex_bridge.domains.tsp.tour import Tour, natural
from hyflex_bridge.domains.tsp.work import TRIALS, count_flips
from hyflex_bridge.lean import inlined, inner, lean, signed

_BLOCK = 64
"""The cities whose lengths are summed in lanes: so few that 32 bits cannot overflow."""


@inner
def trial_flips(tour: Tour, backward: int) -> tuple[int, int]:
    """The trials of a pass that finds no move, and the cities on their shorter sides."""
    size = len(tour.near)
    trials = length = 0
    sign = 1 - 2 * backward
    blank = load(tour.near, (0, 0), NEAR)
    for block in range(0, size, _BLOCK):
        tried = lengths = spread(0, blank)
        for city in range(block, min(block + _BLOCK, size)):
            city = natural(city)
            there = blank
            for lane in range(NEAR):
                there = put(there, lane, tour.place[tour.near[city, lane]] >> 1)
            steps = (there - (tour.place[city] >> 1)) * sign
            path = minimum(steps, steps + size) + 1  # lanes are unsigned
            made = path < size - 1  # not the two cities just before this one
            tried = select(made, tried + 1, tried)
            lengths = select(made, lengths + minimum(path, spread(size, blank) - path), lengths)
        for lane in range(NEAR):
            trials += signed(get(tried, lane))
            length += signed(get(lengths, lane))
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
