import pandas as pd
import pytest

from hyflex_bridge import load_agent
from hyflex_bridge.analysis import lineup
from hyflex_bridge.analysis.lineup_criteria import PUBLISHED, Standing, Verdict


@pytest.mark.parametrize(
    ("ours", "inside", "percentile"),
    [([5], True, 0), ([9, 20, 99], True, 50), ([40 + 1e-12], True, 87.5), ([41], False, 100)],
)
def test_a_median_is_placed_among_the_published_runs(monkeypatch, ours, inside, percentile):
    here = {"domain": "SAT", "instance": 3}
    theirs = pd.DataFrame(here | {"best": [10.0, 20.0, 20.0, 40.0]})
    monkeypatch.setattr(lineup, "published_runs", lambda agents: theirs)
    (row,) = lineup.place(pd.DataFrame(here | {"agent": "ts-ils", "best": ours})).itertuples()
    assert (row.inside, row.percentile) == (inside, percentile)


@pytest.mark.parametrize(
    ("inside", "percentile", "ts_ils", "fs_ils"),
    [
        (24, 30, Verdict.LINES_UP, Verdict.LINES_UP),
        (30, 71, Verdict.OFF, Verdict.OFF),
        (23, 50, Verdict.OFF, Verdict.OFF),
        (23, 29, Verdict.OFF, Verdict.OFF),
        (30, 29, Verdict.OFF, Verdict.AHEAD),
    ],
)
def test_only_the_2015_studys_runs_may_be_beaten(inside, percentile, ts_ils, fs_ils):
    standing = Standing(30, inside, percentile)
    assert (standing.verdict("ts-ils"), standing.verdict("fs-ils")) == (ts_ils, fs_ils)


def test_the_quick_form_is_four_runs(hyflex):
    assert "4 runs to make" in hyflex("lineup", "--quick", "--dry-run", "--out", "out").stdout


def test_an_agent_without_published_runs_is_refused(hyflex):
    line = hyflex.refuses("lineup", "--agent", "apex", "--out", "out")
    assert "'apex' is not one of 'ts-ils', 'fs-ils'" in line


@pytest.mark.parametrize("agent", PUBLISHED)
def test_each_agent_of_a_line_up_is_ours_and_has_published_runs(published, agent):
    assert load_agent(agent)
    assert len(lineup.published_runs((agent,)).query("domain == 'SAT' and instance == 3")) == 31


def test_the_command_judges_its_own_runs(hyflex, published):
    words = ("--quick", "--domain", "FS", "--clock", "simulated", "--out", "out")
    result = hyflex("lineup", *words, status=None)
    assert "1 of 1 are inside the published range" in result.stdout
    assert result.returncode == ("does NOT line up" in result.stdout)
