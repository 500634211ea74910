import numpy as np
import pytest

from hyflex_bridge.domains.knapsack.instance import Instance, load_instance
from hyflex_bridge.domains.knapsack.solution import evaluate, parse
from hyflex_bridge.domains.knapsack.twin import KnapsackTwin
from hyflex_bridge.errors import UsageError


def knapsack(capacity, profits, weights):
    return Instance(capacity, np.array(profits, dtype=np.int64), np.array(weights, dtype=np.int64))


def twin_of(instance, seed=1):
    twin = KnapsackTwin(seed)
    twin.use(instance)
    twin.initialise(0)
    return twin


def items(twin, slot):
    return parse(twin.text(slot))["items"]


SMALL = knapsack(10, [9, 6, 5, 1], [8, 4, 5, 1])


def test_evaluator_adds_profits():
    assert evaluate(SMALL, parse("knapsack: 2 3 4  (-12.0)")) == (-12.0, ())
    assert evaluate(SMALL, parse("knapsack:  (0.0)")) == (0.0, ())


@pytest.mark.parametrize(
    ("packed", "violation"),
    [
        ([1, 2], "the items weigh 12, over the capacity of 10"),
        ([4, 4], "item 4 is listed 2 times"),
        ([0], "item 0 is not one of 1-4"),
        ([5], "item 5 is not one of 1-4"),
    ],
)
def test_evaluator_names_the_violation(packed, violation):
    assert evaluate(SMALL, {"items": packed}).violations == (violation,)


@pytest.mark.parametrize("solution", [{}, [], {"items": "12"}, {"items": [1.5]}, {"items": [True]}])
def test_malformed_solution_is_refused(solution):
    with pytest.raises(UsageError, match="whole numbers under 'items'"):
        evaluate(SMALL, solution)


def test_other_text_is_refused():
    with pytest.raises(UsageError, match="KP solution"):
        parse("f0 -> l1")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ((5, [], []), "one or more items"),
        ((5, [1, 2], [1]), "2 profits and 1 weights"),
        ((-1, [1], [1]), "capacity"),
        ((5, [1], [-1]), "lowest weight"),
        ((5, [2**30, 2**30], [1, 1]), "sum of absolute profits"),
    ],
)
def test_bad_instance_is_refused(fields, message):
    with pytest.raises(UsageError, match=message):
        knapsack(*fields)


@pytest.mark.parametrize(
    ("heuristic", "expected"), [(1, [1]), (3, [4]), (11, [1, 4]), (12, [2, 3, 4])]
)
def test_greedy_heuristics_from_empty(heuristic, expected):
    twin = twin_of(SMALL)
    twin.apply(heuristic, 0, 1)
    assert items(twin, 1) == expected


def test_best_swap_takes_the_first_of_equal_gains_that_fit():
    twin = twin_of(knapsack(7, [1, 9, 5, 5], [1, 8, 7, 2]))
    twin.apply(3, 0, 0)
    assert twin.apply(5, 0, 0) == -5
    assert items(twin, 0) == [3]


@pytest.mark.parametrize(
    "instance",
    [
        knapsack(1, [3], [1]),
        knapsack(0, [3, 4], [1, 2]),
        knapsack(99, [3, 4, 5], [1, 2, 3]),
        knapsack(3, [0, -2, 5, 4, 1], [0, 1, 0, 3, 2]),
        knapsack(2**31 - 1, [2**30, 2**29, 7], [2**31 - 1, 2**30, 2**30]),
    ],
    ids=["one item", "nothing fits", "all fit", "zeros and losses", "32 bits"],
)
def test_degenerate_instances_stay_feasible_and_rightly_priced(instance):
    twin, rng = twin_of(instance), np.random.default_rng(1)
    twin.initialise(1)
    for _ in range(400):
        twin.intensity = rng.choice([0.0, 0.5, 1.0])
        heuristic, first, second, target = rng.integers([16, 2, 2, 2]).tolist()
        value = twin.cross(heuristic, first, second, target)
        assert evaluate(instance, parse(twin.text(target))) == (value, ())


@pytest.mark.java
def test_evaluator_agrees_with_the_jar(loaded):
    problem = loaded("KP", 0, backend="java")
    problem.initialiseSolution(0)
    value = problem.applyHeuristic(12, 0, 0)
    assert value < 0
    assert evaluate(load_instance(0), parse(problem.solutionToString(0))) == (value, ())


def test_a_fruitless_best_swap_counts_every_pair():
    """Items 1 and 4 are packed: four pairs, of which the two that take out item 4 do not fit."""
    twin = twin_of(SMALL)
    twin.apply(11, 0, 0)
    twin.work[:] = 0
    assert twin.apply(5, 0, 0) == -10
    counts = dict(zip(twin.counters, twin.work, strict=True))
    assert counts == {"written": (1 + 4) * 4, "scanned": 2 * 4, "compared": 2 * 4}
