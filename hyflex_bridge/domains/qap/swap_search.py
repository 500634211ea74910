"""Searches among the swaps of two facilities.

The table prices a swap in O(1), where the JAR takes O(n), and is updated in O(n²) with SIMD.
Each search works on the table's own assignment, and returns the change of cost.
"""

import numpy as np

from hyflex_bridge.domains.java_random import JavaRandom, next_int
from hyflex_bridge.domains.qap.model import Assignment, Model, summing_kernel
from hyflex_bridge.domains.qap.work import count_swaps
from hyflex_bridge.lean import inlined, inner, signed, unsigned


@inner
def draw_pair(rng: JavaRandom, size: int) -> tuple[int, int]:
    """Two different facilities, the lower first."""
    first, second = next_int(rng, size), next_int(rng, size - 1)
    return (first, second + 1) if second >= first else (second, first)


@inner
def follow(model: Model, location: Assignment) -> None:
    """Bring the table to an assignment, by at most one swap for each facility that differs."""
    current = model.table.location
    for facility in range(len(location)):
        if current[facility] != location[facility]:
            holder = facility + 1
            while current[holder] != location[facility]:
                holder += 1
            _swap_in_table(model, facility, holder)


@inner
def descend_first(model: Model) -> float:
    """Make the first swap that helps, in a circle from a random pair, until none does."""
    size = len(model.table.location)
    total, pairs = 0.0, size * (size - 1) // 2
    while True:
        start, low = draw_pair(model.rng, size)
        _note_own_costs(model)
        for step in range(size + 1):  # the first row comes up again, for the part that it missed
            first = start + step - (size if start + step >= size else 0)
            second, change = _next_below(model, first, first + 1 if step else low, 0.0)
            if second < size:
                break
        else:
            count_swaps(model.work, size, pairs)
            return total
        passed = (_rank(size, first, second) - _rank(size, start, low)) % pairs
        count_swaps(model.work, size, passed + 1)
        _swap_in_table(model, first, second)
        total += change


@inner
def descend_best(model: Model) -> float:
    """Make the best swap until none helps."""
    total = 0.0
    while True:
        first, second, change = _best_swap(model, 0.0, 0)
        if first < 0:
            return total
        _swap_in_table(model, first, second)
        total += change


@inner
def walk(model: Model, steps: int) -> float:
    """Make the best swap that has not been made yet, even uphill, until the start is beaten."""
    total = 0.0
    for step in range(steps):
        first, second, change = _best_swap(model, np.inf, step)
        if first < 0:
            break
        _swap_in_table(model, first, second)
        model.barred[first, second] = True
        total += change
        if total < 0:
            break
    model.barred.fill(False)
    return total


@inlined
def _rank(size: int, first: int, second: int) -> int:
    """How many pairs come before this one."""
    return first * (2 * size - first - 1) // 2 + second - first - 1


@inner
def _best_swap(model: Model, bar: float, barred_pairs: int) -> tuple[int, int, float]:
    """The first of the cheapest pairs that are not barred, and its change. -1 if not under bar."""
    size = len(model.table.location)
    count_swaps(model.work, size, size * (size - 1) // 2 - barred_pairs)
    _note_own_costs(model)
    best = (-1, -1, bar)
    for first in range(size):
        second, change = _next_below(model, first, first + 1, best[2])
        while second < size:
            if not model.barred[first, second]:
                best = (first, second, change)
            second, change = _next_below(model, first, second + 1, best[2])
    return best


@inner
def _note_own_costs(model: Model) -> None:
    """Gather what each facility costs where it is, for `_next_below`."""
    location, cost = model.table
    for facility in range(len(location)):
        model.numbers[0, facility] = cost[facility, location[facility]]


@inlined
def _next_below(model: Model, first: int, low: int, bar: float) -> tuple[int, float]:
    """The next facility from ``low`` whose swap with ``first`` changes the cost by under ``bar``.

    Returns it with that change, or the number of facilities if there is none.
    """
    location, cost = model.table
    own, flows, distances = model.numbers, model.facilities.mutual, model.locations.mutual
    one, here = unsigned(first), unsigned(location[first])
    limit = bar + own[0, one]
    for other in range(unsigned(low), unsigned(len(location))):
        there = unsigned(location[other])
        after = cost[one, there] + cost[other, here] + flows[one, other] * distances[here, there]
        if after - own[0, other] < limit:
            return signed(other), after - own[0, other] - own[0, one]
    return len(location), 0.0


@summing_kernel
def _swap_in_table(model: Model, first: int, second: int) -> None:
    location, cost = model.table
    flows, distances, farther = model.facilities.parts, model.locations.parts, model.numbers[1]
    here, there = location[first], location[second]
    size = len(location)
    for part in range(len(flows)):
        for place in range(size):
            farther[place] = distances[part, there, place] - distances[part, here, place]
        for facility in range(size):
            pull = flows[part, first, facility] - flows[part, second, facility]
            if pull:
                for place in range(size):
                    cost[facility, place] += pull * farther[place]
    location[first], location[second] = there, here
