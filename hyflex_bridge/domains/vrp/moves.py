"""The moves of a few customers: within a route, to their best place, and GENI's."""

import math

import numpy as np

from hyflex_bridge.domains.java_random import next_float, next_int
from hyflex_bridge.domains.vrp.insertion import best_place, on_time, put
from hyflex_bridge.domains.vrp.instance import ROUTE_COST
from hyflex_bridge.domains.vrp.model import DEPOT, Model, Records, arrival, distance, slack
from hyflex_bridge.domains.vrp.plan import (
    Plan,
    copy_plan,
    departure_from,
    drop_route,
    link,
    link_between,
    refresh,
    score,
    unlink,
)
from hyflex_bridge.domains.vrp.work import ARRIVALS, count_copies, count_plans
from hyflex_bridge.lean import inlined, inner


@inner
def swap_neighbours(model: Model, plan: Plan, route: int, width: int) -> None:
    """Swap two adjacent runs of ``width`` customers at a random place, if that is feasible."""
    sites, stops, order = model.sites, plan.stops, model.queue[plan.summary[0].routes :]
    choices = plan.routes[route].size - 2 * width
    if choices < 0:
        return
    count_copies(model.work, 1, plan.routes[route].size)
    after = plan.routes[route].first
    for _ in range(next_int(model.rng, choices) if choices else 0):
        after = stops[after].next
    before = stops[after].previous
    for i in range(2 * width):
        order[i ^ width], after = after, stops[after].next
    site, departure = before, departure_from(sites, plan, before)
    for i in range(2 * width):
        leg, site = distance(sites, site, order[i]), order[i]
        if slack(sites, site, departure, leg) < 0.0:
            return
        departure = arrival(sites, site, departure, leg) + sites[site].service
    if on_time(sites, stops, site, departure, after):
        for i in range(2 * width):
            link(sites, plan, route, before, order[i])
            before = order[i]
        link(sites, plan, route, before, after)
        refresh(sites, model.capacity, plan, route)


@inlined
def _leg_after(sites: Records, stops: Records, customer: int) -> float:
    following = stops[customer].next
    return sites[customer].home if following == DEPOT else stops[following].leg  # type: ignore[no-any-return]


@inlined
def _detour(sites: Records, before: int, customer: int, after: int) -> float:
    """What a customer between two sites adds to the objective."""
    length = distance(sites, before, customer) + distance(sites, customer, after)
    return length + (ROUTE_COST if before == after else -distance(sites, before, after))


@inlined
def _draw_outlier(model: Model, plan: Plan, route: int) -> int:
    """A customer of the route, most likely one that is far from its neighbours."""
    chosen = customer = plan.routes[route].first
    greatest = 0.0
    while customer != DEPOT:
        legs = plan.stops[customer].leg + _leg_after(model.sites, plan.stops, customer)
        weight = legs * next_float(model.rng)
        chosen, greatest = (customer, weight) if weight > greatest else (chosen, greatest)
        customer = plan.stops[customer].next
    return np.int64(chosen)  # type: ignore[return-value]


@inner
def shift(model: Model, plan: Plan, backup: Plan, route: int, improving: bool) -> None:
    """Move a customer of the route to its best place: always, or only if that is ``improving``."""
    sites, objective = model.sites, plan.summary[0].objective
    model.work[ARRIVALS] += 2 * plan.routes[route].size
    customer = _draw_outlier(model, plan, route)
    before, after = plan.stops[customer].previous, plan.stops[customer].next
    unlink(sites, plan, customer)
    refresh(sites, model.capacity, plan, route)
    place = best_place(model, plan, customer)
    change = -math.inf
    if improving:
        ahead = DEPOT if place == DEPOT else plan.stops[place].previous
        change = _detour(sites, ahead, customer, place) - _detour(sites, before, customer, after)
        if place == after != DEPOT:
            change = math.inf  # back where it was, which is no improvement
    close = abs(change) <= model.fine
    if change >= -model.fine:
        link_between(sites, plan, route, before, customer, after)
        refresh(sites, model.capacity, plan, route)
        plan.summary[0].objective = objective
        if not close:
            return
        copy_plan(plan, backup)
        unlink(sites, plan, customer)
        refresh(sites, model.capacity, plan, route)
    if plan.routes[route].size == 0:
        drop_route(plan, route)
    put(model, plan, customer, place)
    if close and score(sites, plan) >= score(sites, backup):
        copy_plan(backup, plan)


