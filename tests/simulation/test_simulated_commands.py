import json
import shutil
import sqlite3
from contextlib import closing
from itertools import count

import numpy as np
import pytest

from hyflex_bridge import SimulatedClock, load_agent, load_domain, load_results
from hyflex_bridge.simulation.prices import cost_model

SIMULATED = ("--backend", "python", "--clock", "simulated")
SHORT = (*SIMULATED, "--reference-seconds", 2)
SAT = ("--domain", "SAT", "--instance", 6)

SEARCH = """
while not self.hasTimeExpired():
    problem.applyHeuristic(int({choice} * 9), 0, 0)
"""


def edit(folder, statement):
    with closing(sqlite3.connect(folder / "results.sqlite")) as database, database:
        database.execute(statement)


@pytest.fixture
def bench(hyflex):
    def run(agent="ts-ils", *more, where=SAT, runs=1, **options):
        words = ("--agent", agent, *where, *SHORT, "--runs", runs, "--out", "out", *more)
        return hyflex("bench", *words, **options)

    return run


def test_the_command_and_python_give_one_result(hyflex):
    shown = json.loads(hyflex("run", "--agent", "ts-ils", *SAT, *SHORT, "--json").stdout)
    problem, agent = load_domain("SAT", 1, "python"), load_agent("ts-ils")(1)
    problem.loadInstance(6)
    agent.setClock(SimulatedClock(2000))
    agent.loadProblemDomain(problem)
    agent.run()
    assert (shown["trace"], shown["steps"]) == (agent.getFitnessTrace(), problem.steps)
    assert (shown["clock"], shown["cost_model"]) == ("simulated", cost_model())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((*SAT, "--clock", "simulated", "--reference-seconds", 2), "--backend python"),
        ((*SAT, *SIMULATED, "--seconds", 2), "--reference-seconds"),
        ((*SAT, *SIMULATED, "--steps", 2), "--reference-seconds"),
        (("--domain", "PS", "--instance", 1, *SHORT), "PS has no Python twin"),
    ],
)
def test_what_cannot_be_simulated_is_refused(hyflex, words, cause):
    assert cause in hyflex.refuses("run", "--agent", "ts-ils", *words)


def test_a_users_agent_is_measured_once_and_keeps_its_stored_cost(bench, agent_file, tmp_path):
    agent = agent_file(f"# {tmp_path}" + SEARCH.format(choice="self.rng.random()"))
    bench(agent, "--workers", 2, runs=2)
    assert load_results(tmp_path / "out")["step_cost"].nunique() == 1
    edit(tmp_path / "out", "UPDATE runs SET step_cost = 200000")
    bench(agent, runs=3)
    last = load_results(tmp_path / "out").iloc[-1]
    assert (last["run"], last["step_cost"], last["steps"]) == (3, 200_000, 10)


def test_another_clock_or_cost_model_is_not_mixed_in(bench, tmp_path):
    bench()
    assert "cannot be mixed" in bench("ts-ils", "--clock", "real", status=2).stderr
    edit(tmp_path / "out", "UPDATE terms SET cost_model = 'older'")
    assert "cost model older" in bench(runs=2, status=2).stderr


def test_the_dry_run_says_that_ps_is_not_simulated(hyflex):
    said = hyflex("bench", "--agent", "ts-ils", *SIMULATED, "--dry-run").stdout
    assert "930 runs to make" in said
    assert "PS has no twin, so it runs on the JAR under the real clock" in said


@pytest.mark.java
def test_ps_runs_on_the_jar_and_every_output_says_so(bench, hyflex, tmp_path):
    bench("aa-hh", "--chesc-limit", 300, where=("--domain", "SAT", "PS", "--instance", 6))
    runs = load_results(tmp_path / "out").set_index("domain")[["backend", "clock", "budget"]]
    assert list(runs.loc["PS"]) == ["java", "cpu", "2 reference seconds"]
    assert list(runs.loc["SAT"]) == ["python", "simulated", "2 simulated reference seconds"]
    (tmp_path / "runs.csv").write_text(hyflex("export", "out").stdout)
    for source in ("out", "runs.csv"):
        assert "PS ran under the real clock" in hyflex("score", source).stderr
    assert len(json.loads(hyflex("replay", "out", "--json").stdout)) == 1
    assert "Only simulated" in hyflex.refuses("replay", "out", "--domain", "PS")


def test_a_simulated_protocol_run_is_ranked_against_2011_and_labelled(hyflex, published, tmp_path):
    (tmp_path / "runs.csv").write_text(
        "agent,domain,instance,best,budget,backend\n"
        "mine,SAT,3,0,600 simulated reference seconds,python\n"
    )
    first = json.loads(hyflex("score", "runs.csv", "--json").stdout)[0]
    assert (first["agent"], first["total"], first["clock"]) == ("mine", 10, "simulated")
    sentence = hyflex("compare", "runs.csv", "TS-ILS").stdout
    assert "was simulated" in sentence
    assert "NOT COMPARABLE" not in sentence


