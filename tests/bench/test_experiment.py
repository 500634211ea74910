import csv
import io
import json
import random
import resource
import signal
import sqlite3
import time

import pytest

from hyflex_bridge import load_results
from hyflex_bridge.bench.experiment import Experiment
from hyflex_bridge.bench.results import load_failures
from hyflex_bridge.bench.spec import Spec
from hyflex_bridge.bench.store import Store
from hyflex_bridge.bench.workers import usable_cores
from hyflex_bridge.errors import UsageError

SEARCH = "while not self.hasTimeExpired():\n    problem.applyHeuristic(2, 0, 0)\n"


def stored(folder):
    if not Store.exists(folder):
        return 0
    with Store.reading(folder) as store:
        return len(store.finished())


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 6))]
)
def test_an_experiment_killed_at_random_moments_ends_as_an_unbroken_one(
    hyflex, bench, outcomes, until, tmp_path, seed
):
    options = ["--steps", 60, "--runs", 8, "--workers", 2]
    hyflex(*bench("fs-ils", *options, out="unbroken"))
    rng = random.Random(seed)
    for number in rng.sample([signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGTERM], 4):
        before = stored(tmp_path / "results")
        process = hyflex.start(*bench("fs-ils", *options))
        if number == signal.SIGKILL:
            time.sleep(rng.uniform(0, 2))
        else:
            until(lambda: stored(tmp_path / "results") > before or process.poll() == 0)  # noqa: B023
        process.send_signal(number)
        assert "Traceback" not in process.communicate(timeout=60)[1]
        assert stored(tmp_path / "results") >= before
    hyflex(*bench("fs-ils", *options, "--workers", 1))
    assert outcomes() == outcomes("unbroken")
    assert len({run[4] for run in outcomes()}) == 8
    assert load_failures(tmp_path / "results").empty


def test_a_full_disk_stops_the_experiment_and_loses_nothing(hyflex, bench, outcomes, tmp_path):
    # On a twin, as JPype may copy files of its own, and the store is to be what fills up.
    options = ["--steps", 20, "--backend", "python"]
    hyflex(*bench("aa-hh", *options, "--runs", 1))
    size = (tmp_path / "results/results.sqlite").stat().st_size

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    words = bench("aa-hh", *options, "--runs", 6)
    assert "finished runs are safe" in hyflex.refuses(*words, status=1, preexec_fn=no_room)
    before = outcomes()
    hyflex(*words)
    assert 0 < len(before) < len(outcomes()) == 6
    assert all(run in outcomes() for run in before)


def test_more_runs_and_agents_extend_a_store_with_full_provenance(
    hyflex, bench, agent_file, backend, tmp_path
):
    agent = agent_file(SEARCH)
    hyflex(*bench(agent, "--steps", 30, "--runs", 1))
    again = hyflex(*bench(f"./{agent}", "--agent", "anw-hh", "--steps", 30))
    assert again.stdout.startswith("3 new runs")
    rows = list(csv.DictReader(io.StringIO(hyflex("export", "results").stdout)))
    assert list(rows[0])[:7] == ["agent", "domain", "instance", "run", "seed", "best", "steps"]
    assert [(row["agent"], row["run"]) for row in rows] == [
        ("anw-hh", "1"),
        ("anw-hh", "2"),
        (agent, "1"),
        (agent, "2"),
    ]
    assert rows[0]["seed"] == rows[2]["seed"] != rows[1]["seed"]
    last = load_results(tmp_path / "results").iloc[-1]
    assert (last["budget"], last["backend"], last["clock"]) == ("30 steps", backend, "steps")
    assert list(last["trace"]) == json.loads(rows[-1]["trace"])
    assert last["usage"].sum(axis=0).tolist() == [0, 0, 30] + [0] * 8
    assert all(rows[-1][name] for name in ("cpu", "host", "jars", "version", "code_hash"))
    again = ["--domain", "SAT", "--instance", 6, "--steps", 30, "--backend", backend, "--json"]
    single = hyflex("run", "--agent", agent, "--seed", last["seed"], *again)
    assert json.loads(single.stdout)["trace"] == list(last["trace"])


def test_unlike_runs_are_never_mixed(hyflex, bench, agent_file, backend, outcomes, tmp_path):
    (tmp_path / "moves.py").write_text("MOVE = 2\n")
    agent = agent_file("from moves import MOVE\n" + SEARCH)
    hyflex(*bench(agent, "--steps", 5, "--runs", 1))
    before = outcomes()
    other = {"java": "python", "python": "java"}[backend]
    assert "cannot be mixed with 6 steps" in hyflex.refuses(*bench(agent, "--steps", 6))
    assert "with seed 1" in hyflex.refuses(*bench(agent, "--steps", 5, "--seed", 1))
    assert f"on {other}" in hyflex.refuses(*bench(agent, "--steps", 5, "--backend", other))
    (tmp_path / "moves.py").write_text("MOVE = 3\n")
    assert "code or files of mine.py:Mine changed" in hyflex.refuses(*bench(agent, "--steps", 5))
    assert outcomes() == before
    hyflex(*bench(agent, "--steps", 5, "--runs", 1, "--name", "=second"))
    assert "'=second," in hyflex("export", "results").stdout


