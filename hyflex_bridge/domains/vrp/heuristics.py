"""Which routes each Vehicle Routing heuristic works on, and the kernel that applies any of them."""

import numpy as np

from hyflex_bridge.domains.java_random import next_int
from hyflex_bridge.domains.vrp.model import Model
from hyflex_bridge.domains.vrp.moves import geni, shift, swap_neighbours
from hyflex_bridge.domains.vrp.plan import Plan, copy_plan
from hyflex_bridge.domains.vrp.rebuilding import ruin_and_recreate
from hyflex_bridge.domains.vrp.tails import swap_tails
from hyflex_bridge.domains.vrp.work import LINKS, LOOKUPS, count_plans, finish
from hyflex_bridge.lean import inlined, lean

TWO_OPT, OR_OPT, RUIN_AREA, RUIN_PERIOD, SHIFT = range(5)
COMBINE, COMBINE_LONGEST, SHIFT_ANYWAY, TWO_OPT_STAR, GENI = range(5, 10)


@inlined
def _draw_unmarked(model: Model, bound: int) -> int:
    while True:
        drawn = next_int(model.rng, bound)
        if not model.marks[drawn]:
            return drawn


@inlined
def _swap_in_routes(model: Model, plan: Plan, intensity: float, width: int) -> None:
    routes = plan.summary[0].routes
    count = int(intensity * routes)
    model.work[LOOKUPS] += count * count
    model.marks[:routes].fill(False)
    for i in range(count):
        route = model.queue[i] = _draw_unmarked(model, routes)
        model.marks[route] = True
    for i in range(count):
        swap_neighbours(model, plan, np.int64(model.queue[i]), width)  # type: ignore[arg-type]


@inlined
def _shift_from_routes(
    model: Model, plan: Plan, backup: Plan, share: float, improving: bool
) -> None:
    """Shift from the first routes. The JAR draws positions, but remembers and seeks labels."""
    count = max(1, int(share * plan.summary[0].routes))
    count_plans(model.work, plan, 1, 0)
    model.work[LINKS] += len(model.sites)
    model.marks[:count].fill(False)
    for i in range(count):
        label = model.queue[i] = plan.routes[_draw_unmarked(model, count)].label
        model.marks[label] = True
    for i in range(count):
        route = plan.summary[0].routes - 1
        while route >= 0 and plan.routes[route].label != model.queue[i]:
            route -= 1
        if route >= 0:
            count_plans(model.work, plan, 1, 2 * improving)
            shift(model, plan, backup, route, improving)


@inlined
def _draw_route(model: Model, plan: Plan, size: int, taken: int) -> int:
    while True:
        route = next_int(model.rng, plan.summary[0].routes)
        if route != taken and plan.routes[route].size >= size:
            return route


@inlined
def _has_pair(plan: Plan, size: int) -> bool:
    found = 0
    for route in range(plan.summary[0].routes):
        found += plan.routes[route].size >= size
        if found == 2:
            return True
    return False


@inlined
def _search_pairs(model: Model, plan: Plan, backup: Plan, depth: float, heuristic: int) -> None:
    """Try a move between each of some random pairs of routes."""
    most = int(depth * plan.summary[0].routes)
    size = 2 if heuristic == GENI else 1
    count_plans(model.work, plan, 1, 0)
    for _ in range(max(1, next_int(model.rng, most)) if most else 1):
        if not _has_pair(plan, size):
            return
        one = _draw_route(model, plan, size, -1)
        other = _draw_route(model, plan, size, one)
        count_plans(model.work, plan, 1, 0)
        if heuristic == GENI:
            geni(model, plan, backup, one, other)
        else:
            swap_tails(model, plan, backup, one, other)


@lean
def mutate(
    model: Model,
    heuristic: int,
    intensity: float,
    depth: float,
    parent: Plan,
    plan: Plan,
    backup: Plan,
) -> float:
    """Copy the parent into ``plan``, apply a heuristic, and return the objective."""
    count_plans(model.work, parent, 1, 0)
    copy_plan(parent, plan)
    if heuristic in (TWO_OPT, OR_OPT):
        _swap_in_routes(model, plan, intensity, 1 if heuristic == TWO_OPT else 2)
    elif heuristic in (RUIN_AREA, RUIN_PERIOD):
        ruin_and_recreate(model, plan, intensity, heuristic == RUIN_PERIOD)
    elif heuristic in (SHIFT, SHIFT_ANYWAY):
        improving = heuristic == SHIFT
        _shift_from_routes(model, plan, backup, depth if improving else intensity, improving)
    elif heuristic in (TWO_OPT_STAR, GENI):
        _search_pairs(model, plan, backup, depth, heuristic)
    return finish(model, plan)
