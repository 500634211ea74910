"""Construction, ruin-recreate and crossover. Each writes the sides of a solution to the plan."""

from hyflex_bridge.domains.deck import draw_unlike
from hyflex_bridge.domains.java_random import next_boolean, next_int, shuffle
from hyflex_bridge.domains.max_cut.model import Graph, Model, Sides, agreement, count_moves, degree
from hyflex_bridge.domains.max_cut.work import ARCS_READ, COINS
from hyflex_bridge.domains.neighbourhood_work import count_draw
from hyflex_bridge.lean import copy_items, inner, signed, unsigned


@inner
def construct(model: Model) -> None:
    """Place the vertices in a random order, each where it cuts more."""
    plan, queue = model.plan, model.holes
    plan[:] = 0
    copy_items(model.deck.cards, queue)
    shuffle(model.rng, queue)
    count_moves(model, 2 * len(plan), 2 * len(model.graph.head), 0)
    for vertex in queue:
        in_first, in_second = _worth(model.graph, plan, signed(vertex))
        plan[vertex] = 1 if in_first >= in_second else -1


@inner
def ruin(model: Model, side: Sides, draws: int, radial: bool) -> int:
    """Open random vertices, with their neighbours if radial. List them in order, and count them."""
    graph, plan = model.graph, model.plan
    copy_items(side, plan)
    count = 0
    for _ in range(draws):
        if count == len(plan):
            break
        count_draw(model.work, len(plan), len(plan) - count)
        count_moves(model, 1, 0, 0)
        vertex = draw_unlike(model.rng, model.deck, plan, 0)
        count = _open(model, vertex, count)
        if radial:
            for arc in range(graph.start[vertex], graph.start[vertex + 1]):
                if plan[graph.head[arc]]:
                    count = _open(model, signed(graph.head[arc]), count)
    return count


@inner
def refill_random(model: Model, count: int) -> None:
    """Draw an open vertex and a side, with one number, until none is open."""
    for left in range(count, 0, -1):
        choice = next_int(model.rng, 2 * left)
        arcs = degree(model.graph, signed(model.holes[choice % left]))
        count_moves(model, 1, arcs, 2 * len(model.plan))
        _close(model, choice % left, left, 1 if choice < left else -1)


@inner
def refill_greedy(model: Model, count: int) -> None:
    """Make the placement that cuts most, until none is open. Ties go by side, then by vertex."""
    graph, holes, worth = model.graph, model.holes, model.worth
    open_arcs = 0
    for vertex in holes[:count]:
        open_arcs += degree(graph, signed(vertex))
        worth[0, vertex], worth[1, vertex] = _worth(graph, model.plan, signed(vertex))
    for left in range(count, 0, -1):
        partition, place, most = 0, 0, worth[0, holes[0]]
        for row in range(2):
            for index in range(left):
                if worth[row, holes[index]] > most:
                    partition, place, most = row, index, worth[row, holes[index]]
        vertex = holes[place]
        count_moves(model, 2 * left, 2 * open_arcs, 2 * len(model.plan))
        open_arcs -= degree(graph, signed(vertex))
        _close(model, place, left, 1 - 2 * partition)
        for arc in range(graph.start[vertex], graph.start[vertex + 1]):
            worth[1 - partition, graph.head[arc]] += graph.weight[arc]  # unread if not open


@inner
def cross_one_point(model: Model, first: Sides, second: Sides) -> None:
    """Up to a random vertex take the first parent, labelled to match; from there, the second."""
    plan = model.plan
    label = -1 if agreement(first, second) < 0 else 1
    copy_items(second, plan)
    for vertex in range(next_int(model.rng, len(plan))):
        plan[vertex] = label * first[vertex]


@inner
def cross_groups(model: Model, first: Sides, second: Sides) -> None:
    """Group the vertices by their sides in both parents. The two largest groups stay together.

    The other vertices are placed at random. Ties go to the group that comes first. If both parents
    leave the second partition empty, the JAR's child miscounts its vertices, and a later
    ruin-recreate leaves some out. That fault is not copied.
    """
    plan = model.plan
    low = high = both = 0
    for vertex in range(len(plan)):
        in_first, in_second = first[vertex] < 0, second[vertex] < 0
        plan[vertex] = 2 * in_first + in_second
        high += in_first
        low += in_second
        both += in_first & in_second
    sizes = (len(plan) - low - high + both, low - both, high - both, both)
    largest = runner_up = 0
    for group in range(4):
        if sizes[group] > sizes[largest]:
            largest = group
    most = 0
    for group in range(4):
        if group != largest and sizes[group] > most:
            runner_up, most = group, sizes[group]
    model.work[COINS] += len(plan) - sizes[largest] - most
    for vertex in range(len(plan)):
        plan[vertex] = -1 if plan[vertex] == runner_up else plan[vertex] == largest
    for vertex in range(len(plan)):
        if plan[vertex] == 0:
            plan[vertex] = 1 if next_boolean(model.rng) else -1


@inner
def _worth(graph: Graph, plan: Sides, vertex: int) -> tuple[int, int]:
    """The weight that an open vertex would cut in the first partition, and in the second."""
    in_first = in_second = 0
    for arc in range(graph.start[vertex], graph.start[vertex + 1]):
        side = plan[graph.head[arc]]
        in_first += graph.weight[arc] * (side < 0)
        in_second += graph.weight[arc] * (side > 0)
    return in_first, in_second


@inner
def _open(model: Model, vertex: int, count: int) -> int:
    """Take a vertex out of the plan, into its place among ``count`` holes. Returns their number."""
    holes, place = model.holes, count
    model.plan[vertex] = 0
    model.work[ARCS_READ] += degree(model.graph, vertex)
    while place and holes[place - 1] > vertex:
        holes[place] = holes[place - 1]
        place -= 1
    holes[place] = vertex
    return count + 1


@inner
def _close(model: Model, place: int, count: int, side: int) -> None:
    """Give one of ``count`` holes a side, and move it behind the others."""
    holes = model.holes
    vertex = holes[place]
    model.plan[vertex] = side
    for index in range(unsigned(place), unsigned(count - 1)):
        holes[index] = holes[index + unsigned(1)]
    holes[count - 1] = vertex
