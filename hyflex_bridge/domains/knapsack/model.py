"""The knapsack as the kernels see it, and the elementary changes to a packing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.deck import Deck, new_deck
from hyflex_bridge.domains.java_random import JavaRandom
from hyflex_bridge.domains.knapsack.instance import Instance
from hyflex_bridge.domains.work import Work
from hyflex_bridge.lean import inlined, inner, signed

Packing = NDArray[np.uint8]
"""A solution: 1 for each item that is packed, else 0."""

Items = NDArray[np.uint32]

COUNT, WEIGHT, PROFIT = range(3)


class Model(NamedTuple):
    """An instance, and work space.

    Attributes
    ----------
    richest, poorest, lightest, heaviest
        The items by profit and by weight. Ties go by number in all four.
    held
        The `COUNT`, `WEIGHT` and `PROFIT` of the packing that is being changed.
    offered
        1 for each item that may be added.
    shortlist, ranked, promise, misfits
        Room for two lists of items, and for two numbers an item.
    """

    capacity: int
    profit: NDArray[np.int32]
    weight: NDArray[np.int32]
    richest: Items
    poorest: Items
    lightest: Items
    heaviest: Items
    rng: JavaRandom
    deck: Deck
    held: NDArray[np.int64]
    offered: NDArray[np.uint8]
    shortlist: Items
    ranked: Items
    promise: NDArray[np.int64]
    misfits: NDArray[np.int32]
    work: Work


def new_model(instance: Instance, rng: JavaRandom, work: Work) -> Model:
    profit, weight = instance.profits.astype(np.int32), instance.weights.astype(np.int32)
    size = len(profit)

    def by(key: NDArray[np.int32]) -> Items:
        return np.argsort(key, kind="stable").astype(np.uint32)

    return Model(
        int(instance.capacity),
        profit,
        weight,
        richest=by(-profit),
        poorest=by(profit),
        lightest=by(weight),
        heaviest=by(-weight),
        rng=rng,
        deck=new_deck(size),
        held=np.zeros(3, dtype=np.int64),
        offered=np.zeros(size, dtype=np.uint8),
        shortlist=np.zeros(size, dtype=np.uint32),
        ranked=np.zeros(size, dtype=np.uint32),
        promise=np.zeros(size, dtype=np.int64),
        misfits=np.zeros(size, dtype=np.int32),
        work=work,
    )


@inner
def take_stock(model: Model, packed: Packing) -> None:
    """Add up a packing, and offer every item that it lacks."""
    weights, profits, offered = model.weight, model.profit, model.offered
    count = weight = profit = 0
    for item in range(len(packed)):
        mask = -signed(packed[item])
        count -= mask
        weight += weights[item] & mask
        profit += profits[item] & mask
    for item in range(len(packed)):
        offered[item] = packed[item] ^ 1
    model.held[COUNT], model.held[WEIGHT], model.held[PROFIT] = count, weight, profit


@inlined
def toggle(model: Model, packed: Packing, item: int) -> None:
    """Pack an item that is out, or take out one that is packed."""
    sign = -1 if packed[item] else 1
    model.offered[item] = packed[item]
    packed[item] ^= 1
    model.held[COUNT] += sign
    model.held[WEIGHT] += sign * model.weight[item]
    model.held[PROFIT] += sign * model.profit[item]


@inlined
def room_left(model: Model) -> int:
    room: int = model.capacity - model.held[WEIGHT]
    return room


@inlined
def density(profit: int, weight: int) -> float:
    """Profit per unit of weight. A packing that weighs nothing ranks last."""
    return profit / weight if weight else -np.inf
