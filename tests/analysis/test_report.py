import csv
import re
import shlex
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from hyflex_bridge.analysis.report.content import build_report
from hyflex_bridge.analysis.report.critical_difference import cliques
from hyflex_bridge.analysis.report.files import write_report
from hyflex_bridge.analysis.report.latex import escape
from hyflex_bridge.analysis.report.over_time import gaps, shares
from hyflex_bridge.bench.entrant import Entrant
from hyflex_bridge.bench.run import RunFailure, RunResult
from hyflex_bridge.bench.store import RunKey, Store, Terms
from hyflex_bridge.errors import UsageError
from hyflex_bridge.instance_file import InstanceFile

pytestmark = pytest.mark.filterwarnings("error")

ODD_NAMES = [
    "<script>alert(1)</script>",
    r"$\frac{$ 50% & #1_~^",
    "=SUM(A1)",
    "[x] *é--ß 智能 α\x07",
    "_hidden",
    "(a) 'b' \"c\" `d`; echo $(e) " + "long" * 12,
]


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.attributes, self.texts, self.drawn = [], [], [], []
        self.feed(file.read_text(encoding="utf-8"))
        self.text = " ".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)
        if self.tags[-1:] == ["text"]:
            self.drawn.append(data.strip())


@pytest.fixture
def store(tmp_path):
    """Writes runs as a store. Their first two points come before any solution."""

    def write(runs, failures=()):
        terms = Terms("steps", 100, "python", 3)
        agents = [
            Entrant(a, "fs-ils", {"temperature": 0.5}, "c0de", a) for a in runs.agent.unique()
        ]
        with Store.writing(tmp_path / "results") as opened:
            opened.database.execute("PRAGMA synchronous = OFF")
            opened.enter(terms, agents, {"My/$Own": "d0d0"})
            numbers = runs.groupby(["agent", "domain", "instance"]).cumcount() + 1
            for run, number in zip(runs.itertuples(), numbers, strict=True):
                trace = [None, None, *np.linspace(run.best * 2, run.best, 99)]
                usage = [list(range(11))] * 9 + [[0] * 11]
                facts = {"params": {}, "environment": {}, "backend": "python", "clock": "steps"}
                result = RunResult(run.best, 100, 1, 1, 1, trace, usage, **facts)
                opened.add(RunKey(run.agent, run.domain, str(run.instance), number), 1, result)
            for key, cause in failures:
                opened.add_failure(RunKey(*key), 1, RunFailure("error", cause))
        return tmp_path / "results"

    return write


@pytest.fixture
def page(tmp_path):
    """Writes a report, and checks what must hold of any."""

    def write(source, *published, **folders):
        write_report(build_report(source, published), tmp_path / "report.html", **folders)
        page = Page(tmp_path / "report.html")
        everything = " ".join([page.text, *(value for _, value in page.attributes)])
        assert not re.search(r"\b(nan|inf|None|NA)\b", everything.replace("'none'", ""))
        assert not {"script", "link", "img", "iframe", "object"} & set(page.tags)
        assert all(v[0] == "#" for name, v in page.attributes if name.endswith(("href", "src")))
        assert not re.search(r"url\((?!#)|@import", everything)
        return page

    return write


@pytest.mark.parametrize(
    ("agents", "words"),
    [
        ({"a": [[4]]}, "nothing to test it against"),
        ({"a": [[1], [2]], "b": [[3], [4]]}, "too few runs"),
        ({"a": [[0] * 5] * 2, "b": [[0] * 5] * 2}, "No significant difference"),
        ({"a": [[1, 2], [1]], "b": [[3], []]}, "from 0 to 2 runs on an instance, which leaves 4"),
        ({"a": [[1, 2], []], "b": [[], [3]]}, "no instance in common yet"),
        ({f"a{k}": [[k, k + 5], [k % 7, 9]] for k in range(30)}, "The leader against each"),
        ({f"a{k}": [[k]] for k in range(45)}, "The figures show the best 40"),
    ],
    ids=["one run", "one each", "tied", "unfinished", "disjoint", "thirty", "more than are drawn"],
)
def test_any_experiment_reads_well(runs_of, store, page, agents, words):
    assert words in page(store(runs_of(agents))).text


def test_users_own_domains_and_instance_files_are_reported(runs_of, store, page, tmp_path):
    agents = {"a": [[1, 2], [1, 2]], "b": [[3, 4], [3, 4]]}
    runs = pd.concat([runs_of(agents), runs_of(agents, "My/$Own")])
    runs["instance"] = [instance or "x.cnf@0123456789ab" for instance in runs["instance"]]
    with Store.writing(folder := store(runs)) as stored:
        stored.locate([InstanceFile(Path("/data/x.cnf"), "2", "x.cnf@0123456789ab")])
    text = page(folder, pdf=tmp_path / "pdf").text
    assert "--domain 'My/$Own' '--instance-file=/data/x.cnf#2' --instance=1" in text
    assert "d0d0" in text
    assert (tmp_path / "pdf" / "heuristics-My%2F%24Own.pdf").exists()


