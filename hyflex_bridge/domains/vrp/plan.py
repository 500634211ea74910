"""A set of routes as linked lists, with the times and loads that follow from them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.vrp.instance import ROUTE_COST
from hyflex_bridge.domains.vrp.model import DEPOT, Customers, Records, distance, padded, wait
from hyflex_bridge.lean import copy_items, inlined, inner, view

SUMMARY = np.dtype([("routes", "i8"), ("objective", "f8")], align=True)

_COUNTS = (("first", "u4"), ("last", "u4"), ("size", "i4"), ("label", "i4"))
ROUTE = np.dtype([*_COUNTS, ("load", "f8"), ("built_load", "f8")], align=True)
"""``label`` is the JAR's route id, which can repeat. ``built_load`` is its stored volume, which
only the construction sets. Both count when solutions are compared."""

STOP = np.dtype(
    [("next", "u4"), ("previous", "u4"), ("leg", "f8"), ("arrival", "f8"), ("pause", "f8")],
    align=True,
)
"""``leg`` leads here. ``pause`` is the wait before driving on: the last customer of a route keeps
the one that it last had, which also counts when solutions are compared."""

FROM_X, FROM_Y, DEPARTURE, LATEST, ROOM = range(5)
CLOSED = -1.0


class Plan(NamedTuple):
    """One solution. A link to the depot ends a route.

    Attributes
    ----------
    summary
        One record: the number of routes, and the objective, which is NaN until `score` sums it.
    stops, route_of
        By customer, its links and times, and the position of its route.
    places
        A column for the place just before each customer, in single precision: where and when the
        vehicle sets out, the latest time that it may reach the customer, and its free room. The
        room is `CLOSED` if the customer is on no route.
    """

    summary: Records
    routes: Records
    stops: Records
    route_of: Customers
    places: NDArray[np.float32]


def blank(sites: int) -> Plan:
    return Plan(
        np.zeros(1, SUMMARY),
        np.zeros(sites, ROUTE),
        np.zeros(sites, STOP),
        np.zeros(sites, np.uint32),
        np.zeros((ROOM + 1, padded(sites)), np.float32),
    )


@view
def routes_of(plan: Plan) -> Records:
    return plan.routes[: plan.summary[0].routes]


@inner
def copy_plan(source: Plan, target: Plan) -> None:
    copy_items(routes_of(source), target.routes)
    copy_items(source.summary, target.summary)
    copy_items(source.stops, target.stops)
    copy_items(source.route_of, target.route_of)
    for row in range(len(source.places)):
        copy_items(source.places[row], target.places[row])


@inlined
def same_plan(one: Plan, other: Plan) -> bool:
    """Whether all that the JAR stores is equal. The other times follow from the order."""
    if one.summary[0].routes != other.summary[0].routes:
        return False
    for position in range(one.summary[0].routes):
        a, b = one.routes[position], other.routes[position]
        if a.first != b.first or a.label != b.label or a.built_load != b.built_load:
            return False
        if one.stops[a.last].pause != other.stops[a.last].pause:
            return False
    differences = 0
    for customer in range(1, len(one.stops)):
        differences += one.stops[customer].next != other.stops[customer].next
    return differences == 0


@inlined
def clear(plan: Plan) -> None:
    plan.summary[0].routes = 0
    plan.places[ROOM].fill(CLOSED)


@inlined
def open_route(plan: Plan) -> int:
    """Add an empty route at the end, labelled with its position, and return that."""
    position: int = plan.summary[0].routes
    plan.summary[0].routes += 1
    route = plan.routes[position]
    route.first = route.last = DEPOT
    route.label, route.built_load = position, 0.0
    return position


@inner
def drop_route(plan: Plan, position: int) -> None:
    """Delete a route that has no customers."""
    copy_items(routes_of(plan)[position + 1 :], plan.routes[position:])
    plan.summary[0].routes -= 1
    plan.summary[0].objective = np.nan
    dropped = np.uint32(position)
    for customer in range(len(plan.route_of)):
        plan.route_of[customer] -= plan.route_of[customer] > dropped


@inlined
def link(sites: Records, plan: Plan, route: int, before: int, after: int) -> None:
    """Make one site follow another. The route then needs a `refresh`."""
    if before == DEPOT:
        plan.routes[route].first = after
    else:
        plan.stops[before].next = after
    if after == DEPOT:
        plan.routes[route].last = before
    else:
        plan.stops[after].previous = before
        plan.stops[after].leg = distance(sites, before, after)
        plan.places[FROM_X, after], plan.places[FROM_Y, after] = sites[before].x, sites[before].y


@inlined
def link_between(
    sites: Records, plan: Plan, route: int, before: int, customer: int, after: int
) -> None:
    link(sites, plan, route, before, customer)
    link(sites, plan, route, customer, after)


@inlined
def unlink(sites: Records, plan: Plan, customer: int) -> None:
    """Take a customer off its route. Its own links stay, to say where it was."""
    stop = plan.stops[customer]
    link(sites, plan, plan.route_of[customer], stop.previous, stop.next)
    plan.places[ROOM, customer] = CLOSED


@inlined
def departure_from(sites: Records, plan: Plan, site: int) -> float:
    """When service ends at a site. The depot's record of a stop stays at time 0."""
    return plan.stops[site].arrival + sites[site].service  # type: ignore[no-any-return]


@inner
def refresh(sites: Records, capacity: float, plan: Plan, position: int) -> None:
    """Work out all that follows from a route's links."""
    route, stops, places = plan.routes[position], plan.stops, plan.places
    size, load, departure = 0, 0.0, sites[DEPOT].service
    customer = route.first
    while customer != DEPOT:
        stop = stops[customer]
        pause = stops[stop.previous].pause = wait(sites, customer, departure, stop.leg)
        places[DEPARTURE, customer] = departure
        stop.arrival = departure + pause + stop.leg
        departure = stop.arrival + sites[customer].service
        plan.route_of[customer] = position
        size, load = size + 1, load + sites[customer].demand
        customer = stop.next
    route.size, route.load = size, load
    customer = route.last
    leave_by = sites[DEPOT].due - sites[customer].home
    while customer != DEPOT:
        latest = min(sites[customer].due, leave_by - sites[customer].service)
        places[LATEST, customer], places[ROOM, customer] = latest, capacity - load
        leave_by = latest - stops[customer].leg
        customer = stops[customer].previous
    plan.summary[0].objective = np.nan


@inner
def score(sites: Records, plan: Plan) -> float:
    """The objective: one running sum over all routes, so its last bits depend on their order."""
    summary = plan.summary[0]
    if np.isnan(summary.objective):
        length = 0.0
        for position in range(summary.routes):
            customer = plan.routes[position].first
            while customer != DEPOT:
                length += plan.stops[customer].leg
                customer = plan.stops[customer].next
            length += sites[plan.routes[position].last].home
        summary.objective = ROUTE_COST * summary.routes + length
    return summary.objective  # type: ignore[no-any-return]
