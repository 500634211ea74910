"""The random moves and crossovers that Flow Shop and TSP share.

Each reads its parents and writes a child, which is another array.
"""

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.java_random import JavaRandom, next_int, shuffle
from hyflex_bridge.kernel import kernel
from hyflex_bridge.lean import copy_items, inner, signed, unsigned

Order = NDArray[np.uint32]

REINSERT, SWAP, SHUFFLE, SHUFFLE_SOME, REVERSE_SOME = range(5)
ORDER, PARTIALLY_MAPPED, PRECEDENCE, ONE_POINT = range(4)


@inner
def _two_places(rng: JavaRandom, size: int) -> tuple[int, int]:
    first = second = next_int(rng, size)
    while second == first:
        second = next_int(rng, size)
    return first, second


@kernel
def places_shuffled(size: int, intensity: float) -> int:
    """How many places `SHUFFLE_SOME` draws."""
    return 2 + int(intensity * (size - 2))


@kernel
def mutate(move: int, rng: JavaRandom, parent: Order, child: Order, intensity: float) -> None:
    """Make one of the five random moves."""
    size = len(parent)
    copy_items(parent, child)
    if size < 2:
        return
    if move == REINSERT:
        old, new = _two_places(rng, size)
        copy_items(parent[old + 1 : new + 1], child[old:])  # one of these two runs is empty
        copy_items(parent[new:old], child[new + 1 :])
        child[new] = parent[old]
    elif move == SWAP:
        first = next_int(rng, size)
        second = next_int(rng, size)
        child[first], child[second] = parent[second], parent[first]
    elif move == SHUFFLE:
        shuffle(rng, child)
    elif move == SHUFFLE_SOME:
        places = np.empty(places_shuffled(size, intensity), np.uint32)
        _draw_places(rng, size, places, np.empty(2 * size, np.int32))
        moved = np.empty(len(places), np.uint32)
        copy_items(places, moved)
        shuffle(rng, moved)
        for index in range(len(places)):
            child[moved[index]] = parent[places[index]]
    else:
        for _ in range(1 + min(int(4 * intensity), 3)):
            low, high = _two_places(rng, size)
            if low > high:
                low, high = high + 1, low - 1
            for step in range((high - low + 1) // 2):
                child[low + step], child[high - step] = child[high - step], child[low + step]


@inner
def _draw_places(rng: JavaRandom, size: int, places: Order, free: NDArray[np.int32]) -> None:
    """Draw distinct places, each by its rank among the free ones, which a Fenwick tree counts."""
    for index in range(len(free)):
        free[index] = index & -index
    top = 1
    while 2 * top < size:
        top *= 2
    for drawn in range(len(places)):
        rank = next_int(rng, size - drawn)
        place, step = 0, top
        while step:
            node = unsigned(place + step)
            count = free[node]
            beyond = -signed(count <= rank)  # all ones or none: a branch would be a coin toss
            free[node] = count - 1 - beyond
            rank -= count & beyond
            place += step & beyond
            step >>= 1
        places[drawn] = place


@kernel
def ruin(rng: JavaRandom, parent: Order, child: Order, count: int) -> None:
    """Take out ``count`` random items. The child is the rest, then those in the order drawn."""
    size = len(parent)
    taken = np.zeros(size, np.bool_)
    for drawn in range(size - count, size):
        place = next_int(rng, size)
        while taken[parent[place]]:
            place = next_int(rng, size)
        taken[parent[place]] = True
        child[drawn] = parent[place]
    _fill(child[: size - count], parent, taken, 0)


@inner
def _fill(gap: Order, parent: Order, taken: NDArray[np.bool_], place: int) -> int:
    """Fill the gap with the parent's items from a place on that are not taken; say where next."""
    filled = 0
    while filled < len(gap):
        gap[filled] = item = parent[place]
        filled += not taken[item]
        place += 1
    return place


@kernel
def recombine(crossover: int, rng: JavaRandom, first: Order, second: Order, child: Order) -> None:
    """Make one of the four crossovers.

    All but `PRECEDENCE` keep a run of the first parent, and put the other items round it in the
    second parent's order. The run stays in its place, except in `ORDER`, where it goes to where
    the second parent has the run's first item.
    """
    size = len(first)
    taken = np.zeros(size, np.bool_)
    if crossover == PRECEDENCE:
        _merge(rng, first, second, child, taken)
        return
    if crossover == ONE_POINT or size < 2:
        start, stop = 0, next_int(rng, size)
    else:
        one, other = _two_places(rng, size)
        start, stop = min(one, other), max(one, other)
    run = first[start:stop]
    for item in run:
        taken[item] = True
    if crossover == ORDER and len(run):
        start = 0
        for item in second:
            if item == run[0]:
                break
            start += not taken[item]
    place = _fill(child[:start], second, taken, 0)
    copy_items(run, child[start:])
    _fill(child[start + len(run) :], second, taken, place)


@inner
def _merge(
    rng: JavaRandom, first: Order, second: Order, child: Order, taken: NDArray[np.bool_]
) -> None:
    """Take each item from a random parent: the earliest there that is not yet taken."""
    in_first = in_second = 0
    for place in range(len(child)):
        while taken[first[in_first]]:
            in_first += 1
        while taken[second[in_second]]:
            in_second += 1
        one, other = first[in_first], second[in_second]
        child[place] = item = other if next_int(rng, 2) else one
        taken[item] = True
        in_first += item == one
        in_second += item == other
