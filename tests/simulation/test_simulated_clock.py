import math

import pytest

from hyflex_bridge import HyFlexError, HyperHeuristic, SimulatedClock, load_agent, load_domain
from hyflex_bridge.backends import TWINS
from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.domains.solutions import SolutionKeeper
from hyflex_bridge.simulation.meter import Meter
from hyflex_bridge.simulation.prices import CALL, call_kinds, price_list


def twin(domain):
    problem = load_domain(domain, 1, "python")
    problem.loadInstance((DOMAINS[domain].training or (0,))[0])
    return problem


def simulate(agent, problem, milliseconds=1500, step_cost=None):
    agent.setClock(SimulatedClock(milliseconds, step_cost))
    agent.loadProblemDomain(problem)
    agent.run()
    return agent.getFitnessTrace(), problem.calls, agent.getTrace().elapsed()


@pytest.mark.parametrize("domain", TWINS)
def test_a_price_list_names_only_what_its_twin_counts(domain):
    problem, prices = twin(domain), price_list(domain)
    known = {CALL, *problem.engine.counters, *problem.engine.sizes()}
    assert set(prices) == set(call_kinds(problem.heuristics))
    for row in prices.values():
        assert row.keys() <= known
        assert row[CALL] > 0
        assert min(row.values()) > 0


@pytest.mark.parametrize("domain", TWINS)
def test_each_call_is_charged_its_prices_times_its_counts(domain):
    counted, charged = twin(domain), twin(domain)
    meter, prices, expected = Meter(charged), price_list(domain), 0.0
    calls = [("initialise", "initialiseSolution", 0), ("copy", "copySolution", 0, 1)]
    for h in range(counted.getNumberOfHeuristics()):
        alone = "-one-parent" * (h in counted.heuristics.crossover)
        calls += [(f"heuristic-{h}", "applyHeuristic", h, 0, 1, 1)]
        calls += [(f"heuristic-{h}{alone}", "applyHeuristic", h, 0, 1)]
    calls += [("compare", "compareSolutions", 0, 1), ("parameter", "setDepthOfSearch", 0.9)]
    counted.on_best = lambda slot: None
    for kind, method, *args in calls:
        counted.engine.work[:] = 0
        assert getattr(counted, method)(*args) == getattr(charged, method)(*args)
        amounts = dict(zip(counted.engine.counters, counted.engine.work, strict=True))
        amounts |= counted.engine.sizes() | {CALL: 1}
        expected += sum(price * amounts[name] for name, price in prices[kind].items()) / 1e9
        assert meter.seconds == pytest.approx(expected, rel=1e-9)


def test_calls_that_never_reach_java_are_free():
    problem = twin("SAT")
    problem.initialiseSolution(0)
    meter = Meter(problem)
    problem.getFunctionValue(0)
    problem.copySolution(0, 0)
    problem.setDepthOfSearch(problem.getDepthOfSearch())
    assert meter.seconds == 0


@pytest.mark.parametrize("domain", TWINS)
def test_a_run_repeats_exactly_even_while_its_solution_is_kept(domain):
    kind, problem = load_agent("fs-ils"), twin(domain)
    plain = simulate(kind(1), twin(domain))
    SolutionKeeper(problem, agent := kind(1), 0)
    assert simulate(agent, problem) == plain
    assert plain[2] >= 1500


class Repeater(HyperHeuristic):
    def solve(self, problem):
        problem.initialiseSolution(0)
        while not self.hasTimeExpired():
            problem.applyHeuristic(2, 0, 1)
        self.record = problem.getheuristicCallTimeRecord()


def test_the_agents_own_time_is_charged_for_each_step():
    problem = twin("SAT")
    *_, elapsed = simulate(Repeater(1), problem, 1000, step_cost=100_000)
    assert problem.steps == 10
    assert elapsed == pytest.approx(1000 + 1000 * problem.heuristic_seconds)


def test_the_time_record_is_simulated_too():
    simulate(agent := Repeater(1), twin("SAT"), 1000, step_cost=0)
    assert 980 <= agent.record[2] <= 1010


@pytest.mark.parametrize("cost", [-1, math.nan, math.inf, "5"])
def test_a_bad_step_cost_is_refused(cost):
    with pytest.raises(HyFlexError, match="number of microseconds"):
        SimulatedClock(1000, cost)


@pytest.mark.java
def test_the_jar_is_refused(loaded):
    with pytest.raises(HyFlexError, match="twins only"):
        simulate(Repeater(1), loaded("SAT", backend="java"))
