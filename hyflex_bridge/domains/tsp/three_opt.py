"""The JAR's 3-opt: a flip, and then a second that makes the pair a gain.

The first flip turns ``behind before [city ... inside last] after`` into
``behind before [last inside ... city] after``, where ``last`` is a neighbour of the city. The
second starts at ``inside`` or at ``before``. The JAR makes each first flip and undoes it. Here
bounds rule out most of them, and the others are only imagined.
"""

from typing import NamedTuple

import numpy as np

from hyflex_bridge.domains.lanes import (
    Lanes,
    first_lane,
    get,
    load,
    lowest,
    minimum,
    put,
    select,
    spread,
    store,
)
from hyflex_bridge.domains.permutation_moves import Order
from hyflex_bridge.domains.tsp.flips import (
    Edges,
    flip_costs,
    neighbours,
    no_edges,
    onward_edges,
    reach,
    with_edge,
)
from hyflex_bridge.domains.tsp.instance import NEAR, Instance
from hyflex_bridge.domains.tsp.plane import Reals, distance, distances
from hyflex_bridge.domains.tsp.tour import GAP, Tour, ends_of, mate_of, natural, onward, reverse
from hyflex_bridge.lean import inlined, inner, signed

_UNKNOWN = -np.inf
_GROUP = 12
_ROUNDING = 1e-12
"""Of the distances involved: more than rounding can add to a sum that is grouped otherwise."""


class Bounds(NamedTuple):
    """What is known of second flips. It holds whichever way the tour runs, and outlives a call.

    Each link's ``shortcut`` is kept with it: the distance between the two cities next to the
    link's own, less the length of that city's other link.

    Attributes
    ----------
    floor
        By link, the least cost of a flip that breaks it, or `_UNKNOWN`.
    mate
        The edges for which all this holds.
    watchers, starts
        From ``starts[c]`` on, the even link of each city whose floors depend on the edges at
        ``c``. Repeats fill the list to a multiple of `_GROUP`, so that its end is predictable.
    """

    floor: Reals
    mate: Order
    watchers: Order
    starts: Order


def make_bounds(instance: Instance) -> Bounds:
    size = len(instance.nearest)
    watchers = [[2 * city] for city in range(size)]
    for city, row in enumerate(instance.nearest.tolist()):
        for neighbour in row:
            watchers[neighbour].append(2 * city)
    for links in watchers:
        links += links[:1] * (-len(links) % _GROUP)
    return Bounds(
        floor=np.full(2 * size, _UNKNOWN),
        mate=np.arange(2 * size, dtype=np.uint32),
        watchers=np.array([*links for links in watchers], np.uint32),
        starts=np.cumsum([0, *map(len, watchers)], dtype=np.uint32),
    )


@inlined
def catch_up(tour: Tour, bounds: Bounds) -> None:
    """Allow for the edges that have changed since the last 3-opt."""
    for link in range(len(tour.mate)):
        if tour.mate[link] != bounds.mate[link]:
            _note_change(tour, bounds, link >> 1)


@inner
def _note_change(tour: Tour, bounds: Bounds, city: int) -> None:
    city = natural(city)
    even, odd = 2 * city, 2 * city + 1
    bounds.mate[even], bounds.mate[odd] = tour.mate[even], tour.mate[odd]
    chord = distance(tour.points, mate_of(tour, even) >> 1, mate_of(tour, odd) >> 1)
    tour.links[even].shortcut = chord - tour.links[odd].length
    tour.links[odd].shortcut = chord - tour.links[even].length
    unknown = spread(_UNKNOWN, load(bounds.floor, 0, 2))
    group, end = signed(bounds.starts[city]), signed(bounds.starts[city + 1])
    while group < end:
        for index in range(_GROUP):
            store(bounds.floor, bounds.watchers[natural(group) + index], unknown)
        group += _GROUP


@inlined
def _floor(tour: Tour, bounds: Bounds, link: int) -> float:
    link = natural(link)
    if bounds.floor[link] == _UNKNOWN:
        _find_floors(tour, bounds, link >> 1)
    return bounds.floor[link]  # type: ignore[no-any-return]


@inner
def _find_floors(tour: Tour, bounds: Bounds, city: int) -> None:
    city = natural(city)
    edges, ends = no_edges(tour), neighbours(tour, city)
    even = odd = spread(np.inf, edges[0])
    for side in range(2):
        for lane in range(NEAR):
            link = 2 * signed(tour.near[city, lane]) + side
            edges = with_edge(tour, edges, lane, link)
            ends = put(ends, lane, mate_of(tour, link) >> 1)
        even = minimum(even, _true_flips(tour, 2 * city, edges, ends))
        odd = minimum(odd, _true_flips(tour, 2 * city + 1, edges, ends))
    bounds.floor[2 * city], bounds.floor[2 * city + 1] = lowest(even), lowest(odd)


