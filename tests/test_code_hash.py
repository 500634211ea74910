import pytest

AGENT = """
from hyflex_bridge import HyperHeuristic
{}

class Mine(HyperHeuristic):
    def solve(self, problem):
        pass
"""
HASH = """
from hyflex_bridge import load_agent
from hyflex_bridge.code_hash import code_hash
print(code_hash(load_agent("mine.py:Mine")))
"""


@pytest.mark.parametrize(
    "line",
    ["import rates", "from rates import RATE", "lazy import rates", "lazy from rates import RATE"],
)
def test_an_edit_to_an_imported_file_makes_another_agent(python, tmp_path, line):
    (tmp_path / "mine.py").write_text(AGENT.format(line))
    hashes = []
    for rate in (1, 1, 20):
        (tmp_path / "rates.py").write_text(f"RATE = {rate}\n")
        hashes.append(python("-c", HASH).stdout)
    assert hashes[0] == hashes[1] != hashes[2]


def test_the_hash_does_not_depend_on_what_the_process_has_imported(python, tmp_path):
    (tmp_path / "mine.py").write_text(AGENT.format("lazy from hyflex_agents.ts_ils import TsIls"))
    alone, after = (python("-c", first + HASH).stdout for first in ("", "import hyflex_agents"))
    assert alone == after != ""
