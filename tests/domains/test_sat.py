import numpy as np
import pytest

from hyflex_bridge.domains.sat.instance import Instance, load_instance
from hyflex_bridge.domains.sat.solution import evaluate, parse
from hyflex_bridge.errors import UsageError

FIRST_FILE = (
    "data/sat/sat07/crafted/Difficult/contest-02-03-04/contest02-Mat26.sat05-457.reshuffled-07.txt"
)
SMALL = Instance.of(3, [[1, 2], [-1], [-2, 3], [3, -3], [2, 2]])


def careless(variables, count):
    """Clauses of 1 to 5 literals, in which variables repeat with either sign."""
    rng = np.random.default_rng(count)
    literals = np.delete(np.arange(-variables, variables + 1), variables)
    return [rng.choice(literals, size).tolist() for size in rng.integers(1, 6, count)]


def test_evaluator_counts_broken_clauses():
    solution = parse("0:true 1:false 2:false ")
    assert solution == {"assignment": [True, False, False]}
    assert evaluate(SMALL, solution) == (2, ())
    assert evaluate(SMALL, {"assignment": [False, True, True]}) == (0, ())


def test_evaluator_wants_every_variable():
    assert evaluate(SMALL, {"assignment": [True]}).violations == ("1 values for 3 variables",)


@pytest.mark.parametrize("solution", [{}, [], {"assignment": "TTF"}, {"assignment": [1, 2, 0]}])
def test_evaluator_refuses_other_data(solution):
    with pytest.raises(UsageError, match="assignment"):
        evaluate(SMALL, solution)


@pytest.mark.parametrize(
    ("variables", "clauses", "message"),
    [(0, [], "not 0"), (2, [[1, -3]], "not -3"), (2, [[0]], "not 0"), (2, [[1], []], "Clause 2")],
)
def test_bad_formula_is_refused(variables, clauses, message):
    with pytest.raises(UsageError, match=message):
        Instance.of(variables, clauses)


def test_evaluator_agrees_with_the_domain(loaded):
    problem = loaded("SAT", 6)
    problem.initialiseSolution(0)
    verdict = evaluate(load_instance(6), parse(problem.engine.text(0)))
    assert verdict == (problem.getFunctionValue(0), ())


@pytest.mark.parametrize(
    "instance",
    [
        Instance.of(1, []),
        Instance.of(1, [[1], [-1]]),
        Instance.of(2, [[1, 1, 1, 1, 1], [-1, -1, -1], [2, -2]]),
        Instance.of(9, careless(9, 128)),
    ],
)
def test_every_value_is_right_on_a_tiny_formula(instance, twin_using, exercise):
    for call, text in exercise(twin_using("SAT", instance), 200):
        assert text is None or evaluate(instance, parse(text)) == (call.result, ())


@pytest.mark.java
@pytest.mark.parametrize(("variables", "count"), [(12, 14), (20, 150)], ids=["solvable", "hard"])
def test_repeats_and_tautologies_match_the_jar(variables, count, twin_using, jar_reading, exercise):
    clauses = careless(variables, count)
    lines = [f"p cnf {variables} {count}", *(" ".join(map(str, [*c, 0])) for c in clauses)]
    jar = jar_reading("SAT", FIRST_FILE, "\n".join(lines))
    twin = twin_using("SAT", Instance.of(variables, clauses))
    assert exercise(twin, 1500) == exercise(jar, 1500)
    assert twin.getHeuristicCallRecord() == jar.getHeuristicCallRecord()
    assert twin.bestSolutionToString() == jar.bestSolutionToString()
    assert (jar.getBestSolutionValue() == 0) == (count == 14)


def counted(twin, counter, *call):
    twin.work[:] = 0
    twin.apply(*call)
    return twin.work[twin.counters.index(counter)]


@pytest.mark.parametrize(
    ("heuristic", "evaluations", "trials"),
    [(0, 4, 2), (2, 7, 2), (3, 3, 0), (4, 2, 0), (5, 5, 2), (7, 23, 10), (8, 13, 10)],
)
def test_steps_are_those_of_whole_evaluations(twin_using, heuristic, evaluations, trials):
    # Each assignment breaks one of the 4 clauses, and reads 6 literals. Those of the first clause
    # are hard and the rest are echoes, which makes 1.5 + 0.4 * 4.5, or 3. A variable has 1 place.
    twin = twin_using("SAT", Instance.of(2, [[1, 2], [1, -2], [-1, 2], [-1, -2]])).engine
    twin.initialise(0)
    expected = evaluations * (4 + 6 + 3 + 8) + trials * 200 + 2 * 2 * 16
    assert counted(twin, "steps", heuristic, 0, 0) == expected


@pytest.mark.parametrize("upset", [(6, 0, 0), (0, 0, 1)], ids=["reinitialisation", "GSAT"])
def test_guesses_fall_on_a_familiar_solution_and_rise_after_an_upset(twin_using, upset):
    twin = twin_using("SAT", load_instance(6)).engine
    twin.initialise(0)
    first, *_, familiar = (counted(twin, "guesses", 4, 0, 1) for _ in range(30))
    assert 0 < familiar < first / 5
    twin.apply(*upset)
    assert counted(twin, "guesses", 4, 0, 1) > 2 * familiar


def test_each_loop_is_learnt_apart(twin_using):
    twin = twin_using("SAT", load_instance(6)).engine
    twin.initialise(0)
    *_, familiar = (counted(twin, "guesses", 4, 0, 1) for _ in range(30))
    # One more evaluation than a random flip's two, but in a loop that has not run yet.
    assert counted(twin, "guesses", 3, 0, 1) > 3 * familiar
