"""Finding the place where the JAR would insert a customer.

It tries the place before each customer, and so never the end of a route. Of the feasible ones it
takes the first with the least waiting plus distance from the site before. Here one vector loop
estimates all places in single precision, and only those near the best are worked out exactly.
"""

import math

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from hyflex_bridge.domains.vrp.model import DEPOT, Model, Records, arrival, distance, slack, wait
from hyflex_bridge.domains.vrp.plan import (
    DEPARTURE,
    FROM_X,
    FROM_Y,
    LATEST,
    ROOM,
    Plan,
    departure_from,
    link_between,
    open_route,
    refresh,
)
from hyflex_bridge.domains.vrp.work import count_insertion
from hyflex_bridge.lean import inlined, inner, signed

HOPELESS = 1e6
"""The JAR takes no place, and in its construction no customer, that scores this much."""


@inlined
def on_time(sites: Records, stops: Records, site: int, departure: float, following: int) -> bool:
    """Whether a vehicle that leaves a site can serve the rest of a route, and get home."""
    leg = distance(sites, site, following)
    while slack(sites, following, departure, leg) >= 0.0:
        if following == DEPOT:
            return True
        departure = arrival(sites, following, departure, leg) + sites[following].service
        site, following = following, stops[following].next
        leg = sites[site].home if following == DEPOT else stops[following].leg
    return False


@inlined
def _estimate(model: Model, plan: Plan, customer: int) -> float:
    """Give each place a key: about its score, or infinity if infeasible. Return the least."""
    site, single = model.sites[customer], np.float32
    x, y, demand, ready = single(site.x), single(site.y), single(site.demand), single(site.ready)
    due, service = single(site.due + model.coarse), single(site.service - model.coarse)
    places, keys = plan.places, model.keys
    least = single(np.inf).view(np.int32)
    reached = found = np.int32(0)
    for i in range(len(keys)):
        across, up = places[FROM_X, i] - x, places[FROM_Y, i] - y
        leg = np.sqrt(across * across + up * up)
        across, up = model.points[0, i] - x, model.points[1, i] - y
        onward = np.sqrt(across * across + up * up)
        departure = places[DEPARTURE, i]
        early = ready - departure
        key = early if early > leg else leg
        start = departure + key
        in_reach = (start <= due) & (demand <= places[ROOM, i])
        feasible = in_reach & (start + service + onward <= places[LATEST, i])
        keys[i] = key = key if feasible else single(np.inf)
        # Floats that are not negative sort as their bits do, and an integer minimum vectorises.
        least = min(least, single(key).view(np.int32))
        reached, found = np.int32(reached + in_reach), np.int32(found + feasible)
    count_insertion(model, plan, customer, signed(reached), signed(found))
    return float(np.int32(least).view(np.float32))


@inlined
def _precedes(plan: Plan, one: int, other: int) -> bool:
    if plan.route_of[one] != plan.route_of[other]:
        return plan.route_of[one] < plan.route_of[other]  # type: ignore[no-any-return]
    while one != DEPOT and one != other:
        one = plan.stops[one].next
    return one == other


@inlined
def _best_within(model: Model, plan: Plan, customer: int, limit: float) -> tuple[int, float]:
    """The best of the places whose key is at most the limit, and its exact score."""
    sites, flags, single_limit = model.sites, model.flags, np.float32(limit)
    for i in range(len(flags)):
        flags[i] = model.keys[i] <= single_limit
    best, lowest = DEPOT, HOPELESS
    for word in range(len(model.flag_words)):
        flagged = model.flag_words[word]
        while flagged:
            place = 8 * word + (trailing_zeros(flagged) >> 3)
            flagged &= flagged - 1
            before = plan.stops[place].previous
            departure, leg = departure_from(sites, plan, before), distance(sites, before, customer)
            pause = wait(sites, customer, departure, leg)
            if pause + leg > lowest or (
                pause + leg == lowest and (best == DEPOT or _precedes(plan, best, place))
            ):
                continue
            onward = departure + pause + leg + sites[customer].service
            if (
                plan.routes[plan.route_of[place]].load + sites[customer].demand <= model.capacity
                and slack(sites, customer, departure, leg) >= 0.0
                and on_time(sites, plan.stops, customer, onward, place)
            ):
                best, lowest = place, pause + leg
    return best, lowest


@inner
def best_place(model: Model, plan: Plan, customer: int) -> int:
    """The customer before which this one goes, or the depot if it needs a new route."""
    least = _estimate(model, plan, customer)
    if least == math.inf:
        return DEPOT
    limit = least + 3 * model.coarse
    while True:
        place, lowest = _best_within(model, plan, customer, limit)
        if lowest + model.coarse <= limit:
            return place
        limit = lowest + model.coarse  # the most promising places were just infeasible


@inlined
def put(model: Model, plan: Plan, customer: int, place: int) -> None:
    """Put a customer at a place that `best_place` gave."""
    if place == DEPOT:
        route, before = open_route(plan), DEPOT
    else:
        route, before = plan.route_of[place], plan.stops[place].previous
    plan.stops[customer].pause = 0.0
    link_between(model.sites, plan, route, before, customer, place)
    refresh(model.sites, model.capacity, plan, route)


@inner
def insert(model: Model, plan: Plan, customer: int) -> None:
    put(model, plan, customer, best_place(model, plan, customer))
