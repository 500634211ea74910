import json

import pytest
from click.testing import CliRunner

from hyflex_bridge.cli.compare import compare
from hyflex_bridge.errors import UsageError


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    def write(name, starts, budget="600 reference seconds"):
        rows = [
            f"{agent},SAT,{instance},{start + run},{budget}\n"
            for agent, start in starts.items()
            for instance in (3, 4)
            for run in range(8)
        ]
        (tmp_path / name).write_text("agent,domain,instance,best,budget\n" + "".join(rows))

    monkeypatch.chdir(tmp_path)
    write("two.csv", {"good": 100, "my.py:Poor": 200})
    write("old.csv", {"good": 300})
    write("short.csv", {"quick": 400}, "5 steps")


def answer(*words):
    return json.loads(
        CliRunner().invoke(compare, [*words, "--json"], catch_exceptions=False).stdout
    )


def test_it_prints_the_record_the_tests_and_a_sentence(hyflex):
    lines = [" ".join(line.split()) for line in hyflex("compare", "two.csv").stdout.splitlines()]
    assert "SAT 3 win 8/8 103.5 203.5 1.00 0.0002 0.0003" in lines  # p = 2 / C(16, 8)
    assert "all 2 0 0" in lines
    assert lines[-1].startswith("good is better than my.py:Poor")


@pytest.mark.parametrize(
    ("words", "a", "b", "verdict"),
    [
        (["two.csv", "my.py:Poor", "good"], "my.py:Poor", "good", "worse"),
        (["two.csv:my.py:Poor", "old.csv"], "my.py:Poor", "good", "better"),
        (["two.csv", "good", "old.csv"], "good (two.csv)", "good (old.csv)", "better"),
    ],
)
def test_the_ways_to_name_two_agents(words, a, b, verdict):
    found = answer(*words)
    assert (found["a"], found["b"], found["verdict"]) == (a, b, verdict)


@pytest.mark.parametrize("word", ["TS-ILS", "published:ts-ils"])
def test_a_published_agent_is_a_side(published, word):
    found = answer("old.csv", word)
    assert (found["b"], found["losses"]) == ("TS-ILS (published)", 2)


@pytest.mark.parametrize(
    ("a", "b", "said"),
    [("old.csv", "FS-ILS", True), ("old.csv", "TS-ILS", False), ("AA-HH", "FS-ILS", False)],
)
def test_an_edge_over_the_runs_of_2015_is_part_of_the_sentence(published, a, b, said):
    assert ("2015 look shorter" in answer(a, b)["sentence"]) == said


def test_unlike_budgets_are_part_of_the_sentence():
    assert "NOT COMPARABLE" in answer("old.csv", "short.csv")["sentence"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["old.csv"], "holds runs of good; name two"),
        (["two.csv", "old.csv"], "name one, as in two.csv:good"),
        (["two.csv", "good", "ts-ils"], "'ts-ils' is not an agent of the source"),
        (["two.csv", "good", "good"], "Both sides"),
        (["nowhere"], "no folder or file 'nowhere'"),
        (["a", "b", "c", "d"], "not 4 arguments"),
    ],
)
def test_unclear_sides_are_refused(words, message):
    with pytest.raises(UsageError, match=message):
        answer(*words)
