"""Adding offered items to a packing, and taking items out."""

import numpy as np

from hyflex_bridge.domains.deck import draw_unlike
from hyflex_bridge.domains.java_random import next_int
from hyflex_bridge.domains.knapsack.model import (
    COUNT,
    PROFIT,
    WEIGHT,
    Items,
    Model,
    Packing,
    density,
    room_left,
    toggle,
)
from hyflex_bridge.domains.knapsack.work import COMPARED
from hyflex_bridge.domains.neighbourhood_work import count_draw, count_trials
from hyflex_bridge.lean import inlined, inner, signed, unsigned


@inner
def add_first(model: Model, packed: Packing, by_density: bool) -> bool:
    """From a random item on, find the first that fits and raises the profit, or the density.

    It is added if it has a profit. Returns whether an item was added.
    """
    offered, weights, profits = model.offered, model.weight, model.profit
    size, room = len(packed), room_left(model)
    weight, profit = model.held[WEIGHT], model.held[PROFIT]
    before = density(profit, weight)
    start, trials = next_int(model.rng, size), 0
    for low, high in ((start, size), (0, start)):
        for item in range(unsigned(low), unsigned(high)):
            trials += signed(offered[item])
            if not offered[item] & (weights[item] <= room):
                continue
            if by_density and density(profit + profits[item], weight + weights[item]) <= before:
                continue
            if profits[item] > 0 or by_density:
                count_trials(model.work, size, trials, (signed(item) - start) % size + 1)
                if profits[item] <= 0:
                    return False
                toggle(model, packed, signed(item))
                return True
    count_trials(model.work, size, trials, size)
    return False


@inner
def add_lightest(model: Model, packed: Packing) -> None:
    """Add the lightest item, if it fits and has a profit."""
    offered, weights, room = model.offered, model.weight, room_left(model)
    misfits = 0
    for item in range(len(packed)):
        misfits += signed(offered[item] & (weights[item] > room))
    _count_search(model, len(packed) - model.held[COUNT], misfits)
    for item in model.lightest:
        if offered[item]:
            if weights[item] <= room and model.profit[item] > 0:
                toggle(model, packed, signed(item))
            return


@inner
def add_richest(model: Model, packed: Packing, just_one: bool) -> None:
    """Add the richest item that fits, once or again and again, until that has no profit."""
    offered, weights, room = model.offered, model.weight, room_left(model)
    choices = 0
    for index in range(len(offered)):
        choices += signed(offered[index])
    fitting = misfits = 0  # the first offered item that fits, and the offered ones before it
    for item in model.richest:
        if offered[item] & (weights[item] <= room):
            if model.profit[item] <= 0:
                break
            while not offered[unsigned(fitting)] & (weights[unsigned(fitting)] <= room):
                misfits += signed(offered[unsigned(fitting)])
                fitting += 1
            _count_search(model, choices, misfits)
            toggle(model, packed, signed(item))
            if just_one:
                return
            room -= weights[item]
            choices -= 1
    _count_search(model, choices, choices)


@inner
def fill_densest(model: Model, packed: Packing) -> None:
    """Again and again, add the item that leaves the packing densest, until that has no profit."""
    offered, weights, profits, shortlist = (
        model.offered,
        model.weight,
        model.profit,
        model.shortlist,
    )
    count = size = len(packed)
    for index in range(count):
        shortlist[index] = index
    while True:
        room, weight, profit = room_left(model), model.held[WEIGHT], model.held[PROFIT]
        best, highest, kept = -1, -np.inf, 0
        choices, before, misfits = size - model.held[COUNT], density(profit, weight), 0
        for index in range(count):
            item = shortlist[index]
            if offered[item] and weights[item] <= room:  # else it is gone for good
                shortlist[kept] = item
                kept += 1
                after = density(profit + profits[item], weight + weights[item])
                if after > highest:
                    if highest < before <= after:  # packed items are taken to be evenly spread
                        misfits = max(signed(item) * choices // size - kept, 0)
                    best, highest = signed(item), after
        _count_search(model, choices, choices - kept if highest < before else misfits)
        if best < 0 or profits[best] <= 0:
            return
        toggle(model, packed, best)
        count = kept


@inner
def drop_random(model: Model, packed: Packing, count: int) -> None:
    for _ in range(min(count, model.held[COUNT])):
        count_draw(model.work, len(packed), model.held[COUNT])
        count_trials(model.work, len(packed), 1, 0)
        toggle(model, packed, draw_unlike(model.rng, model.deck, packed, 0))


@inner
def drop_in_order(model: Model, packed: Packing, order: Items, count: int) -> None:
    for item in order:
        if packed[item]:
            _count_search(model, model.held[COUNT], 0)
            toggle(model, packed, signed(item))
            count -= 1
            if count == 0:
                return


@inlined
def _count_search(model: Model, choices: int, misfits: int) -> None:
    """Count the JAR's search for the best of some items, which compares ``misfits`` of them."""
    size = len(model.offered)
    count_trials(model.work, size, choices, size)
    model.work[COMPARED] += misfits * size
