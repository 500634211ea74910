import math

import numpy as np
import pytest

from hyflex_bridge.domains.bin_packing.instance import Instance, load_instance
from hyflex_bridge.domains.bin_packing.solution import evaluate, parse
from hyflex_bridge.errors import UsageError

FIRST_FILE = "data/binpacking/falkenauer/falk1000-1.txt"


def pieces(capacity, sizes):
    return Instance(capacity, np.array(sizes, dtype=float))


SMALL = pieces(10, [6, 4, 2.5, 2.5])


def test_evaluator_averages_squared_fullness():
    solution = parse("0 [100.0]  [60.0, 40.0, ] \n1 [50.0]  [25.0, 25.0, ] \n2 [0.0]  [] \n")
    assert solution == {"bins": [[6, 4], [2.5, 2.5]]}
    assert evaluate(SMALL, solution) == (1 - (1 + 0.25) / 2, ())


@pytest.mark.parametrize(
    ("bins", "violation"),
    [
        ([[4], [6, 2.5, 2.5]], "bin 1 holds 11.0, over the capacity of 10"),
        ([[6, 4], [2.5]], "1 pieces of size 2.5 are packed, not 2"),
        ([[6, 4], [2.5, 2.5, 1]], "1 pieces of size 1.0 are packed, not 0"),
    ],
)
def test_evaluator_names_the_violation(bins, violation):
    assert evaluate(SMALL, {"bins": bins}).violations == (violation,)


def test_packing_nothing_is_infeasible():
    assert not evaluate(SMALL, {"bins": [[]]}).feasible


@pytest.mark.parametrize("bins", [None, [6, 4], [["6"]], [[-1]], [[math.nan]], [[10**400]]])
def test_evaluator_refuses_other_data(bins):
    with pytest.raises(UsageError, match="bins"):
        evaluate(SMALL, {"bins": bins})


@pytest.mark.parametrize(
    ("capacity", "sizes", "message"),
    [(0, [1], "not 0"), (5, [], "1 piece"), (5, [6], "not 6"), (5, [0], "not 0")],
)
def test_bad_instance_is_refused(capacity, sizes, message):
    with pytest.raises(UsageError, match=message):
        pieces(capacity, sizes)


def test_evaluator_agrees_with_the_domain(loaded):
    problem = loaded("BP", 3)
    problem.initialiseSolution(0)
    verdict = evaluate(load_instance(3), parse(problem.engine.text(0)))
    assert verdict == (pytest.approx(problem.getFunctionValue(0)), ())


@pytest.mark.parametrize(
    "instance",
    [
        pieces(5, [5]),
        pieces(10, [1, 2, 3]),
        pieces(10, [3] * 8),
        pieces(10, [6, 7, 8, 10]),
        pieces(1, np.random.default_rng(1).integers(1, 60, 40) / 100),
        pieces(0.03, np.random.default_rng(1).integers(1, 20, 40) / 1000),
    ],
    ids=["one piece", "one bin", "one size", "no pairs", "hundredths", "inexact sums"],
)
def test_instances_that_stop_the_jar_stay_feasible(instance, twin_using, exercise):
    for call, text in exercise(twin_using("BP", instance), 300):
        assert text is None or evaluate(instance, parse(text)) == (pytest.approx(call.result), ())


@pytest.mark.java
@pytest.mark.parametrize(("capacity", "largest"), [(12, 12), (20, 7)])
def test_many_equally_full_bins_keep_the_jars_order(
    capacity, largest, twin_using, jar_reading, exercise
):
    sizes = np.random.default_rng(1).integers(1, largest + 1, 100).tolist()
    text = "\n".join(["ties", "0", f" {capacity} {len(sizes)}", *map(str, sizes)])
    jar, twin = jar_reading("BP", FIRST_FILE, text), twin_using("BP", pieces(capacity, sizes))
    assert exercise(twin, 1000) == exercise(jar, 1000)
    assert twin.bestSolutionToString() == jar.bestSolutionToString()


def test_a_search_with_nothing_to_gain_costs_its_sorts(twin_using):
    problem = twin_using("BP", pieces(10, [6, 7, 8, 10]))
    problem.initialiseSolution(0)
    twin = problem.engine
    twin.work[:] = 0
    problem.applyHeuristic(6, 0, 1)
    # Ten searches, eleven sorts of four readings, and five readings to check and evaluate. The
    # JAR keeps a fifth, empty bin, and copies the parent and the result.
    passes = 10 + 11 * 4 + 5
    assert dict(zip(twin.counters, twin.work, strict=True)) == {
        "bins_copied": 2 * 5,
        "pieces_copied": 2 * 4,
        "bins_read": passes * 5,
        "pieces_read": passes * 4,
        "lookups": 0,
    }
