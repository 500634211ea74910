import numpy as np
import pytest

from hyflex_bridge.domains.flow_shop.instance import Instance, load_instance
from hyflex_bridge.domains.flow_shop.solution import evaluate, parse
from hyflex_bridge.errors import UsageError

SMALL = Instance(np.array([[3, 2], [1, 4], [2, 1]]))


def random_shop(jobs, machines, longest=9):
    return Instance(np.random.default_rng(jobs).integers(longest + 1, size=(jobs, machines)))


def jar_using(instance, loaded):
    import jpype

    problem = loaded("FS", backend="java")
    shop = problem.engine._get("probInstance")
    jobs, machines = map(jpype.JInt, instance.times.shape)
    times = jpype.JArray.of(instance.times.astype(np.int32))
    for name, value in {"n": jobs, "m": machines, "processingTimes": times}.items():
        field = shop.getClass().getDeclaredField(name)
        field.setAccessible(True)
        field.set(shop, value)
    return problem


def test_evaluator_finds_the_makespan():
    # The first machine ends jobs at 1, 4 and 6, and the second at 5, 7 and 8.
    assert evaluate(SMALL, parse("Cmax = 8.0\n 1 0 2")) == (8, ())
    assert evaluate(SMALL, {"jobs": [2, 0, 1]}) == (11, ())


@pytest.mark.parametrize(
    ("jobs", "violations"),
    [
        ([0, 1, 1], ("job 1 is listed 2 times", "job 2 is missing")),
        ([0, 1, 2, -1], ("job -1 is not one of 0-2",)),
        ([], ("job 0 is missing", "job 1 is missing", "job 2 is missing")),
    ],
)
def test_evaluator_names_the_violations(jobs, violations):
    assert evaluate(SMALL, {"jobs": jobs}).violations == violations


@pytest.mark.parametrize("text", ["", "Cost = 8.0\n 1 0 2", "Cmax = 8.0\n 1 x 2"])
def test_other_text_is_refused(text):
    with pytest.raises(UsageError, match="Cmax"):
        parse(text)


def test_bad_instance_is_refused(twin_using):
    with pytest.raises(UsageError, match="jobs by machines"):
        Instance(SMALL.times[:0])
    with pytest.raises(UsageError, match="not -4"):
        Instance(-SMALL.times)
    with pytest.raises(UsageError, match="Makespans must stay below"):
        twin_using("FS", Instance(SMALL.times * 2**60))


def test_damaged_instance_is_cut_to_its_first_row():
    times = load_instance(10).times
    assert (times.shape, times.max()) == ((200, 20), 1050)


@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (2, 1), (3, 2), (32, 3)])
def test_tiny_shops_are_rightly_priced(twin_using, exercise, shape):
    instance = random_shop(*shape)
    made = [(call, text) for call, text in exercise(twin_using("FS", instance), 300) if text]
    assert len(made) == 300
    for call, text in made:
        assert evaluate(instance, parse(text)) == (call.result, ())


@pytest.mark.parametrize("heuristic", [7, 8])
def test_no_reinsertion_improves_a_descent(twin_using, heuristic):
    instance = random_shop(34, 5, longest=99)
    twin = twin_using("FS", instance).engine
    twin.initialise(0)
    shuffled = twin.apply(2, 0, 0)
    value = twin.apply(heuristic, 0, 0)
    assert value < shuffled
    for old, new in np.ndindex(34, 34):
        jobs = parse(twin.text(0))["jobs"]
        jobs.insert(new, jobs.pop(old))
        assert evaluate(instance, {"jobs": jobs}).objective >= value


@pytest.mark.java
@pytest.mark.parametrize(
    ("jobs", "machines", "longest"),
    [(2, 2, 9), (5, 1, 9), (31, 4, 2), (32, 3, 0), (33, 35, 9), (64, 5, 9), (40, 6, 10**6)],
    ids=["two", "one machine", "ties", "all zero", "many machines", "full lanes", "wide times"],
)
def test_twin_equals_the_jar_on_other_shops(loaded, twin_using, exercise, jobs, machines, longest):
    instance = random_shop(jobs, machines, longest)
    assert exercise(twin_using("FS", instance), 300) == exercise(jar_using(instance, loaded), 300)


@pytest.mark.parametrize(("heuristic", "jobs"), [(7, 34), (8, 34), (9, 17)])
def test_skipped_search_counts_what_a_real_one_does(twin_using, heuristic, jobs):
    twin = twin_using("FS", random_shop(34, 5)).engine
    twin.set_depth(0.5)
    twin.initialise(0)
    twin.apply(7, 0, 0)
    for settled in (1, 0):
        twin.slots[0].settled = settled
        twin.work[:] = 0
        twin.apply(heuristic, 0, 1)
        work = dict(zip(twin.counters, twin.work, strict=True))
        assert (work["places"], work["cells"]) == (jobs * 34, jobs * 34 * 5)
