"""The randomised construction of a first plan."""

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.java_random import next_float
from hyflex_bridge.domains.vrp.insertion import HOPELESS
from hyflex_bridge.domains.vrp.model import DEPOT, Model, Records, arrival
from hyflex_bridge.domains.vrp.plan import Plan, clear, link_between, open_route, refresh
from hyflex_bridge.domains.vrp.work import DRAWS, LINKS, LINKS_PER_LEG, count_plans, finish
from hyflex_bridge.lean import copy_items, inlined, lean, signed

Table = NDArray[np.float64]

NUMBER, X, Y, DEMAND, DUE, WINDOW, SPARE = range(7)


def customer_table(sites: Records) -> Table:
    """A column for each customer, for vector loops. `SPARE` is the most that it can be delayed."""
    spare = sites["due"][DEPOT] - (sites["ready"] + sites["service"] + sites["home"])
    rows = [np.arange(len(sites)), *(sites[name] for name in ("x", "y", "demand", "due", "window"))]
    return np.array([*rows, spare])[:, 1:].copy()


@inlined
def _draw_next(model: Model, table: Table, left: int, site: int, time: float, load: float) -> int:
    """The column of the customer to follow a site: a near, urgent or lucky one. -1 if none fits."""
    here, weights, fitting = model.sites[site], model.weights, model.queue
    x, y, departure = here.x, here.y, time + here.service
    for i in range(left):
        across, up = table[X, i] - x, table[Y, i] - y
        leg = np.sqrt(across * across + up * up)
        slack, weight = table[DUE, i] - (departure + leg), leg + (table[DUE, i] - time)
        fits = (
            (load + table[DEMAND, i] < model.capacity)
            & (table[SPARE, i] > 0.0)
            & (slack >= 0.0)
            & (table[SPARE, i] >= table[WINDOW, i] - slack)
        )
        weights[i] = weight if fits else np.inf
    found = np.uint64(0)
    for i in range(left):  # with no branch, which would often be mispredicted
        fitting[found] = i
        found += np.uint64(weights[i] < np.inf)
    model.work[LINKS] += LINKS_PER_LEG * left
    model.work[DRAWS] += signed(found)
    best, lowest = -1, HOPELESS
    for column in fitting[:found]:
        weight = weights[column] * next_float(model.rng)
        if weight < lowest:
            best, lowest = column, weight
    return best


@lean
def construct(model: Model, table: Table, plan: Plan) -> float:
    """Extend one route at a time until no customer fits. This uses the table up."""
    sites, left = model.sites, table.shape[1]
    clear(plan)
    while left:
        route = open_route(plan)
        last, time, load = DEPOT, 0.0, 0.0
        while left:
            chosen = _draw_next(model, table, left, last, time, load)
            if chosen < 0 and last != DEPOT:
                break
            chosen = max(chosen, 0)  # if none fits an empty route, the JAR opens routes for ever
            customer = int(table[NUMBER, chosen])
            for row in range(len(table)):
                copy_items(table[row][chosen + 1 : left], table[row][chosen:])
            left -= 1
            link_between(sites, plan, route, last, customer, DEPOT)
            plan.stops[customer].pause = 0.0
            time = arrival(sites, customer, time + sites[last].service, plan.stops[customer].leg)
            last, load = customer, load + sites[customer].demand
        plan.routes[route].built_load = load
        refresh(sites, model.capacity, plan, route)
    count_plans(model.work, plan, 1, 0)  # the JAR builds it from copies of the sites
    return finish(model, plan)
