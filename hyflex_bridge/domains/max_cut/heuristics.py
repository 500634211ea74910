"""Max-Cut's heuristics by number."""

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.extended import CONSTRUCT, repeats
from hyflex_bridge.domains.java_random import next_int
from hyflex_bridge.domains.max_cut.local_search import climb_best, climb_first, move_best_pair
from hyflex_bridge.domains.max_cut.model import (
    Cut,
    Graph,
    Model,
    adopt,
    count_moves,
    cut_weight,
    degree,
    move,
)
from hyflex_bridge.domains.max_cut.planning import (
    construct,
    cross_groups,
    cross_one_point,
    refill_greedy,
    refill_random,
    ruin,
)
from hyflex_bridge.lean import copy_items, inner, lean, signed

(
    CLIMB_FIRST,
    CLIMB_BEST,
    BEST_PAIR,
    MOVE_VERTICES,
    MOVE_EDGES,
    REFILL_RANDOM,
    REFILL_GREEDY,
    REFILL_RADIAL,
    ONE_POINT,
    GROUPS,
) = range(10)


@lean
def apply_heuristic(
    model: Model,
    heuristic: int,
    intensity: float,
    depth: float,
    first: NDArray[np.int32],
    second: NDArray[np.int32],
    child: NDArray[np.int32],
) -> float:
    """The entry kernel: see `ExtendedTwin`. A slot holds the two arrays of a `Cut`, end to end."""
    graph, size = model.graph, len(model.plan)
    cut = Cut(child[:size], child[size:])
    copy_items(first, child)
    if heuristic == CONSTRUCT:
        _cut_nothing(graph, cut)
        construct(model)
    elif heuristic == CLIMB_FIRST:
        climb_first(model, cut, repeats(depth, 100))
    elif heuristic == CLIMB_BEST:
        climb_best(model, cut, repeats(depth, 100))
    elif heuristic == BEST_PAIR:
        move_best_pair(model, cut)
    elif heuristic == MOVE_VERTICES:
        for _ in range(repeats(intensity, 10)):
            vertex = next_int(model.rng, size)
            count_moves(model, 1, 2 * degree(graph, vertex), 0)
            move(graph, cut, vertex)
    elif heuristic == MOVE_EDGES:
        for _ in range(repeats(intensity, 5) if len(graph.head) else 0):
            _move_edge(model, cut)
    elif heuristic == ONE_POINT:
        cross_one_point(model, cut.side, second[:size])
    elif heuristic == GROUPS:
        cross_groups(model, cut.side, second[:size])
    else:
        _ruin_and_refill(model, cut, heuristic, intensity)
    if heuristic in (CONSTRUCT, ONE_POINT, GROUPS):
        count_moves(model, 1, len(graph.head) // 2, size)  # a whole evaluation reads one partition
        adopt(graph, cut, model.plan)
    return float(-cut_weight(model.total, cut.gain))


@inner
def _cut_nothing(graph: Graph, cut: Cut) -> None:
    """Put every vertex in the first partition."""
    for vertex in range(len(cut.side)):
        cut.side[vertex], cut.gain[vertex] = 1, 0
        for arc in range(graph.start[vertex], graph.start[vertex + 1]):
            cut.gain[vertex] += graph.weight[arc]


@inner
def _move_edge(model: Model, cut: Cut) -> None:
    """Move a random vertex that has neighbours, and a random one of those."""
    graph = model.graph
    arcs = 0
    while arcs == 0:
        vertex = next_int(model.rng, len(cut.side))
        arcs = degree(graph, vertex)
    other = signed(graph.head[signed(graph.start[vertex]) + next_int(model.rng, arcs)])
    count_moves(model, 1, 2 * (arcs + degree(graph, other)), 0)
    move(graph, cut, vertex)
    move(graph, cut, other)


@inner
def _ruin_and_refill(model: Model, cut: Cut, heuristic: int, intensity: float) -> None:
    radial = heuristic == REFILL_RADIAL
    count = ruin(model, cut.side, repeats(intensity, 5 if radial else 50), radial)
    if heuristic == REFILL_RANDOM:
        refill_random(model, count)
    else:
        refill_greedy(model, count)
    for vertex in model.holes[:count]:
        if cut.side[vertex] != model.plan[vertex]:
            move(model.graph, cut, signed(vertex))
