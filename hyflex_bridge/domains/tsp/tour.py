"""The tour that local searches work on, in which reversing any path is cheap.

Each city has two *links*, ``2 * city`` and ``2 * city + 1``, one for each of its edges. Links do
not know which way the tour runs, so a reversal changes only the four at its ends. What is cached
by link outlives a call, and the next tour pays only for the edges in which it differs.

The order is in ``place[city]``: twice the city's position, plus 1 if its odd link is the one to
the next position. So one subtraction mirrors a city, position and direction at once, and lanes do
that to all cities of a path in one sweep. At 18,512 cities that still beats the JAR's
two-level list.

Positions are those of the JAR's array, which it reads from right to left while a flag is set.
Kernels pass that flag round as ``backward``, 0 or 1.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.lanes import aligned_zeros, load, select, spread, store
from hyflex_bridge.domains.permutation_moves import Order
from hyflex_bridge.domains.tsp.instance import Instance
from hyflex_bridge.domains.tsp.plane import Reals, X, Y, distance
from hyflex_bridge.domains.tsp.work import count_flips
from hyflex_bridge.domains.work import Work
from hyflex_bridge.lean import inlined, inner, signed

GAP = 2

_LINK = np.dtype([(name, np.float64) for name in ("x", "y", "length", "shortcut")], align=True)
_SWEEP = 32
_SWEPT_PER_STEP = 320
"""A sweep passes about this many cities in the time of one step along the tour."""


class Tour(NamedTuple):
    """A tour, and the fixed facts that searching it needs.

    Attributes
    ----------
    near
        Each city's neighbours.
    around
        By city: the `X`, the `Y` and the distance (`GAP`) of each neighbour.
    mate
        By link, the link at the other end of its edge.
    links
        By link: the ``x`` and ``y`` of the far end, the ``length``, and 3-opt's ``shortcut``.
    work
        The twin's counts.
    """

    points: Reals
    near: Order
    around: Reals
    place: NDArray[Any]
    mate: Order
    links: NDArray[Any]
    work: Work


def make_tour(instance: Instance, points: Reals, work: Work) -> Tour:
    size, spots = len(instance.nearest), instance.coordinates[instance.nearest]
    around = aligned_zeros((size, 3, spots.shape[1]), np.float64)
    around[:, X], around[:, Y] = spots[..., X], spots[..., Y]
    around[:, GAP] = np.linalg.norm(spots - instance.coordinates[:, None], axis=2)
    return Tour(
        points=points,
        near=np.ascontiguousarray(instance.nearest, np.uint32),
        around=around,
        place=aligned_zeros((size + _SWEEP,), np.uint16 if 2 * size <= 2**16 else np.uint32),
        mate=np.arange(2 * size, dtype=np.uint32),  # no edge yet
        links=aligned_zeros((2 * size,), _LINK),
        work=work,
    )


@inlined
def natural(number: int) -> int:
    """The same number. Knowing that it is not negative spares each index a test."""
    return number & 0xFFFFFFFF


@inlined
def onward(tour: Tour, city: int, backward: int) -> int:
    """The city's link to the next city. The other is this one ``^ 1``."""
    city = natural(city)
    return 2 * city + ((signed(tour.place[city]) ^ backward) & 1)


@inlined
def mate_of(tour: Tour, link: int) -> int:
    """The same edge, from its other end. That end's city is this ``>> 1``."""
    return signed(tour.mate[natural(link)])


@inlined
def _join(tour: Tour, one: int, other: int) -> None:
    """Make an edge of two links."""
    one, other = natural(one), natural(other)
    length = distance(tour.points, one >> 1, other >> 1)
    for link, mate in ((one, other), (other, one)):
        tour.mate[link] = mate
        cached = tour.links[link]
        cached.x, cached.y = tour.points[X, mate >> 1], tour.points[Y, mate >> 1]
        cached.length = length


@inlined
def adopt(tour: Tour, order: Order) -> None:
    """Become the given tour of at least three cities, keeping the edges that are in place."""
    size = len(order)
    before, city = signed(order[-1]), signed(order[0])
    leaving = closing = -1
    for position in range(size):
        after = signed(order[position + 1 if position + 1 < size else 0])
        odd = signed(
            (mate_of(tour, 2 * city) >> 1 == before) | (mate_of(tour, 2 * city + 1) >> 1 == after)
        )
        tour.place[city] = 2 * position + odd
        entering = 2 * city + 1 - odd
        if position == 0:
            closing = entering
        elif mate_of(tour, leaving) != entering or mate_of(tour, entering) != leaving:
            _join(tour, leaving, entering)
        before, city, leaving = city, after, entering ^ 1
    _join(tour, leaving, closing)


@inlined
def write_positions(tour: Tour, order: Order) -> None:
    """Write the cities by position."""
    for city in range(len(order)):
        order[np.uint32(tour.place[city] >> 1)] = city


@inlined
def ends_of(tour: Tour, first: int, last: int, backward: int) -> tuple[int, int]:
    """The least and greatest place of the path between two cities, unless it wraps round."""
    low, high = signed(tour.place[natural(first)]), signed(tour.place[natural(last)])
    if backward:
        low, high = high, low
    return low & ~1, high | 1


@inner
def reverse(tour: Tour, first: int, last: int, backward: int) -> int:
    """Reverse the path from one city to another, and give the new ``backward``.

    Reversing the rest of the tour and reading it backward comes to the same. This makes the JAR's
    choice between the two, because the positions show in its results.
    """
    size = len(tour.near)
    into, out = onward(tour, first, backward) ^ 1, onward(tour, last, backward)
    before, after = mate_of(tour, into), mate_of(tour, out)
    low, high = ends_of(tour, first, last, backward)
    wraps = low > high
    count = (high - low + 1) // 2 + (size if wraps else 0)
    count_flips(tour.work, size, 1, min(count, size - count))
    if count == 1:
        return backward
    if count >= size - 1:
        return backward ^ 1
    if size - count < size // 2 if wraps else count >= size // 2:
        _mirror(tour, after >> 1, before >> 1, size - count, backward)
        backward ^= 1
    else:
        _mirror(tour, first, last, count, backward)
    _join(tour, before, out)
    _join(tour, into, after)
    return backward


@inlined
def _mirror(tour: Tour, first: int, last: int, count: int, backward: int) -> None:
    """Mirror the places of a path of ``count`` cities."""
    place, size = tour.place, len(tour.near)
    low, high = ends_of(tour, first, last, backward)
    axis = low + high - (2 * size if low + high >= 2 * size else 0)
    if count * _SWEPT_PER_STEP < size:
        link = onward(tour, first, backward)
        for _ in range(count):
            city = natural(link >> 1)
            mirrored = axis - signed(place[city])
            place[city] = mirrored + (2 * size if mirrored < 0 else 0)
            link = mate_of(tour, link) ^ 1
    elif low < high:  # the usual case, and a subtraction is all that it needs
        for start in range(0, size, _SWEEP):
            old = load(place, start, _SWEEP)
            new = spread(low + high, old) - old
            store(place, start, select(old - low <= high - low, new, old))
    else:
        for start in range(0, size, _SWEEP):
            old = load(place, start, _SWEEP)
            new = select(old <= axis, axis, spread(axis + 2 * size, old)) - old
            store(place, start, select(old - low <= high - low, new, old))
