import gc
import time
import warnings
import weakref

import numpy as np
import pytest

from hyflex_agents.acceptance.late import LateAcceptance
from hyflex_bridge import Domain, StepClock, load_domain
from hyflex_bridge.errors import StateError, UsageError
from hyflex_bridge.own_domain import crossover, local_search, mutation
from hyflex_bridge.search.agent import ChainAgent

gymnasium = pytest.importorskip("gymnasium")

ID = "hyflex_bridge.gym:HyFlex-v0"
BACKENDS = [pytest.param("java", marks=pytest.mark.java), "python"]
UP, DOWN, STAY, MIX, SLOW_DOWN = range(5)


class Ladder(Domain):
    """A solution is its own objective, and starts at 100 plus the instance."""

    instances = 3

    def load_instance(self, instance):
        self.top = 100 + instance

    def read_instance(self, path):
        self.top = int(path.read_text())

    def construct(self):
        return self.top

    def objective(self, rung):
        return rung

    @mutation
    def up(self, rung):
        return rung + 2

    @local_search
    def down(self, rung):
        return rung - 1

    @mutation
    def stay(self, rung):
        return rung

    @crossover
    def mix(self, first, second):
        return first + second

    @local_search
    def slow_down(self, rung, depth):
        burn(0.06)
        return rung - 10 * depth


def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def ladder(**arguments):
    env = gymnasium.make(ID, domain=Ladder, **arguments)
    env.reset(seed=1)
    return env


def objectives(env, actions):
    return [env.step(action)[4]["objective"] for action in actions]


def play(env, seed, steps=12):
    observation, _ = env.reset(seed=seed)
    results = [env.step(step % env.action_space.n) for step in range(steps)]
    return observation.tolist(), [(o.tolist(), r, info["objective"]) for o, r, *_, info in results]


@pytest.mark.parametrize(
    "arguments",
    [
        pytest.param({"domain": "SAT", "instance": 0, "max_steps": 50}, marks=pytest.mark.java),
        {"domain": "FS", "backend": "python", "instances": [0, 1], "initial_solutions": 1},
        {"domain": Ladder, "acceptance": "no-worse", "mask": "last-rl", "features": "all"},
        {"domain": Ladder, "max_seconds": 5, "normalisation": "zscore", "mask": "ts-ils"},
    ],
)
def test_gymnasiums_own_check_passes_without_a_warning(arguments):
    from gymnasium.utils.env_checker import check_env

    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(gymnasium.make(ID, **arguments).unwrapped)


@pytest.mark.java
def test_a_seed_gives_one_episode_on_both_backends():
    java, python = (
        gymnasium.make(ID, domain="FS", backend=backend, initial_solutions=1)
        for backend in ("java", "python")
    )
    assert play(java, 1) == play(python, 1) != play(python, 2)
    assert play(python, None) == (play(python, 2), play(python, None))[1] != play(python, None)


def test_an_agent_sees_what_the_environment_shows():
    env = gymnasium.make(ID, domain="FS", backend="python", max_steps=15, initial_solutions=2)
    seen = []

    class Cycle(ChainAgent):
        def solve(self, problem):
            self.chains.start()
            for action in range(15):
                reward, _ = self.chains.step(action)
                seen.append((self.chains.tracker.observation.tolist(), reward, self.chains.value))

    seed = env.reset(seed=3)[1]["seed"]
    problem, agent = load_domain("FS", seed, "python"), Cycle(seed, initial_solutions=2)
    problem.loadInstance(0)
    agent.setClock(StepClock(15))
    agent.loadProblemDomain(problem)
    agent.run()
    assert play(env, 3, 15)[1] == seen
    assert any(reward for _, reward, _ in seen)


def test_the_budget_truncates_and_the_target_terminates():
    env = ladder(max_steps=3)
    assert [env.step(DOWN)[2:4] for _ in range(3)] == [(False, False)] * 2 + [(False, True)]
    with pytest.raises(StateError, match="call reset"):
        env.step(DOWN)
    env = ladder(max_steps=2, target=98)
    assert [env.step(DOWN)[2:4] for _ in range(2)] == [(False, False), (True, False)]


