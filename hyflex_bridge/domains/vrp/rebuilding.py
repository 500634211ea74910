"""The heuristics that insert many customers: ruin and recreate, and the crossovers."""

import numpy as np

from hyflex_bridge.domains.java_random import next_float, next_int
from hyflex_bridge.domains.vrp.insertion import insert
from hyflex_bridge.domains.vrp.model import DEPOT, Model, distance
from hyflex_bridge.domains.vrp.plan import (
    Plan,
    clear,
    drop_route,
    open_route,
    refresh,
    unlink,
)
from hyflex_bridge.domains.vrp.work import (
    ARRIVALS,
    LINKS,
    LINKS_PER_LEG,
    LOOKUPS,
    count_plans,
    finish,
)
from hyflex_bridge.lean import inlined, inner, lean, signed


@inlined
def _mark_near_site(model: Model, plan: Plan, intensity: float) -> None:
    route = plan.routes[next_int(model.rng, plan.summary[0].routes)]
    centre = DEPOT
    for _ in range(next_int(model.rng, route.size + 1)):
        centre = route.first if centre == DEPOT else plan.stops[centre].next
    model.work[LINKS] += LINKS_PER_LEG * 2 * len(model.sites)
    furthest = 0.0
    for site in range(len(model.sites)):
        furthest = max(furthest, distance(model.sites, site, centre))
    radius = intensity * (3.0 * (furthest / 4.0))
    for site in range(len(model.sites)):
        model.marks[site] = distance(model.sites, site, centre) < radius


@inlined
def _mark_near_time(model: Model, plan: Plan, intensity: float) -> None:
    horizon = max(1, int(model.sites[DEPOT].due))
    centre, radius = next_int(model.rng, horizon), intensity * (horizon // 2)
    for site in range(len(model.sites)):
        model.marks[site] = abs(plan.stops[site].arrival - centre) < radius


@inner
def ruin_and_recreate(model: Model, plan: Plan, intensity: float, by_time: bool) -> None:
    """Take out the customers near a random site or time, and insert each again."""
    if by_time:
        _mark_near_time(model, plan, intensity)
    else:
        _mark_near_site(model, plan, intensity)
    removed = route = 0
    while route < plan.summary[0].routes:
        before, customer = removed, plan.routes[route].first
        while customer != DEPOT:
            if model.marks[customer]:
                unlink(model.sites, plan, customer)
                model.queue[removed] = customer
                removed += 1
            customer = plan.stops[customer].next
        if plan.routes[route].first == DEPOT:
            drop_route(plan, route)
            continue
        if removed > before:
            refresh(model.sites, model.capacity, plan, route)
        route += 1
    model.work[ARRIVALS] += len(model.sites) - 1 - removed
    for i in range(removed):
        insert(model, plan, np.int64(model.queue[i]))  # type: ignore[arg-type]


@inner
def _inherit(model: Model, parent: Plan, position: int, child: Plan, listed: int) -> int:
    """Give the child a parent's route, unless it has one of its customers. Return how many it got.

    The JAR seeks each of them in a list of the child's, which has ``listed`` entries.
    """
    customer = parent.routes[position].first
    while customer != DEPOT:
        if model.marks[customer]:
            model.work[LOOKUPS] += listed // 2
            return 0
        model.work[LOOKUPS] += listed
        customer = parent.stops[customer].next
    route = open_route(child)
    child.routes[route] = parent.routes[position]
    customer = parent.routes[position].first
    while customer != DEPOT:
        model.marks[customer] = True
        child.stops[customer], child.route_of[customer] = parent.stops[customer], route
        for row in range(len(child.places)):
            child.places[row, customer] = parent.places[row, customer]
        customer = parent.stops[customer].next
    return signed(parent.routes[position].size)


@inlined
def _inherit_at_random(model: Model, first: Plan, second: Plan, child: Plan) -> Plan:
    share = (75 - next_int(model.rng, 50)) / 100.0
    main, other = (first, second) if next_int(model.rng, 2) == 0 else (second, first)
    listed = 0
    for position in range(main.summary[0].routes):
        if next_float(model.rng) < share:
            listed += _inherit(model, main, position, child, 0)  # which the JAR takes unchecked
    for position in range(other.summary[0].routes):
        listed += _inherit(model, other, position, child, listed)
    return other


@inlined
def _inherit_longest(model: Model, first: Plan, second: Plan, child: Plan) -> Plan:
    size, listed = len(model.sites), 0
    # The JAR sorts the routes by insertion, and measures two for each comparison.
    model.work[LINKS] += (first.summary[0].routes + second.summary[0].routes) * size
    while size:
        shorter = 0
        for parent in (first, second):
            for position in range(parent.summary[0].routes):
                if parent.routes[position].size == size:
                    listed += _inherit(model, parent, position, child, listed)
                elif parent.routes[position].size < size:
                    shorter = max(shorter, parent.routes[position].size)
        size = shorter
    return second if next_int(model.rng, 2) == 0 else first


@lean
def combine(model: Model, longest: bool, first: Plan, second: Plan, child: Plan) -> float:
    """Inherit whole routes, random or longest first. Insert the rest in one parent's order."""
    clear(child)
    child.summary[0].objective = np.nan
    model.marks.fill(False)
    if longest:
        guide = _inherit_longest(model, first, second, child)
    else:
        guide = _inherit_at_random(model, first, second, child)
    for position in range(guide.summary[0].routes):
        customer = guide.routes[position].first
        while customer != DEPOT:
            if not model.marks[customer]:
                insert(model, child, np.int64(customer))  # type: ignore[arg-type]
            customer = guide.stops[customer].next
    count_plans(model.work, first, 1, 0)
    count_plans(model.work, second, 1, 0)
    model.work[LOOKUPS] += len(model.sites) * (len(model.sites) - 1) // 2  # to find those left out
    return finish(model, child)
