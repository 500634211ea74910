import numpy as np
import pytest
from scipy.spatial import KDTree

from hyflex_bridge.domains.tsp.instance import Instance
from hyflex_bridge.domains.tsp.solution import evaluate, parse
from hyflex_bridge.domains.tsp.twin import TspTwin
from hyflex_bridge.errors import UsageError


def map_of(coordinates):
    """Short lists of neighbours are filled up with city 0, as the JAR's would be."""
    coordinates = np.array(coordinates, float)
    nearest = KDTree(coordinates).query(coordinates, k=9)[1][:, 1:]
    return Instance(coordinates, nearest % len(coordinates))


def random_map(size, extent):
    """A small extent gives ties, and cities in one spot."""
    return map_of(np.random.default_rng(size).integers(extent, size=(size, 2)))


RECTANGLE = map_of([[0, 0], [3, 0], [3, 4], [0, 4]])


def twin_of(instance):
    twin = TspTwin(1)
    twin.use(instance)
    return twin


def jar_of(instance, loaded):
    import jpype

    engine = loaded("TSP", backend="java").engine
    cities = engine.java.instance
    cities.numbCities = len(instance.coordinates)
    tables = {"coordinates": instance.coordinates, "nearestCities": instance.nearest.astype("i4")}
    for name, table in tables.items():
        field = cities.getClass().getDeclaredField(name)
        field.setAccessible(True)
        field.set(cities, jpype.JArray.of(table))
    return engine


def random_walk(engine, steps=400):
    """The objective, the target's text and the source's after each of some random calls."""
    rng = np.random.default_rng(1)
    for slot in range(2):
        yield engine.initialise(slot), engine.text(slot), ""
    for _ in range(steps):
        engine.set_intensity(rng.choice([0.0, 0.3, 1.0]))
        engine.set_depth(rng.choice([0.0, 0.3, 1.0]))
        heuristic, first, second, target = rng.integers([13, 2, 2, 2]).tolist()
        value = engine.cross(heuristic, first, second, target)
        yield value, engine.text(target), engine.text(first)


def test_evaluator_closes_the_tour():
    assert evaluate(RECTANGLE, parse("Cost = 14.0\n 0 1 2 3")) == (3 + 4 + 3 + 4, ())
    assert evaluate(RECTANGLE, {"tour": [0, 2, 1, 3]}) == (5 + 4 + 5 + 4, ())


@pytest.mark.parametrize(
    ("tour", "violations"),
    [
        ([0, 1, 2, 2], ("city 2 is listed 2 times", "city 3 is missing")),
        ([0, 1, 2, 3, 4], ("city 4 is not one of 0-3",)),
        ([], tuple(f"city {city} is missing" for city in range(4))),
    ],
)
def test_evaluator_names_the_violations(tour, violations):
    assert evaluate(RECTANGLE, {"tour": tour}).violations == violations


def test_bad_instance_is_refused():
    coordinates, nearest = RECTANGLE.coordinates, RECTANGLE.nearest
    with pytest.raises(UsageError, match="8 neighbours"):
        Instance(coordinates, nearest[:, :3])
    with pytest.raises(UsageError, match="not nan"):
        Instance(coordinates * np.nan, nearest)
    with pytest.raises(UsageError, match="cities 0-3, not 4"):
        Instance(coordinates, np.full_like(nearest, 4))


@pytest.mark.parametrize("size", [1, 2, 3, 4, 9, 40])
def test_tiny_maps_are_rightly_priced(size):
    instance = random_map(size, 100)
    for value, text, _ in random_walk(twin_of(instance)):
        assert evaluate(instance, parse(text)) == (value, ())


@pytest.mark.parametrize("target", [0, 1], ids=["in place", "elsewhere"])
def test_search_rearranges_the_best_solution_while_its_slot_holds_it(loaded, target):
    problem = loaded("TSP", backend="python")
    problem.initialiseSolution(0)
    before = problem.bestSolutionToString()
    problem.engine.apply(6, 0, target)  # below the domain, which would note a new best
    after = problem.bestSolutionToString()
    assert after != before
    assert after.splitlines()[0] == before.splitlines()[0]


@pytest.mark.java
def test_best_solution_is_shared_with_its_slot_just_as_in_the_jar(loaded):
    seen = {}
    for backend in ("java", "python"):
        problem, rng = loaded("TSP", backend=backend), np.random.default_rng(2)
        problem.initialiseSolution(0)
        problem.copySolution(0, 1)
        seen[backend] = []
        for _ in range(150):
            problem.applyHeuristic(rng.choice([0, 6, 7, 8, 9]), *rng.integers(2, size=2))
            texts = map(problem.solutionToString, range(2))
            seen[backend].append((problem.bestSolutionToString(), *texts))
    assert seen["python"] == seen["java"]


@pytest.mark.java
@pytest.mark.parametrize(
    ("size", "extent"),
    [(2, 9), (3, 9), (4, 99), (5, 99), (8, 99), (9, 99), (20, 1), (64, 3), (150, 12), (300, 999)],
)
def test_twin_equals_the_jar_on_other_maps(loaded, size, extent):
    instance = random_map(size, extent)
    assert list(random_walk(twin_of(instance))) == list(random_walk(jar_of(instance, loaded)))


@pytest.mark.java
@pytest.mark.slow
@pytest.mark.parametrize("size", [5000, 5001, 2**15, 2**15 + 1])
def test_twin_equals_the_jar_where_either_changes_its_data_structure(loaded, size):
    instance = random_map(size, 10**6)
    seen = []
    for engine in (twin_of(instance), jar_of(instance, loaded)):
        engine.initialise(0)
        values = [
            engine.apply(heuristic, step % 2, 1 - step % 2)
            for step, heuristic in enumerate([6, 4, 7, 8])
        ]
        seen.append((values, engine.text(0), engine.text(1)))
    assert seen[0] == seen[1]


def work_of(twin, heuristic, source, target):
    twin.work[:] = 0
    twin.apply(heuristic, source, target)
    return {name: count for name, count in zip(twin.counters, twin.work, strict=True) if count}


def test_three_opt_counts_the_trials_on_a_circle():
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    twin = twin_of(map_of(np.column_stack([np.cos(angles), np.sin(angles)])))
    twin.initialise(0)
    # Of the four cities on each side, the two just before are not tried. The paths to those after
    # hold 2-5 cities, and those to the other two leave out 2 and 3. Each flip is undone.
    expected = {"visits": 20, "trials": 20 * 6, "reversed": 20 * 2 * (2 + 3 + 4 + 5 + 2 + 3)}
    assert work_of(twin, 8, 0, 1) == expected


@pytest.mark.parametrize("size", [200, 5001])
@pytest.mark.parametrize("heuristic", [6, 7, 8])
def test_skipped_search_counts_what_a_real_one_does(size, heuristic):
    twin = twin_of(random_map(size, 10**6))
    twin.initialise(0)
    while not twin.slots[0].settled:
        twin.apply(heuristic, 0, 0)
    skipped = work_of(twin, heuristic, 0, 1)
    twin.slots[0].settled = 0
    assert work_of(twin, heuristic, 0, 1) == skipped != {}
