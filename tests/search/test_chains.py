from itertools import chain, count, repeat

import numpy as np
import pytest

from hyflex_bridge import StepClock
from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.errors import UsageError
from hyflex_bridge.heuristics import Heuristics
from hyflex_bridge.search.actions import action_space
from hyflex_bridge.search.chains import Chains
from hyflex_bridge.search.params import ChainParams

RUIN, CROSS, MUTATE, SEARCH = range(4)


def started(problem, budget=10_000, lines=1, expired=None, **params):
    clock = StepClock(budget)
    clock.start(problem)
    params = ChainParams.parse({"initial_solutions": 1, "extension": "none"} | params)
    chains = Chains(problem, clock, np.random.default_rng(1), params, lines, expired)
    chains.start()
    return chains


def sources(problem):
    return [parents[0] for parents in problem.engine.parents]


@pytest.mark.parametrize(
    ("name", "size"), [("SAT", 29), ("BP", 22), ("PS", 24), ("FS", 31), ("TSP", 25), ("VRP", 24)]
)
def test_the_extended_spaces_have_the_sizes_in_the_thesis(scripted, name, size):
    problem = scripted([], [], DOMAINS[name].heuristics)
    assert len(set(action_space(problem.heuristics, "extended"))) == size
    assert len(action_space(problem.heuristics)) == problem.getNumberOfHeuristics()


def test_an_extended_action_sets_its_levels(scripted):
    heuristics = Heuristics(mutation=(0,), local_search=(1,), use_intensity=(0,), use_depth=(1,))
    problem = scripted([9], repeat(9), heuristics)
    chains = started(problem, action_space="extended")
    for action in (2, 3, 1):
        chains.step(action)
    assert problem.engine.levels == [(0.6, 0.2), (0.2, 0.1), (0.2, 0.2)]


def test_a_search_starts_from_the_best_initial_solution(scripted):
    problem = scripted([70, 50, 60, 80], repeat(99))
    started(problem, initial_solutions=4).step(CROSS)
    assert problem.engine.parents == [(50, 50)]


def test_initialising_stops_when_the_time_is_up(scripted):
    problem = scripted(count(), [])
    started(problem, expired=lambda: True, initial_solutions=10)
    assert problem.engine.initialised == 1


def test_a_chain_accepts_all_steps_and_is_kept_only_if_it_improves(scripted):
    problem = scripted([100], [130, 120, 100, 140, 90, 95])
    chains = started(problem, chain_length=3)
    ends = [chains.step(MUTATE)[1] for _ in range(6)]
    assert ends == [False, False, True, False, True, False]
    assert sources(problem) == [100, 130, 120, 100, 140, 90]
    assert chains.best == 90


def test_partners_are_earlier_incumbents(scripted):
    problem = scripted([100], chain(range(99, 59, -1), repeat(500)))
    chains = started(problem, chain_length=2)
    for action in [MUTATE] * 40 + [CROSS] * 200:
        chains.step(action)
    partners = {parents[1] for parents in problem.engine.parents[40:]}
    assert len(partners) == 5
    assert min(partners) == 60
    assert max(partners) < 100


def test_a_reset_starts_anew_and_the_end_returns_to_the_best(scripted):
    problem = scripted(count(100, 10), repeat(500))
    chains = started(problem, budget=1000, chain_length=1, reset_wait=1)
    for _ in range(1000):
        chains.step(CROSS)
    expected = [value for value in range(100, 170, 10) for _ in range(100)] + [100] * 300
    assert sources(problem) == expected
    assert problem.engine.parents[150] == (110, 110)


def test_lines_keep_their_own_incumbents_and_share_the_best(scripted):
    problem = scripted([200, 100], [90, 150, 500, 500])
    chains = started(problem, lines=2, chain_length=1, reward="530")
    rewards = []
    for line in (0, 1, 0, 1):
        chains.switch(line)
        rewards.append(chains.step(MUTATE)[0])
    assert sources(problem) == [100, 200, 90, 150]
    assert rewards == [5, 3, 0, 0]


@pytest.mark.parametrize("action", [-1, 4])
def test_a_bad_action_is_refused(scripted, action):
    with pytest.raises(UsageError, match=f"0-3, not {action}"):
        started(scripted([1], [])).step(action)