@inlined
def _misfit(sites: Records, plan: Plan, route: int) -> int:
    """The customer furthest from its neighbours in time and space, or the depot if none is."""
    worst, highest = DEPOT, 0.0
    customer = plan.routes[route].first
    while customer != DEPOT:
        site, stop = sites[customer], plan.stops[customer]
        gaps = site.ready - sites[stop.previous].ready + (sites[stop.next].due - site.due)
        misfit = gaps + stop.leg + _leg_after(sites, plan.stops, customer)
        worst, highest = (customer, misfit) if misfit > highest else (worst, highest)
        customer = stop.next
    return worst


@inlined
def _closest_two(sites: Records, plan: Plan, route: int, customer: int) -> tuple[int, int]:
    """The two on the route that are closest to a customer in time and space, by due date."""
    first = second = DEPOT
    least = runner_up = math.inf
    other = plan.routes[route].first
    while other != DEPOT:
        gap = abs(sites[customer].due - sites[other].due) + distance(sites, customer, other)
        if gap < least:
            first, least, second, runner_up = other, gap, first, least
        elif gap < runner_up:
            second, runner_up = other, gap
        other = plan.stops[other].next
    return (second, first) if sites[second].due < sites[first].due else (first, second)


@inlined
def _keeps_windows(
    sites: Records, plan: Plan, route: int, early: int, customer: int, late: int
) -> bool:
    """Whether all are on time after `geni`. The JAR does not check the return to the depot."""
    site, departure = DEPOT, sites[DEPOT].service
    upcoming = plan.routes[route].first
    while True:
        if upcoming == late:
            upcoming = plan.stops[late].next
        if site == early:
            following = customer
        elif site == customer:
            following = late
        elif upcoming == DEPOT:
            return True
        else:
            following, upcoming = upcoming, plan.stops[upcoming].next
        start = arrival(sites, following, departure, distance(sites, site, following))
        if start > sites[following].due:
            return False
        site, departure = following, start + sites[following].service


@inner
def geni(model: Model, plan: Plan, backup: Plan, source: int, target: int) -> None:
    """Move a route's misfit between its two closest customers on another, unless that is worse."""
    sites, stops = model.sites, plan.stops
    model.work[ARRIVALS] += plan.routes[source].size + plan.routes[target].size
    customer = _misfit(sites, plan, source)
    if customer == DEPOT or plan.routes[target].load + sites[customer].demand > model.capacity:
        return
    early, late = _closest_two(sites, plan, target, customer)
    if not _keeps_windows(sites, plan, target, early, customer, late):
        return
    count_plans(model.work, plan, 0, 2)
    after = stops[late].next if stops[early].next == late else stops[early].next
    change = (
        _detour(sites, early, late, after)
        + _detour(sites, early, customer, late)
        - _detour(sites, stops[late].previous, late, stops[late].next)
        - _detour(sites, stops[customer].previous, customer, stops[customer].next)
    )
    if change > model.fine:
        return
    close = change >= -model.fine
    if close:
        copy_plan(plan, backup)
    unlink(sites, plan, customer)
    unlink(sites, plan, late)
    link(sites, plan, target, early, customer)
    link_between(sites, plan, target, customer, late, after)
    refresh(sites, model.capacity, plan, source)
    refresh(sites, model.capacity, plan, target)
    if close and score(sites, plan) > score(sites, backup):
        copy_plan(backup, plan)
