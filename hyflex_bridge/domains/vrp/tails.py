"""2-opt*: cut two routes, and give each the other's tail."""

import math

from hyflex_bridge.domains.vrp.instance import ROUTE_COST
from hyflex_bridge.domains.vrp.model import DEPOT, Model, Records, arrival, distance
from hyflex_bridge.domains.vrp.plan import (
    Plan,
    copy_plan,
    drop_route,
    link,
    refresh,
    score,
)
from hyflex_bridge.domains.vrp.work import ARRIVALS, count_copies, count_plans
from hyflex_bridge.lean import inlined, inner


@inlined
def _list_cuts(sites: Records, plan: Plan, position: int, cuts: Records) -> None:
    """Describe each edge of a route: the head before it, and how late its tail may start.

    The JAR does not check the return to the depot here.
    """
    before, after = DEPOT, plan.routes[position].first
    load = length = 0.0
    for i in range(len(cuts)):
        cut, stop = cuts[i], plan.stops[after]
        cut.before, cut.after, cut.load, cut.length = before, after, load, length
        cut.departure = plan.stops[before].arrival + sites[before].service
        cut.leg = sites[before].home if after == DEPOT else stop.leg
        cut.late = stop.arrival > sites[after].due
        load, length = load + sites[after].demand, length + cut.leg
        before, after = after, stop.next
    latest = cuts[-1].latest = math.inf
    for i in range(len(cuts) - 2, -1, -1):
        site = sites[cuts[i].after]
        latest = cuts[i].latest = min(site.due, latest - cuts[i + 1].leg - site.service)


@inlined
def _drive(sites: Records, head: Records, tail: Records, length: float) -> float:
    """Add the legs of a head and a tail to a running length. Infinity if a customer is late."""
    for i in range(len(head) - 1):
        length += math.inf if head[i].late else head[i].leg
    departure, leg = head[-1].departure, distance(sites, head[-1].before, tail[0].after)
    for i in range(len(tail) - 1):
        customer = tail[i].after
        start = arrival(sites, customer, departure, leg)
        length += math.inf if start > sites[customer].due else leg
        departure, leg = start + sites[customer].service, tail[i + 1].leg
    return length + leg


@inlined
def _unchanged(cuts: Records, length: float) -> float:
    """As `_drive`, for a route as it stands."""
    for i in range(len(cuts)):
        length += math.inf if cuts[i].late else cuts[i].leg
    return length


@inlined
def _best_cuts(model: Model, ones: Records, others: Records) -> tuple[int, int, float]:
    """The last pair of cuts with the lowest score, and about what it adds to the objective.

    Times and loads both grow along a route. So for each cut of one, the other's cuts that can be
    feasible form a band, which only moves one way.
    """
    sites, fine = model.sites, model.fine
    end, other_end = len(ones) - 1, len(others) - 1
    load, other_load = ones[end].load, others[other_end].load
    present = ones[end].length + ones[end].leg + others[other_end].length + others[other_end].leg
    best, lowest = (end, other_end), _unchanged(others, _unchanged(ones, 0.0))
    high = other_end
    for i in range(end, -1, -1):
        one = ones[i]
        while high >= 0 and (
            others[high].load + (load - one.load) > model.capacity
            or others[high].departure > one.latest + fine
        ):
            high -= 1
        for j in range(high, -1, -1):
            other = others[j]
            if (
                one.load + (other_load - other.load) > model.capacity
                or one.departure > other.latest + fine
            ):
                break
            if (i == end and j == other_end) or (i == 0 and j == 0):
                continue
            out, back = (
                distance(sites, one.before, other.after),
                distance(sites, other.before, one.after),
            )
            saving = ROUTE_COST if (i == 0 and j == other_end) or (j == 0 and i == end) else 0.0
            if (
                (present - one.leg - other.leg + out + back - saving <= lowest + fine)
                & (one.departure + out <= other.latest + fine)
                & (other.departure + back <= one.latest + fine)
            ):
                exact = _drive(sites, ones[: i + 1], others[j:], 0.0)
                exact = _drive(sites, others[: j + 1], ones[i:], exact) - saving
                if exact < lowest:
                    best, lowest = (i, j), exact
    if _unchanged(ones, _unchanged(others, 0.0)) < lowest:  # the same legs, in another order
        return 0, 0, 0.0
    return best[0], best[1], lowest - present


@inlined
def _swap_customers(plan: Plan, one: int, other: int) -> None:
    a, b = plan.routes[one], plan.routes[other]
    a.first, a.last, a.size, a.load, b.first, b.last, b.size, b.load = (
        b.first, b.last, b.size, b.load, a.first, a.last, a.size, a.load
    )  # fmt: skip


@inlined
def _swap_whole(sites: Records, plan: Plan, one: int, other: int) -> None:
    """Let two routes change places, if rounding makes that no worse. It is a common best move."""
    before = score(sites, plan)
    _swap_customers(plan, one, other)
    plan.summary[0].objective = math.nan
    if score(sites, plan) > before:
        _swap_customers(plan, one, other)
        plan.summary[0].objective = before
        return
    for position in (one, other):
        customer = plan.routes[position].first
        while customer != DEPOT:
            plan.route_of[customer] = position
            customer = plan.stops[customer].next


@inner
def swap_tails(model: Model, plan: Plan, backup: Plan, one: int, other: int) -> None:
    """Make the best swap of tails between two routes, unless it makes the objective worse."""
    sites, middle = model.sites, plan.routes[one].size + 1
    ones, others = model.cuts[:middle], model.cuts[middle : middle + plan.routes[other].size + 1]
    _list_cuts(sites, plan, one, ones)
    _list_cuts(sites, plan, other, others)
    pairs, customers = len(ones) * len(others), len(ones) + len(others) - 2
    count_copies(model.work, 2 * pairs, customers * pairs)
    model.work[ARRIVALS] += customers * pairs
    count_plans(model.work, plan, 0, 2)
    i, j, change = _best_cuts(model, ones, others)
    if (i == len(ones) - 1 and j == len(others) - 1) or change > model.fine:
        return
    if i == 0 and j == 0:
        _swap_whole(sites, plan, one, other)
        return
    close = change >= -model.fine
    if close:
        copy_plan(plan, backup)
    plan.routes[one].last, plan.routes[other].last = others[-1].before, ones[-1].before
    link(sites, plan, one, ones[i].before, others[j].after)
    link(sites, plan, other, others[j].before, ones[i].after)
    refresh(sites, model.capacity, plan, one)
    refresh(sites, model.capacity, plan, other)
    for position in (max(one, other), min(one, other)):
        if plan.routes[position].size == 0:
            drop_route(plan, position)
    if close and score(sites, plan) > score(sites, backup):
        copy_plan(backup, plan)
