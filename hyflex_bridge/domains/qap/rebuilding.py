"""Ruin-recreate: taking random facilities off their locations, and matching them up again."""

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.java_random import next_int, shuffle
from hyflex_bridge.domains.qap.model import Assignment, Floats, Model, Network, summing_kernel
from hyflex_bridge.domains.qap.work import TERMS
from hyflex_bridge.lean import inner

Indices = NDArray[np.int64]


@inner
def rebuild_randomly(model: Model, location: Assignment, count: int) -> None:
    homeless, vacant = _ruin(model, location, count)
    shuffle(model.rng, vacant)
    for index in range(count):
        location[homeless[index]] = vacant[index]


@inner
def rebuild_by_facility(model: Model, location: Assignment, count: int) -> None:
    """Give each facility, the busiest first, its cheapest location."""
    _, vacant = _ruin(model, location, count)
    _match(model, model.facilities, model.locations, location, vacant)


@inner
def rebuild_by_location(model: Model, location: Assignment, count: int) -> None:
    """Give each location, the most remote first, its cheapest facility."""
    homeless, _ = _ruin(model, location, count)
    tenant = model.lists[2]
    _invert(location, tenant)
    _match(model, model.locations, model.facilities, tenant, homeless)
    _invert(tenant, location)


@inner
def _ruin(model: Model, location: Assignment, count: int) -> tuple[Indices, Indices]:
    """Unassign random facilities. Returns them, the last first, and their locations in turn."""
    facilities, vacant = model.lists[0], model.lists[1]
    size = len(location)
    for facility in range(size):
        facilities[facility] = facility
    for index in range(count):
        last = size - 1 - index
        pick = next_int(model.rng, last + 1)
        facility = facilities[pick]
        facilities[pick], facilities[last] = facilities[last], facility
        vacant[index], location[facility] = location[facility], -1
    return facilities[size - count :], vacant[:count]


@inner
def _invert(partner: Indices, inverse: Indices) -> None:
    inverse[:] = -1
    for member in range(len(partner)):
        if partner[member] >= 0:
            inverse[partner[member]] = member


@inner
def _match(model: Model, ours: Network, theirs: Network, partner: Indices, free: Indices) -> None:
    """Give each of our members that has no partner the cheapest of their free ones.

    Members go by strength. Ties of strength and of cost are drawn at random.
    """
    order, strength, ties, pull = ours.order, ours.strength, model.lists[3], model.numbers
    size, parts = len(partner), len(ours.parts)
    for left in range(1, len(free) + 1):  # the JAR prices each free one against the settled ones
        model.work[TERMS] += left * (size - left + 1)
    for rank in range(size):
        if partner[order[rank]] >= 0:
            continue
        tied = 0
        for later in range(rank, size):
            if strength[order[later]] != strength[order[rank]]:
                break
            if partner[order[later]] < 0:
                ties[tied] = later
                tied += 1
        later = ties[next_int(model.rng, tied)]
        order[rank], order[later] = order[later], order[rank]
        member = order[rank]

        for part in range(parts):  # our member's row, by the partners' numbers
            pull[part] = 0.0
            for other in range(size):
                if partner[other] >= 0:
                    pull[part, partner[other]] = ours.parts[part, member, other]
        tied, lowest = 0, np.inf
        for index in range(len(free)):
            option = free[index]
            if option < 0:
                continue
            cost = ours.parts[0, member, member] * theirs.parts[0, option, option]
            for part in range(parts):
                cost += _dot(pull[part], theirs.parts[part, option])
            if cost < lowest:
                tied, lowest = 0, cost
            if cost == lowest:
                ties[tied] = index
                tied += 1
        index = ties[next_int(model.rng, tied)]
        partner[member], free[index] = free[index], -1


@summing_kernel
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total
