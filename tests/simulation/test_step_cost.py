import tomllib
from importlib.resources import files
from types import SimpleNamespace

import pytest

from hyflex_bridge import HyperHeuristic, load_agent
from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.registry import registered_agents
from hyflex_bridge.simulation import step_cost, trial


@pytest.fixture(autouse=True)
def empty_cache_of_costs(monkeypatch, tmp_path):
    monkeypatch.setattr(step_cost, "cache_dir", lambda _, name: tmp_path / name)
    monkeypatch.setattr(step_cost, "_measured", {})


def known(name, **params):
    kind = load_agent(name)
    return step_cost.known_step_cost(kind, kind.Params.parse(params))


def test_every_built_in_agent_declares_a_cost():
    assert all(known(name) > 0 for name in registered_agents())


def test_each_costly_parameter_is_some_agents():
    table = tomllib.loads((files("hyflex_agents") / "step_costs.toml").read_text())
    fields = {key for name in registered_agents() for key in load_agent(name).Params.model_fields}
    assert set(table["costly"]) <= fields


def test_a_declared_cost_holds_until_a_costly_parameter_changes():
    assert known("ds-rl", epsilon=0.01, engine="numba") == known("ds-rl")
    assert known("ds-rl", engine="torch") is None


def test_a_subclass_does_not_inherit_a_declared_cost():
    class TsIls(load_agent("ts-ils")):
        pass

    assert step_cost.known_step_cost(TsIls, TsIls.Params()) is None


def test_the_first_of_two_measurements_holds_until_the_code_changes(agent_file, tmp_path):
    kind = load_agent(f"{tmp_path}/{agent_file('pass')}")
    assert [step_cost.keep(kind, kind.Params(), cost) for cost in (7.0, 9.0)] == [7.0, 7.0]
    step_cost._measured.clear()
    assert step_cost.known_step_cost(kind, kind.Params()) == 7.0
    agent_file("pass  # edited")
    assert step_cost.known_step_cost(kind, kind.Params()) is None


def test_a_trial_counts_neither_heuristics_nor_what_is_done_once(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(trial, "time", SimpleNamespace(thread_time=lambda: now[0]))
    monkeypatch.setattr(trial, "yardstick", lambda: trial.YARDSTICK_SECONDS / 3)

    class Ponderer(HyperHeuristic):
        def solve(self, problem):
            problem.charge = lambda kind: now.append(now.pop() + 0.02)  # inside each heuristic
            now[0] += 5
            problem.initialiseSolution(0)
            while not self.hasTimeExpired():
                now[0] += 0.004
                problem.applyHeuristic(3, 0, 0)
            now[0] += 5

    assert trial.measure(Ponderer, Ponderer.Params(), DOMAINS["SAT"]) == 3 * 4000


def test_an_agent_that_cannot_be_made_again_is_asked_for_its_cost():
    class Picky(load_agent("ts-ils")):
        def __init__(self, seed, needed):
            super().__init__(seed)

    with pytest.raises(ValueError, match="give SimulatedClock a step_cost"):
        step_cost.step_cost_here(Picky, Picky.Params(), DOMAINS["SAT"])