def test_a_time_budget_counts_the_environments_time_alone_and_no_late_result():
    env = ladder(max_seconds=0.1, reward="530")
    burn(0.11)
    _, reward, _, truncated, info = env.step(SLOW_DOWN)
    assert (reward, truncated, info["best"]) == (5, False, 98)
    _, reward, _, truncated, info = env.step(SLOW_DOWN)
    assert (reward, truncated, info["objective"], info["best"]) == (0, True, 96, 98)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"chain_length": 2, "extension": "none"}, [102, 101, 99, 101, 101, 98]),
        ({"acceptance": "all"}, [102, 101, 100, 102, 102, 101]),
        ({"acceptance": "no-worse"}, [102, 99, 98, 100, 98, 97]),
        ({"acceptance": lambda new, current, rng: new <= 101}, [102, 99, 98, 100, 100, 99]),
        ({"acceptance": LateAcceptance(10)}, [102, 99, 98, 100, 100, 99]),
    ],
)
def test_the_acceptance_decides_where_the_next_step_starts(arguments, expected):
    assert objectives(ladder(**arguments), [UP, DOWN, DOWN, UP, STAY, DOWN]) == expected


def test_improving_and_no_worse_differ_on_a_tie():
    from hyflex_bridge.gym.walk import RULES

    assert RULES["no-worse"](1, 1, None)
    assert not RULES["improving"](1, 1, None)


def test_under_a_rule_new_bests_earn_rewards_and_become_partners():
    env = ladder(acceptance="all", reward="530", partners=1)
    results = [env.step(action) for action in (DOWN, UP, DOWN, MIX)]
    assert [reward for _, reward, *_ in results] == [5, 0, 0, 0]
    assert [info["chain_ended"] for *_, info in results] == [True, False, False, False]
    assert (results[-1][4]["objective"], results[-1][4]["best"]) == (100 + 99, 99)


def test_after_a_rejection_the_observation_describes_the_kept_solution():
    env = ladder(acceptance="no-worse", features="lastChangeSign")
    env.step(UP)
    assert env.step(STAY)[0].tolist() == [0.5]  # no change, on a scale from -1 to 1


def test_environments_do_not_share_a_rules_memory():
    rule = LateAcceptance(10)
    low, _ = ladder(acceptance=rule), ladder(acceptance=rule, instance=2)
    assert objectives(low, [UP, STAY]) == [102, 100]


@pytest.mark.parametrize("acceptance", ["chain", "all"])
def test_the_extended_action_space_sets_the_parameters(acceptance):
    env = ladder(action_space="extended", acceptance=acceptance)
    assert env.action_space.n == 4 + 3
    assert env.unwrapped.actions[6].depth == 0.6
    assert objectives(env, [6]) == [94]


def test_the_masks_lead_through_an_iterated_local_search():
    env = gymnasium.make(ID, domain=Ladder, mask="ts-ils", chain_length=9)
    masks = [env.reset(seed=1)[1]["action_mask"]] + [env.step(UP)[4]["action_mask"] for _ in "12"]
    assert [mask.tolist() for mask in masks] == [[1, 0, 1, 1, 0]] * 2 + [[0, 1, 0, 0, 1]]
    assert env.unwrapped.action_masks().tolist() == [False, True, False, False, True]
    assert env.action_space.sample(masks[-1]) in (DOWN, SLOW_DOWN)


def test_each_reset_draws_from_the_instances_and_an_option_overrides_it(tmp_path):
    env = ladder(instances=[0, 2])
    drawn = [env.reset()[1] for _ in range(20)]
    assert {(info["instance"], info["best"]) for info in drawn} == {(0, 100), (2, 102)}
    assert env.reset(options={"instance": 1})[1]["best"] == 101
    (file := tmp_path / "top.txt").write_text("7")
    assert ladder(instance=file).reset()[1]["best"] == 7
    assert gymnasium.make(ID, instances="training").unwrapped.instances == [8, 1, 6, 9, 2]


