"""Measure each built-in agent's own time for a step, and write the costs that the agents declare.

A cost is the median over a trial run on each twin of the competition. The calibration also gives
the reference seconds of the yardstick that converts all such measurements.
"""

import argparse
import statistics
import tomllib
from importlib.resources import files

from hyflex_bridge.backends import TWINS
from hyflex_bridge.bench import calibration
from hyflex_bridge.bench.budget import CHESC_SECONDS
from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.registry import load_agent, registered_agents
from hyflex_bridge.simulation.trial import YARDSTICK_SECONDS, measure, yardstick

FILE = files("hyflex_agents") / "step_costs.toml"


def measure_yardstick():
    ratios = [yardstick() / calibration.measure(1, passes=1).limit_seconds for _ in range(5)]
    seconds = CHESC_SECONDS * statistics.median(ratios)
    print(f"The yardstick takes {seconds:.3g} reference seconds; the code has {YARDSTICK_SECONDS}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", nargs="*", default=list(registered_agents()))
    parser.add_argument("--yardstick", action="store_true", help="measure the yardstick instead")
    options = parser.parse_args()
    if options.yardstick:
        measure_yardstick()
        return
    domains = [DOMAINS[name] for name in TWINS if DOMAINS[name].competition]
    text = FILE.read_text("utf-8")
    head, costs = text.partition("[microseconds]")[0], tomllib.loads(text)["microseconds"]
    for name in options.agents:
        kind = load_agent(name)
        trials = [measure(kind, kind.Params(), domain, 0.5) for domain in domains]
        costs[kind.__qualname__] = statistics.median(trials)
        print(name, *trials, flush=True)
        lines = "".join(f"{agent} = {cost:g}\n" for agent, cost in sorted(costs.items()))
        FILE.write_text(f"{head}[microseconds]\n{lines}", "utf-8")


if __name__ == "__main__":
    main()
