"""Exchanging a packed item for one that is out.

The JAR tries every pair. Here each item has a *merit*, linear in its profit and weight, such that
a swap helps only if merit rises. One sweep by weight then gives the most that each item can gain.
"""

import numpy as np

from hyflex_bridge.domains.deck import draw_unlike
from hyflex_bridge.domains.knapsack.model import (
    COUNT,
    PROFIT,
    WEIGHT,
    Model,
    Packing,
    density,
    room_left,
    toggle,
)
from hyflex_bridge.domains.knapsack.work import COMPARED
from hyflex_bridge.domains.neighbourhood_work import count_draw, count_trials
from hyflex_bridge.lean import inlined, inner, signed

_PATIENCE = 32
"""The items that a first-improvement search tries one by one, before it pays for the sweep."""


@inner
def swap_random(model: Model, packed: Packing) -> None:
    """Draw a pair, and swap it if it fits."""
    leaving, entering = _draw_pair(model, packed)
    count_trials(model.work, len(packed), signed(entering >= 0), 0)
    if entering >= 0 and model.weight[entering] - model.weight[leaving] <= room_left(model):
        toggle(model, packed, leaving)
        toggle(model, packed, entering)


@inner
def swap_best(model: Model, packed: Packing) -> None:
    """Make the swap that gains most, if any gains. Ties go by the entering item first."""
    _sweep(model, packed, 1, 0)
    promise, weights, profits = model.promise, model.weight, model.profit
    _count_best_swap(model, packed)
    entering, gain = 0, 0
    for item in range(len(packed)):
        if promise[item] > gain:
            entering, gain = item, promise[item]
    if gain == 0:
        return
    least, profit = weights[entering] - room_left(model), profits[entering] - gain
    for leaving in range(len(packed)):
        if profits[leaving] == profit and packed[leaving] and weights[leaving] >= least:
            toggle(model, packed, leaving)
            toggle(model, packed, entering)
            return


@inner
def swap_first(model: Model, packed: Packing, by_density: bool) -> bool:
    """From a random pair on, make the first swap that raises the profit, or the density.

    Entering items are taken in a circle. So are the leaving ones for the first of them; for the
    others they are taken from the lowest number up. Returns whether there was such a swap.
    """
    first_leaving, first_entering = _draw_pair(model, packed)
    if first_entering < 0:
        return False
    weights, profits, inside = model.weight, model.profit, model.shortlist
    size, room = len(packed), room_left(model)
    count, weight, profit = model.held[COUNT], model.held[WEIGHT], model.held[PROFIT]
    before = density(profit, weight)
    if not by_density:
        per_profit, per_weight = 1, 0
    elif weight:
        per_profit, per_weight = weight, -profit
    else:
        per_profit, per_weight = 0, 1  # any weight is better than none

    listed = start = 0
    for item in range(size):
        if packed[item]:
            if item == first_leaving:
                start = listed
            inside[listed] = item
            listed += 1

    rows = 0  # the entering items that the JAR has tried against every packed one
    for step in range(size):
        entering = first_entering + step - (size if first_entering + step >= size else 0)
        if step == _PATIENCE:
            _sweep(model, packed, per_profit, per_weight)
        rows += 1 - signed(packed[entering])
        if packed[entering] or (step >= _PATIENCE and model.promise[entering] <= 0):
            continue
        for place in range(start, start + count):
            leaving = inside[place - count if place >= count else place]
            heavier = weights[entering] - weights[leaving]
            richer = profits[entering] - profits[leaving]
            if not (heavier <= room) & (richer * per_profit + heavier * per_weight > 0):
                continue
            # The JAR compares rounded densities, which can hide a rise in merit.
            if not by_density or density(profit + richer, weight + heavier) > before:
                _count_pairs(model, (rows - 1) * count + place - start + 1)
                toggle(model, packed, signed(leaving))
                toggle(model, packed, entering)
                return True
        start = 0
    # Having come full circle, the JAR starts again from the lowest pair, up to the one it drew.
    for item in range(first_entering):
        rows += 1 - signed(packed[item])
    _count_pairs(model, rows * count + count // 2)
    return False


@inlined
def _count_pairs(model: Model, pairs: int) -> None:
    """For each entering item, the JAR goes through all the items to find the packed ones."""
    size = len(model.offered)
    count_trials(model.work, size, pairs, pairs * size // max(model.held[COUNT], 1))


@inner
def _count_best_swap(model: Model, packed: Packing) -> None:
    """Count every pair, and a comparison for each misfit before the first that loses nothing."""
    size, count, promise, misfits = len(packed), model.held[COUNT], model.promise, model.misfits
    _count_pairs(model, count * (size - count))
    compared = 0
    for item in range(size):
        if promise[item] >= 0:
            break
        compared += misfits[item]
    model.work[COMPARED] += compared * size


@inner
def _draw_pair(model: Model, packed: Packing) -> tuple[int, int]:
    """A packed item and one that is out. The second is -1 if there is no such pair."""
    if model.held[COUNT] == 0:
        return -1, -1
    count_draw(model.work, len(packed), model.held[COUNT])
    count_draw(model.work, len(packed), len(packed) - model.held[COUNT])
    leaving = draw_unlike(model.rng, model.deck, packed, 0)
    return leaving, draw_unlike(model.rng, model.deck, packed, 1)


@inner
def _sweep(model: Model, packed: Packing, per_profit: int, per_weight: int) -> None:
    """Set each item's ``promise``: the most merit that it adds by a swap that fits, else -1.

    The lighter an item, the more of the packed ones can make way for it. The others are its
    ``misfits``.
    """
    weights, profits, ranked, promise = model.weight, model.profit, model.ranked, model.promise
    count, misfits = 0, model.misfits
    for item in model.heaviest:
        if packed[item]:
            ranked[count] = item
            count += 1
    room, passed, lowest = room_left(model), 0, np.iinfo(np.int64).max
    for item in model.heaviest:
        while passed < count and weights[ranked[passed]] >= weights[item] - room:
            other = ranked[passed]
            lowest = min(lowest, profits[other] * per_profit + weights[other] * per_weight)
            passed += 1
        merit = profits[item] * per_profit + weights[item] * per_weight
        promise[item] = merit - lowest if passed and not packed[item] else -1
        misfits[item] = 0 if packed[item] else count - passed