@inlined
def _true_flips(tour: Tour, link: int, edges: Edges, ends: Lanes) -> Lanes:
    """As `flip_costs`, but infinite where the two edges meet, so that nothing would change."""
    city, far = link >> 1, mate_of(tour, link) >> 1
    meeting = (ends == city) | (ends == far) | (neighbours(tour, city) == far)
    return select(meeting, np.inf, flip_costs(tour, link, edges))


@inlined
def _promising(
    tour: Tour, bounds: Bounds, back: int, backward: int, edges: Edges, costs: Lanes
) -> tuple[int, int, int]:
    """The first flips that a second may turn into a gain, as three masks.

    The second would start at ``inside`` if a floor allows it, at ``inside`` whatever the floor,
    or at ``before``.
    """
    city, further = natural(back >> 1), mate_of(tour, back) ^ 1
    floor_before = min(_floor(tour, bounds, further), 0.0)  # reversing the whole tour costs 0
    xs, ys, lengths = edges
    floors = shortcuts = costs
    for lane in range(NEAR):
        link = onward(tour, signed(tour.near[city, lane]), backward)
        floors = put(floors, lane, bounds.floor[mate_of(tour, link ^ 1)])
        shortcuts = put(shortcuts, lane, tour.links[link].shortcut)

    # The floors do not cover a second flip that breaks the new edge from the city to `after`.
    # That moves `last` to just before the city, or `before` to just after `last`.
    broken, added = tour.links[back], reach(tour, back)
    last_moved = shortcuts + load(tour.around, (city, GAP, 0), NEAR)
    before_moved = distances(xs, ys, broken.x, broken.y) + tour.links[further ^ 1].shortcut
    removed = lengths + broken.length
    margin = (added + removed + tour.links[further].length) * _ROUNDING
    from_inside = (last_moved + added - removed < margin) | (neighbours(tour, city) == city)
    from_before = (before_moved + added - removed < margin) | (costs + floor_before < 0.0)
    return costs + floors < 0.0, from_inside, from_before


@inlined
def three_opt(tour: Tour, bounds: Bounds, city: int, backward: int, pruning: bool) -> int:
    """Make the city's first pair of flips that gains. Give the new ``backward``, or -1.

    Without ``pruning`` the bounds are neither read nor kept, so they must `catch_up` later.
    """
    city = natural(city)
    back = onward(tour, city, backward) ^ 1
    further = mate_of(tour, back) ^ 1
    before, behind = further >> 1, mate_of(tour, further) >> 1
    edges = onward_edges(tour, city, backward, 0, 0)
    costs, near = flip_costs(tour, back, edges), neighbours(tour, city)
    untried = from_inside = from_before = (1 << NEAR) - 1
    if pruning:
        untried, from_inside, from_before = _promising(tour, bounds, back, backward, edges, costs)
    untried = (untried | from_inside | from_before) & ~((near == before) | (near == behind))
    while untried:
        lane = first_lane(untried)
        untried &= untried - 1
        last, cost = signed(tour.near[city, lane]), get(costs, lane)
        out = onward(tour, last, backward)
        inward = mate_of(tour, out if last == city else out ^ 1)
        start, gaining = inward >> 1, 0
        if from_inside >> lane & 1 or cost + _floor(tour, bounds, inward) < 0.0:
            gaining = _second_flips(tour, city, out, cost, inward, before, backward)
        if not gaining and from_before >> lane & 1:
            start, gaining = before, _second_flips(tour, city, out, cost, further, start, backward)
        if gaining:
            backward = _flip(tour, bounds, city, last, backward, pruning)
            end = signed(tour.near[start, first_lane(gaining)])
            return _flip(tour, bounds, start, end, backward, pruning)
    return -1


@inlined
def _second_flips(
    tour: Tour, city: int, out: int, cost: float, link: int, barred: int, backward: int
) -> int:
    """The flips that break a link and gain more than a first flip costs, as a mask.

    That first flip is of the path from the city up to the link ``out``.
    """
    last, start = out >> 1, link >> 1
    low, high = ends_of(tour, city, last, backward)
    xs, ys, lengths = onward_edges(tour, start, backward, low, natural(high - low) + 1)
    near, after = neighbours(tour, start), tour.links[natural(out)]
    xs, ys = select(near == city, after.x, xs), select(near == city, after.y, ys)
    bridge = distance(tour.points, city, mate_of(tour, out) >> 1)
    costs = flip_costs(tour, link, (xs, ys, select(near == city, bridge, lengths)))
    return (costs + cost < 0.0) & ~((near == last) | (near == barred))  # type: ignore[no-any-return]


@inlined
def _flip(tour: Tour, bounds: Bounds, first: int, last: int, backward: int, pruning: bool) -> int:
    if not pruning:
        return reverse(tour, first, last, backward)
    before = mate_of(tour, onward(tour, first, backward) ^ 1) >> 1
    after = mate_of(tour, onward(tour, last, backward)) >> 1
    backward = reverse(tour, first, last, backward)
    for city in (before, first, last, after):
        _note_change(tour, bounds, city)
    return backward