def test_failures_are_shown_and_only_unresolved_ones_warned_of(runs_of, store, page):
    failures = [(("a", "SAT", "0", 1), "Flaky."), (("b", "SAT", "0", 1), "KeyError: <b>")]
    text = page(store(runs_of({"a": [[1]]}), failures)).text
    assert "No result yet from 1 failed run." in text
    assert "Flaky." in text
    assert "KeyError: <b>" in text


def test_names_stay_text_everywhere(runs_of, store, page, tmp_path):
    runs = runs_of({name: [[k, k + 1], [k, 9]] for k, name in enumerate(ODD_NAMES)})
    paper = tmp_path / "paper"
    shown = page(store(runs), latex=paper, csv=paper, pdf=paper)
    assert set(ODD_NAMES) <= set(shown.texts)
    assert all(shown.drawn.count(ODD_NAMES[k]) == 4 for k in (0, 1, 2, 4))  # in each kind of figure
    (commands,) = (text for text in shown.texts if "hyflex bench" in text)
    assert {f"--name={name}" for name in ODD_NAMES} <= set(shlex.split(commands))
    with (paper / "mean-ranks.csv").open(encoding="utf-8") as file:
        assert "'=SUM(A1)" in [row[0] for row in csv.reader(file)]
    assert (paper / "critical-difference.pdf").read_bytes().startswith(b"%PDF")
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all-tables.tex"]
    result = subprocess.run(command, cwd=paper, capture_output=True, timeout=120)
    assert result.returncode == 0, result.stdout


def test_latex_commands_in_a_name_are_not_run():
    assert escape(r"\input{x}_é--α") == r"\textbackslash{}input\{x\}\_é-{}-{[}U+03B1{]}"


def test_the_published_medians_and_points_stand_beside_ones_own(published, page, tmp_path):
    study = pd.read_csv(published / "adriaensen2015" / "data.csv", skipinitialspace=True, dtype=str)
    own = study[(study["method"] == "FS-ILS") & study["domain"].str.contains("SAT")]
    own.to_csv(tmp_path / "runs.csv", index=False)
    text = page(tmp_path / "runs.csv", "TS-ILS", csv=tmp_path / "tables").text
    assert "Adubi" in text
    board = pd.read_csv(tmp_path / "tables" / "leaderboard.csv", index_col="agent")
    assert list(board["SAT"][["FS-ILS", "TS-ILS (published)", "AdapHH (2011)"]]) == [43, 43, 34.75]
    medians = pd.read_csv(tmp_path / "tables" / "medians.csv", index_col="instance")
    assert medians["AdapHH (2011)"].dropna().to_dict() == {3: 3, 4: 2, 5: 5, 10: 3, 11: 8}


@pytest.mark.parametrize(("agent", "warned"), [("FS-ILS", True), ("TS-ILS", False)])
def test_a_report_warns_of_the_runs_of_2015(published, runs_of, tmp_path, agent, warned):
    runs_of({"a": [[], [], [], [1, 2]]}).to_csv(tmp_path / "runs.csv")
    report = build_report(tmp_path / "runs.csv", (agent,))
    assert any("2015 look shorter" in warning for warning in report.warnings) == warned


def test_a_report_needs_no_published_files(runs_of, page, tmp_path, monkeypatch):
    monkeypatch.setenv("HYFLEX_REFERENCE_DIR", str(tmp_path))
    runs_of({"a": [[], [], [], [1, 2]], "b": [[], [], [], [3, 4]]}).to_csv(tmp_path / "runs.csv")
    assert "Not ranked against 2011" in page(tmp_path / "runs.csv").text


def test_the_source_is_never_overwritten(runs_of, tmp_path):
    runs_of({"a": [[1]]}).to_csv(source := tmp_path / "runs.csv")
    before = source.read_bytes()
    for out, folder in [(source, None), (tmp_path / "report.html", tmp_path)]:
        with pytest.raises(UsageError, match="would be overwritten"):
            write_report(build_report(source), out, csv=folder)
    assert source.read_bytes() == before


def test_bars_join_the_longest_runs_within_the_critical_distance():
    assert cliques([1.964, 2.0, 2.893, 3.143], 1.12) == [(0, 2), (2, 3)]  # Demšar 2006, Figure 1
    assert cliques([1, 3, 3.5, 6], 1) == [(1, 2)]


def test_convergence_runs_from_the_worst_median_to_the_best_result():
    traces = [np.array([np.nan, 12, 2]), np.array([22, 12, 7])]
    runs = pd.DataFrame({"agent": ["a", "b"], "instance": 0, "best": [2, 7], "trace": traces})
    np.testing.assert_equal(gaps(runs), {"a": [np.nan, 0.5, 0], "b": [1, 0.5, 0.25]})


def test_a_fast_run_does_not_outweigh_a_slow_one_in_the_use_of_heuristics():
    usages = pd.Series([np.array([[900, 0], [5, 5], [0, 0]]), np.array([[0, 1], [0, 0], [0, 0]])])
    assert shares(usages).tolist() == [[0.5, 0.5], [0.5, 0.5], [0, 0]]
