"""The work that the Vehicle Routing JAR would do, for the simulated clock.

``routes_copied``, ``customers_copied``
    Deep copies: of a route for each place or pair of cuts tried, and of the whole plan for each
    parent, each move tried and each new best.
``arrivals``
    Times of arrival worked out along a route, each of which must wait for the one before.
``links``
    Links followed to find a route's size or load. A distance worked out on its own, as for the
    objective, counts as `LINKS_PER_LEG` of them.
``lookups``
    Entries of a list of routes or customers that are compared with one sought.
``draws``
    Random numbers that weigh a customer in the construction.
"""

from hyflex_bridge.domains.vrp.model import Model
from hyflex_bridge.domains.vrp.plan import Plan, copy_plan, same_plan, score
from hyflex_bridge.domains.work import Work
from hyflex_bridge.lean import inlined, lean

COUNTERS = ("routes_copied", "customers_copied", "arrivals", "links", "lookups", "draws")
ROUTES_COPIED, CUSTOMERS_COPIED, ARRIVALS, LINKS, LOOKUPS, DRAWS = range(len(COUNTERS))

LINKS_PER_LEG = 2


@inlined
def count_copies(work: Work, routes: int, customers: int) -> None:
    work[ROUTES_COPIED] += routes
    work[CUSTOMERS_COPIED] += customers


@inlined
def count_plans(work: Work, plan: Plan, copies: int, evaluations: int) -> None:
    """Copies and evaluations of a whole plan."""
    routes, customers = plan.summary[0].routes, len(plan.stops) - 1
    count_copies(work, copies * routes, copies * customers)
    work[LINKS] += LINKS_PER_LEG * evaluations * (routes + customers)


@inlined
def count_insertion(model: Model, plan: Plan, customer: int, reached: int, feasible: int) -> None:
    """At each place the JAR sums the route's load. If there is room, it copies and times the route.

    Where the customer is ``reached`` in time, it mostly finds one of the next two late. From a
    ``feasible`` place it drives on to the depot, which is half a route on average.
    """
    heaviest = model.capacity - model.sites[customer].demand
    links = tried = copied = 0
    for position in range(plan.summary[0].routes):
        size, fits = plan.routes[position].size, plan.routes[position].load <= heaviest
        links += size * (size + 2)
        tried += size * fits
        copied += size * size * fits
    count_copies(model.work, tried, copied)
    model.work[LINKS] += links
    routes_driven = 2 + feasible // 2  # with the two that the move itself changes
    model.work[ARRIVALS] += 2 * reached + routes_driven * copied // max(1, tried)


@inlined
def finish(model: Model, plan: Plan) -> float:
    """Return the objective of a result, which the JAR evaluates, and copies if it is a new best."""
    objective = score(model.sites, plan)
    count_plans(model.work, plan, int(objective < model.record[0]), 1)
    model.record[0] = min(model.record[0], objective)
    return objective


@lean
def counted_copy(work: Work, source: Plan, target: Plan) -> None:
    count_plans(work, source, 1, 0)
    copy_plan(source, target)


@lean
def counted_comparison(work: Work, one: Plan, other: Plan) -> bool:
    """The JAR stops at the first route that differs, which mostly shows in its ends or load."""
    for position in range(min(one.summary[0].routes, other.summary[0].routes)):
        a, b = one.routes[position], other.routes[position]
        if a.first != b.first or a.last != b.last or a.load != b.load:
            break
        work[LINKS] += a.size + 2
    return same_plan(one, other)
