"""The graph as the kernels see it, and the cut with its gains."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.deck import Deck, new_deck
from hyflex_bridge.domains.java_random import JavaRandom
from hyflex_bridge.domains.max_cut.instance import Instance
from hyflex_bridge.domains.max_cut.work import ARCS_READ
from hyflex_bridge.domains.neighbourhood_work import INT_BYTES, count_trials
from hyflex_bridge.domains.work import Work
from hyflex_bridge.lean import inlined, inner, signed

Sides = NDArray[np.int32]
"""For each vertex: 1 in the first partition, -1 in the second, 0 while it is in neither."""


class Graph(NamedTuple):
    """Adjacency lists, end to end, in the order of the instance's edges. Loops weigh nothing.

    The arcs of vertex ``v`` are ``start[v]`` up to ``start[v + 1]``.
    """

    start: NDArray[np.uint32]
    head: NDArray[np.uint32]
    weight: NDArray[np.int32]


class Cut(NamedTuple):
    """The two halves of a slot: the sides, and what moving each vertex would add to the cut."""

    side: Sides
    gain: NDArray[np.int32]


class Model(NamedTuple):
    """An instance, and work space.

    Attributes
    ----------
    total
        The weight of all arcs: twice that of the edges.
    link
        At the place of a vertex's ``k``-th arc, the weight between that vertex and vertex ``k``.
    slack
        For each vertex, twice the largest of its links, without sign.
    pair_arcs
        The arcs of both vertices, summed over the pairs that the search for a best pair tries.
    plan
        The sides of a solution under construction.
    holes
        Room for a list of the vertices that the plan leaves open.
    worth
        For each open vertex, the weight that it would cut in the first and second partition.
    """

    graph: Graph
    total: int
    link: NDArray[np.int64]
    slack: NDArray[np.int64]
    pair_arcs: int
    rng: JavaRandom
    deck: Deck
    plan: Sides
    holes: NDArray[np.uint32]
    worth: NDArray[np.int32]
    work: Work


def new_model(instance: Instance, rng: JavaRandom, work: Work) -> Model:
    size = instance.vertices
    order = np.argsort(instance.edges.ravel(), kind="stable")
    tail, head = instance.edges.ravel()[order], instance.edges[:, ::-1].ravel()[order]
    weight = np.repeat(instance.weights, 2)[order] * (tail != head)
    start = np.searchsorted(tail, np.arange(size + 1))

    link, slack = np.zeros(len(head), dtype=np.int64), np.zeros(size, dtype=np.int64)
    degrees = np.diff(start)
    linked = head < degrees[tail]
    np.add.at(link, (start[tail] + head)[linked], weight[linked])
    np.maximum.at(slack, tail, 2 * np.abs(link))
    return Model(
        Graph(start.astype(np.uint32), head.astype(np.uint32), weight.astype(np.int32)),
        int(weight.sum()),
        link,
        slack,
        int((degrees * degrees + start[np.minimum(degrees, size)]).sum()),
        rng,
        new_deck(size),
        plan=np.zeros(size, dtype=np.int32),
        holes=np.zeros(size, dtype=np.uint32),
        worth=np.zeros((2, size), dtype=np.int32),
        work=work,
    )


@inlined
def degree(graph: Graph, vertex: int) -> int:
    return signed(graph.start[vertex + 1]) - signed(graph.start[vertex])


@inlined
def count_moves(model: Model, trials: int, arcs_read: int, scanned: int) -> None:
    """Count moves that the JAR makes, each on a copy of the solution."""
    count_trials(model.work, INT_BYTES * len(model.plan), trials, scanned)
    model.work[ARCS_READ] += arcs_read


@inner
def move(graph: Graph, cut: Cut, vertex: int) -> None:
    """Move a vertex to the other partition."""
    side, gain = cut
    twice = 2 * side[vertex]
    for arc in range(graph.start[vertex], graph.start[vertex + 1]):
        other = graph.head[arc]
        gain[other] -= twice * side[other] * graph.weight[arc]
    side[vertex], gain[vertex] = -side[vertex], -gain[vertex]


@inner
def adopt(graph: Graph, cut: Cut, plan: Sides) -> None:
    """Give a cut the planned sides. Gains survive a change of labels, so at most half move."""
    side = cut.side
    if agreement(side, plan) < 0:
        for vertex in range(len(side)):
            side[vertex] = -side[vertex]
    for vertex in range(len(side)):
        if side[vertex] != plan[vertex]:
            move(graph, cut, vertex)


@inner
def agreement(first: Sides, second: Sides) -> int:
    """The vertices on the same side in both, less those that are not."""
    same = 0
    for vertex in range(len(first)):
        same += first[vertex] == second[vertex]
    return 2 * same - len(first)


@inner
def cut_weight(total: int, gain: NDArray[np.int32]) -> int:
    """An arc adds its weight to the gains if it is not cut, and subtracts it if it is."""
    for vertex in range(len(gain)):
        total -= gain[vertex]
    return total // 4
