from itertools import combinations

import numpy as np
import pytest

from hyflex_bridge.domains.qap.instance import Instance, load_instance
from hyflex_bridge.domains.qap.solution import evaluate, parse
from hyflex_bridge.domains.qap.twin import QapTwin
from hyflex_bridge.errors import UsageError

SMALL = Instance(
    np.array([[0, 2, 0], [1, 0, 3], [0, 0, 4]]), np.array([[1, 5, 6], [7, 0, 8], [9, 2, 0]])
)


def lopsided(size):
    """Neither matrix is symmetric, and neither has a constant diagonal."""
    return Instance(*np.random.default_rng(size).integers(-3, 20, (2, size, size)))


def twin_of(instance, seed=1):
    twin = QapTwin(seed)
    twin.use(instance)
    twin.initialise(0)
    return twin


def test_evaluator_multiplies_flows_by_distances():
    solution = parse("f0 -> l1\nf1 -> l2\nf2 -> l0\n\n (49.0)")
    assert evaluate(SMALL, solution) == (2 * 8 + 1 * 2 + 3 * 9 + 4 * 1, ())


@pytest.mark.parametrize(
    ("locations", "violation"),
    [
        ([0, 1, 1], "location 1 is listed 2 times"),
        ([0, 1, -1], "location -1 is not one of 0-2"),
        ([0, 1], "2 locations are listed for 3 facilities"),
        ([], "0 locations are listed for 3 facilities"),
    ],
)
def test_evaluator_names_the_violation(locations, violation):
    assert evaluate(SMALL, {"locations": locations}).violations == (violation,)


@pytest.mark.parametrize("text", ["", "f1 -> l0\nf0 -> l1"])
def test_other_text_is_refused(text):
    with pytest.raises(UsageError, match="QAP solution"):
        parse(text)


def test_bad_instance_is_refused():
    with pytest.raises(UsageError, match="square matrices"):
        Instance(SMALL.flows, SMALL.distances[:2])
    with pytest.raises(UsageError, match="at most"):
        Instance(SMALL.flows * 2**25, SMALL.distances * 2**25)


@pytest.mark.parametrize("size", [1, 2, 3, 12])
def test_any_matrices_are_rightly_priced(size):
    instance = lopsided(size)
    twin, rng = twin_of(instance), np.random.default_rng(1)
    twin.initialise(1)
    for _ in range(200):
        twin.intensity = rng.choice([0.0, 0.5, 1.0])
        heuristic, first, second, target = rng.integers([9, 2, 2, 2]).tolist()
        value = twin.cross(heuristic, first, second, target)
        assert evaluate(instance, parse(twin.text(target))) == (value, ())


@pytest.mark.parametrize("heuristic", [0, 1])
def test_no_swap_improves_a_descent(heuristic):
    instance = lopsided(12)
    twin = twin_of(instance)
    value = twin.apply(heuristic, 0, 0)
    for first, second in combinations(range(12), 2):
        places = parse(twin.text(0))["locations"]
        places[first], places[second] = places[second], places[first]
        assert evaluate(instance, {"locations": places}).objective >= value


def test_rebuilding_one_twin_does_not_change_another_on_the_same_instance():
    """Greedy rebuilding reorders ties for good, so that order must not live in the instance."""
    instance = Instance(np.ones((8, 8), dtype=np.int64), lopsided(8).distances)
    texts = []
    for _ in range(2):
        twin = twin_of(instance)
        twin.intensity = 1.0
        twin.apply(5, 0, 0)
        texts.append(twin.text(0))
    assert texts[0] == texts[1]


@pytest.mark.java
def test_evaluator_agrees_with_the_jar_on_asymmetric_flows(loaded):
    problem = loaded("QAP", 5, backend="java")
    problem.initialiseSolution(0)
    verdict = evaluate(load_instance(5), parse(problem.solutionToString(0)))
    assert verdict == (problem.getFunctionValue(0), ())


@pytest.mark.parametrize("heuristic", [0, 1])
def test_a_fruitless_descent_counts_every_swap(heuristic):
    twin = twin_of(lopsided(12))
    twin.apply(heuristic, 0, 0)
    twin.work[:] = 0
    twin.apply(heuristic, 0, 0)
    assert twin.work.tolist() == [66 * 4 * 12]
