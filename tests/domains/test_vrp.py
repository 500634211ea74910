import numpy as np
import pytest

from hyflex_bridge.domains.vrp.instance import Instance, load_instance
from hyflex_bridge.domains.vrp.solution import evaluate, parse
from hyflex_bridge.errors import UsageError

FIRST_FILE = "data/vrp/Solomon_100_customer_instances/RC/RC207.txt"


def sites(capacity, rows):
    """Each row is x, y, demand, ready, due and service."""
    return Instance(capacity, *np.array(rows, dtype=float).T)


def crowded(seed, width, horizon, customers=40):
    """Sites on a small grid, some on one spot, so that scores tie and vehicles are just in time."""
    rng = np.random.default_rng(seed)
    x, y = rng.integers(-width, width + 1, (2, customers))
    ready = rng.integers(2 * width, horizon, customers)
    due = ready + rng.choice([0, 1, 3, horizon], customers)
    rows = [x, y, rng.integers(0, 5, customers), ready, due, rng.integers(0, 3, customers)]
    return [[0, 0, 0, 0, horizon + 2 * width + 3, 0], *np.transpose(rows).tolist()]


DEPOT = [0, 0, 0, 0, 30, 0]
SMALL = sites(10, [DEPOT, [3, 4, 4, 0, 6, 1], [3, 0, 4, 20, 25, 2], [0, 6, 4, 0, 40, 0]])


def test_evaluator_adds_routes_and_distance():
    visits = "Route {}\nLocation0 visited at 0.0\n{}Location0 visited at 0.0\n"
    first = visits.format(0, "Location1 visited at 5.0\nLocation2 visited at 20.0\n")
    solution = parse(first + visits.format(1, "Location3 visited at 6.0\n"))
    assert solution == {"routes": [[1, 2], [3]]}
    assert evaluate(SMALL, solution) == (2000 + (5 + 4 + 3) + (6 + 6), ())


@pytest.mark.parametrize(
    ("routes", "violation"),
    [
        ([[1, 2]], "customer 3 is visited 0 times"),
        ([[1, 2], [3], [1]], "customer 1 is visited 2 times"),
        ([[1, 2], [3, 4]], "there is no customer 4"),
        ([[1, 0, 2], [3]], "there is no customer 0"),
        ([[1, 3, 2]], "route 0 carries 12.0, over 10"),
        ([[2], [3, 1]], "route 1 reaches customer 1 at 9.605551, after 6.0"),
        ([[1], [2, 3]], "route 1 reaches the depot at 34.708204, after 30.0"),
    ],
)
def test_evaluator_names_the_violation(routes, violation):
    assert evaluate(SMALL, {"routes": routes}).violations == (violation,)


@pytest.mark.parametrize("routes", [None, [1, 2], [[1.5]], [["1"]]])
def test_evaluator_refuses_other_data(routes):
    with pytest.raises(UsageError, match="routes"):
        evaluate(SMALL, {"routes": routes})


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([DEPOT], "1 customer"),
        ([DEPOT, [1, 1, 11, 0, 9, 0]], "Site 1 has demand 11"),
        ([DEPOT, [np.nan, 1, 1, 0, 9, 0]], "Site 1 has x nan"),
        ([[0, 0, 1, 0, 9, 0], DEPOT], "depot's demand"),
    ],
)
def test_bad_instance_is_refused(rows, message):
    with pytest.raises(UsageError, match=message):
        sites(10, rows)


def test_evaluator_agrees_with_the_domain(loaded):
    problem = loaded("VRP", 4)
    problem.initialiseSolution(0)
    verdict = evaluate(load_instance(4), parse(problem.engine.text(0)))
    assert verdict == (problem.getFunctionValue(0), ())


@pytest.mark.parametrize(
    "instance",
    [
        sites(5, [DEPOT, [1, 1, 1, 0, 20, 0]]),
        sites(9, [DEPOT, *([x, 1, 1, 0, 30, 0] for x in range(6))]),
        sites(5, [DEPOT, *([x, 1, 5, 0, 30, 0] for x in range(4))]),
        sites(3, [[0, 0, 0, 0, 0, 0], *[[0, 0, 1, 0, 0, 0]] * 5]),
        sites(4, [[0, 0, 0, 0, 2e9, 0], *([x / 7, x % 3, 1, 0, 2e9, 0] for x in range(20))]),
    ],
    ids=["one customer", "one route", "full loads", "one spot", "no windows"],
)
def test_instances_that_stop_the_jar_stay_feasible(instance, twin_using, exercise):
    for call, text in exercise(twin_using("VRP", instance), 200):
        assert text is None or evaluate(instance, parse(text)) == (call.result, ())


@pytest.mark.java
@pytest.mark.parametrize(("width", "horizon"), [(1, 12), (3, 40), (20, 150)])
def test_ties_and_tight_windows_match_the_jar(width, horizon, twin_using, jar_reading, exercise):
    rows = crowded(1, width, horizon)
    lines = [" ".join(map(str, [number, *row])) for number, row in enumerate(rows)]
    jar = jar_reading("VRP", FIRST_FILE, "\n".join([*[""] * 4, "25 15", *[""] * 4, *lines]))
    assert exercise(twin_using("VRP", sites(15, rows)), 1500) == exercise(jar, 1500)


def test_swapping_tails_costs_every_pair_of_cuts(twin_using):
    """Two customers that fill a vehicle each: nothing can improve, and the JAR tries all."""
    problem = twin_using("VRP", sites(10, [DEPOT, [3, 4, 9, 0, 20, 0], [3, 0, 9, 0, 20, 0]]))
    problem.initialiseSolution(0)
    twin = problem.engine
    twin.work[:] = 0
    problem.applyHeuristic(8, 0, 1)
    work = dict(zip(twin.counters, twin.work, strict=True))
    # Both routes are copied as the parent, the trial and the result, and for 2 x 2 pairs of cuts.
    assert (work["routes_copied"], work["customers_copied"]) == (2 * (3 + 4), 2 * (3 + 4))
    assert work["arrivals"] == 2 * 4
