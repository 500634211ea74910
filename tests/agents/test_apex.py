import math

import pytest

from hyflex_agents.selection.ledger import MOVES, RECORDS, Ledger


def test_a_ledger_weighs_each_currency_by_its_time():
    ledger = Ledger("ab", thrift=1)
    ledger.update(0, spent=3, record=2, moved=True)
    ledger.update(1, spent=17, record=0, moved=False)
    # The mean duration is 10, so each starts with 0.3 uses and a time of 3.
    assert ledger.weights(RECORDS) == pytest.approx([3 / 6 * 1.3 / 6, 1 / 20 * 1.3 / 20])
    assert ledger.weights(MOVES)[0] == pytest.approx(2 / 6 * 1.3 / 6)
    ledger.fade(0.5)
    assert (ledger.spent, ledger.earned[RECORDS]) == ([1.5, 8.5], [1, 0])


def three_kinds(heuristic, value, toy):
    """0 gains now and then, 1 only roams, and 2 only harms."""
    if heuristic == 0:
        return value - 1 if toy.random() < 0.1 else value + 1000
    return math.nextafter(value, math.inf) if heuristic == 1 else value + 1000


@pytest.mark.parametrize(("roaming", "favourite"), [(0, 0), (1, 1)])
def test_records_find_what_gains_and_moves_what_roams(solve, toy, roaming, favourite):
    problem = toy(three_kinds, 1e6, mutation=(0, 1, 2))
    solve("apex", problem, 5000, roaming=roaming, pairs=False)
    assert problem.calls[favourite] > 0.7 * problem.steps


def test_the_finish_starts_from_the_best_solution(solve, toy):
    def down_once(heuristic, value, toy):
        return value - 10 if len(toy.used) == 1 else value + 1

    problem = toy(down_once, 100.0, mutation=(0,))
    solve("apex", problem, 100, finish=0.5, temperature=100, pairs=False)
    sources = problem.engine.sources
    assert sources[49] > 120
    assert sources[50] == 90
