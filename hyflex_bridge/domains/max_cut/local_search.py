"""Improving a cut by its gains."""

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.java_random import next_int
from hyflex_bridge.domains.max_cut.model import Cut, Model, count_moves, move
from hyflex_bridge.lean import inner, signed, unsigned

_BLOCK = 64
"""The gains that are tested at once, with SIMD."""


@inner
def climb_first(model: Model, cut: Cut, steps: int) -> None:
    """At each step, move the first vertex that gains, in a circle from a random one."""
    gain, first_arc, arcs = cut.gain, model.graph.start, len(model.graph.head)
    for _ in range(steps):
        start = next_int(model.rng, len(gain))
        vertex = start + _first_from(gain[start:], 1)
        if vertex == len(gain):
            count_moves(model, len(gain), 2 * arcs, 0)  # too many by those from vertex to start
            vertex = _first_from(gain[:start], 1)
            if vertex == start:
                return
        passed = signed(first_arc[vertex + 1]) - signed(first_arc[start])
        count_moves(model, vertex + 1 - start, 2 * passed, 0)
        move(model.graph, cut, vertex)


@inner
def climb_best(model: Model, cut: Cut, steps: int) -> None:
    """At each step, move the first of the vertices that gain most."""
    for _ in range(steps):
        count_moves(model, len(cut.gain), 2 * len(model.graph.head), 0)
        most = _highest(cut.gain)
        if most <= 0:
            return
        move(model.graph, cut, _first_from(cut.gain, most))


@inner
def move_best_pair(model: Model, cut: Cut) -> None:
    """Move the pair that gains most, if any gains.

    The JAR means to pair a vertex with each neighbour, but takes the neighbour's place in the
    list for a vertex. So a vertex of degree ``d`` is paired with vertices 0 to ``d - 1``.
    """
    count_moves(model, len(model.graph.head), 2 * model.pair_arcs, 0)
    side, gain = cut
    start, link, slack, ceiling = model.graph.start, model.link, model.slack, model.plan
    size, known = len(gain), 0  # ceiling[k] is the highest of gain[: k + 1], for k < known
    best, first, second = 0, 0, 0
    for vertex in range(size):
        arcs = signed(start[vertex])
        partners = min(signed(start[vertex + 1]) - arcs, size)
        while known < partners:
            ceiling[known] = max(gain[known], ceiling[known - 1]) if known else gain[0]
            known += 1
        if partners == 0 or gain[vertex] + ceiling[partners - 1] + slack[vertex] <= best:
            continue
        for other in range(partners):
            shared = 2 * link[arcs + other] * side[vertex] * side[other]
            both = gain[vertex] + gain[other] - shared
            if both > best and other != vertex:
                best, first, second = both, vertex, other
    if best > 0:
        move(model.graph, cut, first)
        move(model.graph, cut, second)


@inner
def _highest(gain: NDArray[np.int32]) -> int:
    most = np.int32(0)
    for vertex in range(len(gain)):
        most = max(most, gain[vertex])
    return signed(most)


@inner
def _first_from(gain: NDArray[np.int32], least: int) -> int:
    """The first place with a gain of ``least`` or more, or the length if there is none."""
    vertex, bar = 0, np.int32(least)
    while vertex + _BLOCK <= len(gain):
        found = False
        for offset in range(_BLOCK):
            found |= gain[unsigned(vertex + offset)] >= bar
        if found:
            break
        vertex += _BLOCK
    while vertex < len(gain) and gain[vertex] < bar:
        vertex += 1
    return vertex
