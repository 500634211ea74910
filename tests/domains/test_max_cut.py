import numpy as np
import pytest

from hyflex_bridge.domains.max_cut.instance import Instance, load_instance
from hyflex_bridge.domains.max_cut.solution import evaluate, parse
from hyflex_bridge.domains.max_cut.twin import MaxCutTwin
from hyflex_bridge.errors import UsageError


def graph(vertices, *edges):
    rows = np.array(edges, dtype=np.int64).reshape(-1, 3)
    return Instance(vertices, rows[:, :2] - 1, rows[:, 2])


def twin_of(instance, seed=1):
    twin = MaxCutTwin(seed)
    twin.use(instance)
    twin.initialise(0)
    return twin


SQUARE = graph(4, (1, 2, 5), (2, 3, -2), (3, 4, 7), (4, 1, 1))


def test_evaluator_adds_the_crossing_edges():
    assert evaluate(SQUARE, parse("partition 1: 1 3 \npartition 2: 2 4 \n (-11.0)")) == (-11.0, ())
    assert evaluate(SQUARE, parse("partition 1: \r\npartition 2: 1 2 3 4 \r\n (0.0)")) == (0.0, ())


@pytest.mark.parametrize(
    ("second", "violation"),
    [
        ([3], "vertex 4 is in neither partition"),
        ([2, 3, 4], "vertex 2 is listed 2 times"),
        ([3, 4, 5], "vertex 5 is not one of 1-4"),
    ],
)
def test_evaluator_names_the_violation(second, violation):
    verdict = evaluate(SQUARE, {"partition_1": [1, 2], "partition_2": second})
    assert verdict.violations == (violation,)


def test_malformed_solution_is_refused():
    with pytest.raises(UsageError, match="under 'partition_2'"):
        evaluate(SQUARE, {"partition_1": [1, 2]})
    with pytest.raises(UsageError, match="MAC solution"):
        parse("partition 1: 1 2")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ((0,), "one or more vertices"),
        ((2, (1, 3, 1)), "vertices 1-2, not 3"),
        ((2, (1, 2, 2**30), (1, 2, -(2**30))), "sum to at most"),
    ],
)
def test_bad_instance_is_refused(fields, message):
    with pytest.raises(UsageError, match=message):
        graph(*fields)


@pytest.mark.parametrize(
    "instance",
    [
        graph(1),
        graph(3),
        graph(2, (1, 1, 4), (1, 2, 3), (2, 1, -1), (1, 2, 2)),
        graph(3, (1, 2, -1), (2, 3, -1)),
        graph(3, (1, 2, 2**31 - 2), (2, 3, -1)),
        SQUARE,
    ],
    ids=["one vertex", "no edges", "loop and parallels", "best uncut", "32 bits", "square"],
)
def test_degenerate_graphs_stay_whole_and_rightly_priced(instance):
    twin, rng = twin_of(instance), np.random.default_rng(1)
    twin.initialise(1)
    for _ in range(300):
        twin.intensity, twin.depth = rng.choice([0.0, 0.5, 1.0], 2)
        heuristic, first, second, target = rng.integers([10, 2, 2, 2]).tolist()
        value = twin.cross(heuristic, first, second, target)
        assert evaluate(instance, parse(twin.text(target))) == (value, ())


def test_pair_search_takes_a_place_in_the_list_for_a_vertex():
    """With one neighbour each, 3 and 4 are paired with vertex 1, and never with each other."""
    twin = twin_of(graph(4, (3, 4, 1)))
    twin.intensity = 0.0
    while twin.apply(3, 0, 0) < 0:
        pass
    before = set(parse(twin.text(0))["partition_1"])
    assert twin.apply(2, 0, 0) == -1
    assert before ^ set(parse(twin.text(0))["partition_1"]) == {1, 3}


@pytest.mark.java
def test_evaluator_agrees_with_the_jar(loaded):
    problem = loaded("MAC", 0, backend="java")
    problem.initialiseSolution(0)
    verdict = evaluate(load_instance(0), parse(problem.solutionToString(0)))
    assert verdict == (problem.getFunctionValue(0), ())


@pytest.mark.parametrize("heuristic", [0, 1])
def test_a_fruitless_climb_counts_every_move(heuristic):
    """Four moves, each on a copy of 16 bytes, and each reading two neighbours twice."""
    twin = twin_of(SQUARE)
    twin.apply(heuristic, 0, 0)
    twin.work[:] = 0
    twin.apply(heuristic, 0, 0)
    counts = dict(zip(twin.counters, twin.work, strict=True))
    assert counts == {"written": 64, "scanned": 0, "arcs_read": 16, "coins": 0}