def test_render_gives_the_best_solution():
    env = ladder(render_mode="ansi", acceptance="all")
    objectives(env, [DOWN, UP])
    assert env.render() == "99"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"domain": "XYZ"}, "XYZ"),
        ({"instance": 12}, "0-11, not 12"),
        ({"instance": 1.5}, "id or a file"),
        ({"instance": "missing.cnf"}, "no instance file"),
        ({"instances": []}, "one or more"),
        ({"instances": "test"}, "training, competition, all"),
        ({"instance": 1, "instances": [1]}, "not both"),
        ({"backend": "c"}, "java and python"),
        ({"domain": "PS", "backend": "python"}, "no Python twin"),
        ({"max_steps": 0}, "max_steps=0"),
        ({"max_steps": 5, "max_seconds": 5}, "one budget"),
        ({"acceptance": "greedy"}, "chain, all, improving, no-worse"),
        ({"acceptance": LateAcceptance}, "object with start and accept"),
        ({"mask": "ils"}, "ts-ils"),
        ({"features": "colour"}, "colour"),
        ({"steps": 5}, "max_steps"),
    ],
)
def test_bad_arguments_are_refused_when_the_environment_is_made(arguments, message):
    with pytest.raises(UsageError, match=message):
        gymnasium.make(ID, **arguments)


@pytest.mark.parametrize("acceptance", ["chain", "all"])
def test_a_bad_action_or_option_is_refused_and_the_episode_goes_on(acceptance):
    env = ladder(acceptance=acceptance).unwrapped
    for action in (-1, 5, 1.0, None, np.array([1, 2])):
        with pytest.raises(UsageError, match="actions are 0-4"):
            env.step(action)
    with pytest.raises(UsageError, match="only option"):
        env.reset(options={"instanse": 1})
    assert objectives(env, [np.array(DOWN), np.int32(DOWN)]) == [99, 98]


@pytest.mark.parametrize("backend", BACKENDS)
def test_many_environments_open_and_close_and_free_their_domains(backend):
    envs, domains = [], []
    for seed in range(30):
        envs.append(env := gymnasium.make(ID, domain="FS", backend=backend, initial_solutions=1))
        env.reset(seed=seed)
        env.step(0)
        domains.append(weakref.ref(env.unwrapped.problem.engine))
        env.close()
        env.close()
    gc.collect()
    assert not any(domain() for domain in domains)
    with pytest.raises(StateError, match="closed"):
        env.step(0)


VECTOR = """
import gc, gymnasium, jpype

def run(mode, **vector_kwargs):
    envs = gymnasium.make_vec(
        "hyflex_bridge.gym:HyFlex-v0", 2, mode, domain="FS", max_steps=3, initial_solutions=1,
        acceptance=lambda new, current, rng: new <= current, vector_kwargs=vector_kwargs,
    )
    envs.reset(seed=1)
    results = [envs.step([0, 3]) for _ in range(5)]  # past an automatic reset
    envs.close()
    return [(o.tolist(), over.tolist(), info["best"].tolist()) for o, _, _, over, info in results]

before_java = run("async", context="fork")
assert not jpype.isJVMStarted()
expected = run("sync")
assert before_java == run("async", context="fork") == run("async") == expected
assert [over for _, over, _ in expected].count([True, True]) == 1
assert expected[0][2][0] != expected[0][2][1]

def collect_as_memory_grows(env):  # which makes JPype call Java's collector
    kept = []
    for _ in range(4):
        kept.append([bytearray(2000) for _ in range(30_000)])
        gc.collect()

gymnasium.Env.collect = collect_as_memory_grows
envs = gymnasium.make_vec(
    "hyflex_bridge.gym:HyFlex-v0", 1, "async", {"context": "fork"}, backend="python"
)
envs.call_async("collect")
envs.call_wait(60)
envs.close()
"""


@pytest.mark.java
def test_forked_vector_environments_work_before_and_after_the_parent_starts_java(python):
    assert "Traceback" not in python("-c", VECTOR).stderr
