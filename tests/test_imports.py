def test_importing_and_help_load_nothing_heavy(python):
    script = """
import contextlib, sys, hyflex_bridge, hyflex_agents
from hyflex_bridge.cli.main import hyflex
hyflex.main(["--help"], standalone_mode=False)
print(sorted({"numpy", "numba", "torch", "jpype", "pandas", "pydantic", "rich"} & set(sys.modules)))
from hyflex_bridge import HyperHeuristic, load_agent, load_domain
load_agent("ts-ils")
print(sorted({"numba", "torch", "jpype", "pandas"} & set(sys.modules)))
"""
    assert python("-c", script).stdout.splitlines()[-2:] == ["[]", "[]"]