def test_a_report_labels_its_tables_and_gives_the_simulated_command(bench, hyflex, tmp_path):
    bench()
    hyflex("report", "out", "--out", "report.html", "--latex", "tex")
    assert "Simulated:" in (tmp_path / "tex" / "medians.tex").read_text()
    assert "--clock=simulated" in (tmp_path / "report.html").read_text()


def test_replay_repeats_each_run_and_catches_a_forged_result(bench, hyflex, tmp_path):
    bench("fs-ils", runs=2)
    edit(tmp_path / "out", "UPDATE runs SET best = best - 1 WHERE run = 2")
    first, second = hyflex("replay", "out", status=1).stdout.splitlines()
    assert "run 1: the same" in first
    assert "run 2: DIFFERS: the best is" in second
    assert "no run of run 3" in hyflex.refuses("replay", "out", "--run", 3)


def test_replay_names_the_cause_when_an_agent_has_its_own_randomness(bench, hyflex, agent_file):
    bench(agent_file(SEARCH.format(choice="os.urandom(1)[0] / 256")))
    assert "draws from self.rng" in hyflex("replay", "out", status=1).stdout


def test_replay_follows_files_that_have_moved(bench, hyflex, agent_file, tmp_path):
    (tmp_path / "tiny.cnf").write_text("p cnf 3 4\n1 2 0\n-1 2 0\n1 -2 3 0\n-1 -2 0\n")
    agent = agent_file(SEARCH.format(choice="self.rng.random()"))
    bench(agent, where=("--domain", "SAT", "--instance-file", "tiny.cnf"))
    hyflex("replay", "out")
    (tmp_path / "referee").mkdir()
    for name in ("mine.py", "tiny.cnf"):
        shutil.move(tmp_path / name, tmp_path / "referee")
    assert "--code" in hyflex.refuses("replay", "out")
    moved = ("--code", f"referee/{agent}", "--instance-file", "referee/tiny.cnf")
    assert "the same" in hyflex("replay", "out", *moved).stdout


@pytest.mark.java
def test_the_jar_confirms_a_replay(bench, hyflex):
    bench("last-rl")
    words = ("--backend", "java", "--chesc-limit", 300, "--json")
    (finding,) = json.loads(hyflex("replay", "out", *words).stdout)
    assert finding["same"]
    assert finding["confirmed_calls"] > finding["steps"] > 0
    assert finding["jar_reference_seconds"] == pytest.approx(2 * finding["jar_cpu_seconds"])
    assert 1 < finding["charged_reference_seconds"] < 2.1


def test_an_ablation_is_labelled(hyflex):
    vary = ("--vary", "temperature=0.1,1", "--runs", 2, "--out", "out")
    assert "(simulated)" in hyflex("ablate", "--agent", "fs-ils", *SAT, *SHORT, *vary).stdout


def test_simulated_pretraining_repeats_exactly(hyflex, tmp_path):
    words = ("--agent", "ds-rl-progressive", "--domain", "SAT", *SIMULATED)
    for name in ("a.npz", "b.npz"):
        hyflex("pretrain", *words, "--reference-seconds", 0.3, "--out", name)
    with np.load(tmp_path / "a.npz") as a, np.load(tmp_path / "b.npz") as b:
        np.testing.assert_equal(dict(a), dict(b))


def test_simulated_tuning_stores_simulated_runs(hyflex, tmp_path):
    pytest.importorskip("smac")
    search = ("--tune", "temperature", "--trials", 2, "--runs", 1, "--out", "out")
    hyflex("tune", "--agent", "fs-ils", *SAT, *SHORT, *search)
    assert set(load_results(tmp_path / "out")["clock"]) == {"simulated"}


def test_a_simulated_episode_repeats_and_ends_with_its_budget():
    pytest.importorskip("gymnasium")
    from hyflex_bridge.gym.env import HyFlexEnv

    def length(**more):
        env = HyFlexEnv("SAT", 6, backend="python", clock="simulated", reference_seconds=1, **more)
        env.reset(seed=1)
        return next(step for step in count(1) if env.step(step % 9)[3])

    assert length() == length() > 100
    assert length(step_cost=100_000) == 10
    with pytest.raises(ValueError, match="twins only"):
        HyFlexEnv("SAT", clock="simulated", reference_seconds=1)
    with pytest.raises(ValueError, match="go together"):
        HyFlexEnv("SAT", backend="python", reference_seconds=1)
