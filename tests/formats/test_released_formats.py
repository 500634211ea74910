"""What release 0.1.0 stored opens, whole, in this one.

Never make the files in v1 again. A new version of a format gets a new folder, and a migration. Each
CSV is what ``hyflex export`` printed for the store beside it when that was made.
"""

import csv
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from hyflex_bridge import StepClock, load_agent, load_results
from hyflex_bridge.domains.solutions import check_solution
from hyflex_bridge.tuning.journal import Journal
from hyflex_bridge.tuning.plan import Plan, TuningSpec


@pytest.fixture
def stored(tmp_path):
    """A copy, as opening a file may migrate it."""
    return shutil.copytree(Path(__file__).with_name("v1"), tmp_path / "v1")


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("steps", ["v1/steps"]),
        ("failures", ["v1/steps", "--failures"]),
        ("simulated", ["v1/simulated"]),
        ("tuning", ["v1/tuning"]),
    ],
)
def test_a_store_exports_every_cell_as_it_did(stored, hyflex, sheet, words):
    then = rows((stored / f"{sheet}.csv").read_text("utf-8"))
    now = rows(hyflex("export", *words).stdout)
    assert then
    assert [{column: row[column] for column in then[0]} for row in now] == then


def test_a_store_takes_new_runs_and_is_merged_and_reported(stored, hyflex):
    terms = ["--domain", "SAT", "--instance", 6, "--steps", 200, "--backend", "python"]
    hyflex("bench", "--agent", "aa-hh", *terms, "--runs", 1, "--out", "v1/steps")
    hyflex("merge", "v1/steps", "--out", "merged")
    counts = load_results(stored.parent / "merged")["agent"].value_counts().to_dict()
    assert counts == {"ts-ils": 4, "fs-ils": 4, "aa-hh": 1}
    hyflex("report", "merged", "--out", "report.html")
    page = (stored.parent / "report.html").read_text("utf-8")
    assert "/tmp/example/tiny.cnf" in page
    assert "on purpose" in page


@pytest.mark.parametrize(
    ("name", "file", "params"),
    [
        ("drlh", "drlh.npz", {}),
        ("ds-rl-progressive", "progressive.npz", {"hidden_size": 8, "hidden_layers": 1}),
    ],
)
def test_an_agent_runs_on_all_of_its_weights(stored, loaded, name, file, params):
    agent = load_agent(name)(1, weights=stored / file, **params)
    with np.load(stored / file) as archive:
        arrays = {key: archive[key].tolist() for key in archive if key != "header.json"}
    assert {key: array.tolist() for key, array in agent.starting_weights().items()} == arrays
    agent.setClock(StepClock(20))
    agent.loadProblemDomain(problem := loaded("SAT", 6, backend="python"))
    agent.run()
    assert problem.steps == 20


def test_a_solution_still_checks(stored):
    verdict = check_solution(json.loads((stored / "solution.json").read_bytes()))
    assert (verdict.objective, list(verdict.violations)) == (15, [])


def test_a_tuning_journal_is_taken_for_the_same_search(stored):
    spec = TuningSpec.build(
        agents=[{"agent": "fs-ils"}],
        domains=["SAT"],
        instances=[6],
        space=["temperature"],
        runs=1,
        steps=100,
        backend="python",
    )
    journal = Journal(search=Plan(spec).description(), design=0, batch=0).resumed(stored / "tuning")
    then = json.loads((stored / "tuning" / "trials.json").read_bytes())
    assert [trial.model_dump() for trial in journal.trials] == then["trials"]
    assert len(journal.trials) == 3
