import json

import numpy as np
import pandas as pd
import pytest

from hyflex_bridge.analysis.leaderboard import leaderboard
from hyflex_bridge.analysis.published import published_runs
from hyflex_bridge.analysis.scoring import points

OFFICIAL = {
    "AdapHH": 181,
    "VNS-TW": 134,
    "ML": 131.5,
    "PHUNTER": 93.25,
    "EPH": 89.75,
    "HAHA": 75.75,
    "NAHH": 75,
    "ISEA": 71,
    "KSATS-HH": 66.5,
    "HAEA": 53.5,
    "ACO-HH": 39,
    "GenHive": 36.5,
    "DynILS": 27,
    "SA-ILS": 24.25,
    "XCJ": 22.5,
    "AVEG-Nep": 21,
    "GISS": 16.75,
    "SelfSearch": 7,
    "MCHH-S": 4.75,
    "Ant-Q": 0,
}


def frame(*rows, **terms):
    return pd.DataFrame(rows, columns=["agent", "domain", "instance", "best"]).assign(**terms)


def test_tied_entrants_share_the_points_of_their_places():
    values = np.array([[5, 1, 1, 2, 3, 4, 6, 7, 7, 7], [0] * 10], dtype=float)
    assert points(values).tolist() == [[3, 9, 9, 6, 5, 4, 2, 1 / 3, 1 / 3, 1 / 3], [3.9] * 10]


def test_ties_are_exact_unless_a_tolerance_is_given():
    values = np.array([48194.92010274794, 48194.92010274793, -1.0, -1.001])
    assert points(values).tolist() == [5, 6, 8, 10]
    assert points(values, 1e-9).tolist() == [5.5, 5.5, 8, 10]


def test_no_argument_gives_the_official_leaderboard(hyflex, published):
    rows = json.loads(hyflex("score", "--json").stdout)
    assert [(row["agent"], row["total"]) for row in rows] == list(OFFICIAL.items())
    by_domain = [rows[0][domain] for domain in ("SAT", "BP", "PS", "FS", "TSP", "VRP")]
    assert by_domain == [34.75, 45, 9, 37, 40.25, 15]


def test_each_agent_in_a_csv_is_a_21st_entrant_on_its_own(hyflex, published, tmp_path):
    published_runs(("ts-ils", "fs-ils")).to_csv(tmp_path / "runs.csv", sep=";", decimal=",")
    result = hyflex("score", "runs.csv", "--published", "AA-HH", "--json")
    assert "2015 look shorter" in result.stderr
    rows = json.loads(result.stdout)
    totals = {row["agent"]: (row["total"], row["source"]) for row in rows}
    assert totals["TS-ILS"] == (232, "yours")
    assert totals["FS-ILS"] == (154.5, "yours")
    assert totals["AdapHH"] == (181, "2011")
    assert totals["AA-HH"][1] == "published"


def test_a_partial_experiment_is_scored_on_what_it_covers(published):
    board = leaderboard(frame(("AdapHH", "SAT", 3, 0.0), ("AdapHH", "KP", 0, -1.0)))
    assert board.table.loc[0, ["source", "total", "instances"]].tolist() == ["yours", 10, 1]
    assert board.table["total"].sum() == pytest.approx(39)
    assert any("covers 1 of the 30" in note for note in board.notes)
    assert any("1 run only" in note for note in board.notes)


@pytest.mark.parametrize(
    "terms",
    [
        {"budget": "10 reference seconds", "backend": "java"},
        {"budget": "600 seconds", "backend": "java"},
        {"budget": "600 reference seconds", "backend": "python"},
    ],
)
def test_other_terms_are_ranked_against_2011_only_on_request(published, terms):
    runs = frame(("a", "SAT", 3, 1.0), ("b", "SAT", 3, 0.0), **terms)
    board = leaderboard(runs)
    assert board.table["agent"].tolist() == ["b", "a"]
    assert "not ranked against 2011" in board.notes[0]
    forced = leaderboard(runs, against_2011=True)
    assert len(forced.table) == 22
    assert forced.notes[0].startswith("NOT COMPARABLE")


def test_without_the_published_files_agents_are_still_ranked(hyflex, tmp_path):
    frame(("a", "SAT", 3, 1.0), ("b", "SAT", 3, 0.0), ("b", "BP", 1, 0.1)).to_csv(
        tmp_path / "r.csv"
    )
    env = {"HYFLEX_REFERENCE_DIR": tmp_path}
    result = hyflex("score", "r.csv", "--json", env=env)
    assert [(row["agent"], row["total"]) for row in json.loads(result.stdout)] == [
        ("b", 10),
        ("a", 8),
    ]
    assert "HYFLEX_REFERENCE_DIR" in result.stderr
    assert "HYFLEX_REFERENCE_DIR" in hyflex.refuses("score", env=env, status=1)