def test_an_agent_edited_during_its_experiment_stops_it(hyflex, bench, agent_file, outcomes):
    agent = agent_file("open(__file__, 'a').write('# edited')\n" + SEARCH)
    assert "changed while" in hyflex.refuses(*bench(agent, "--steps", 5, "--workers", 1))
    assert len(outcomes()) == 1


@pytest.mark.parametrize(
    ("fault", "kind", "cause"),
    [
        ("raise KeyError('lost')", "error", "KeyError: 'lost'"),
        ("os.kill(os.getpid(), 9)", "crash", "killed"),
        ("time.sleep(999)", "hang", "no progress for 2 seconds"),
    ],
)
def test_a_failed_run_costs_that_run_and_is_tried_again(
    hyflex, bench, agent_file, outcomes, tmp_path, fault, kind, cause
):
    agent = agent_file(f"if not os.path.exists('once'):\n    open('once', 'w'); {fault}\n{SEARCH}")
    words = bench(agent, "--steps", 5, "--workers", 1, "--hang-timeout", 2)
    assert "1 run failed" in hyflex(*words, status=1).stderr
    assert [run[3] for run in outcomes()] == [2]
    assert cause in hyflex("export", "--failures", "results").stdout
    hyflex(*words)
    assert [run[3] for run in outcomes()] == [1, 2]
    failures = load_failures(tmp_path / "results")
    assert failures[["run", "kind", "resolved"]].to_numpy().tolist() == [[1, kind, True]]


def test_a_second_writer_is_refused(hyflex, bench, tmp_path):
    with Store.writing(tmp_path / "results"):
        assert "Another process is writing" in hyflex.refuses(*bench("aa-hh", "--steps", 5))


def test_shards_merge_into_the_whole_experiment(hyflex, bench, outcomes):
    options = ["--steps", 10, "--runs", 3]
    hyflex(*bench("aa-hh", *options))
    for shard in (1, 2):
        hyflex(*bench("aa-hh", *options, "--shard", f"{shard}/2", out=f"part{shard}"))
    assert len(outcomes("part2")) == 1
    merged = hyflex("merge", "part1", "part2", "part1", "--out", "whole")
    assert "2 runs were there already" in merged.stderr
    assert outcomes("whole") == outcomes()
    hyflex(*bench("aa-hh", "--steps", 11, "--runs", 1, out="other"))
    assert "cannot be mixed" in hyflex.refuses("merge", "other", "--out", "whole")


def test_timed_runs_get_a_core_each_and_the_calibrated_time(hyflex, bench, tmp_path):
    cores = usable_cores()
    options = ["--reference-seconds", 0.4, "--chesc-limit", 300, "--runs", cores + 1]
    result = hyflex(*bench("aa-hh", *options, "--workers", cores + 1))
    assert f"using {cores} workers" in result.stderr
    runs = load_results(tmp_path / "results")
    assert set(zip(runs["budget"], runs["chesc_limit"], runs["workers"], strict=True)) == {
        ("0.4 reference seconds", 300, cores)
    }
    assert runs["cpu_seconds"].min() >= 0.2


def test_a_dry_run_gives_the_cost_and_writes_nothing(hyflex, tmp_path):
    words = ["--agent", "ts-ils", "fs-ils", "--chesc-limit", 300, "--dry-run", "--out", "results"]
    said = hyflex("bench", *words).stdout
    assert "1,860 runs to make" in said
    assert "155.00 CPU hours" in said  # 2 x 30 x 31 x 300 s
    assert not (tmp_path / "results").exists()


def test_the_order_of_work_spreads_runs_evenly():
    spec = Spec.build(agents=[{"agent": "aa-hh"}, {"agent": "anw-hh"}], runs=3)
    assert [key.run for key in Experiment(spec).keys()] == [1] * 60 + [2] * 60 + [3] * 60  # noqa: SIM118


def test_a_damaged_or_newer_store_is_named(tmp_path):
    with Store.writing(tmp_path):
        pass
    with sqlite3.connect(tmp_path / "results.sqlite") as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(UsageError, match="has format 99"):
        load_results(tmp_path)
    (tmp_path / "results.sqlite").write_text("not a database" * 100)
    with pytest.raises(UsageError, match="is damaged"):
        load_results(tmp_path)
    with pytest.raises(UsageError, match="holds no results"):
        load_results(tmp_path / "elsewhere")
