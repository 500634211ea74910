"""The time charged beside the JAR's, on instances and agents that the prices were not fitted to.

Run ``jar_times.py check`` first.
"""

import argparse

import pandas as pd
from cost_fit import charged, counts
from sheet import RESULTS

from hyflex_bridge.backends import TWINS
from hyflex_bridge.simulation.prices import cost_model, price_list

TRACE = ["domain", "instance", "agent"]


def compared(domain):
    """Both times in reference seconds, for each kind of call in each trace."""
    calls = counts("check", domain).assign(domain=domain)
    calls["charged"] = charged(pd.DataFrame(price_list(domain)).T.fillna(0), calls)
    return calls.groupby([*TRACE, "kind"])[["time", "charged"]].sum() / 1e9


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--domains", nargs="*", default=list(TWINS))
    kinds = pd.concat(map(compared, parser.parse_args().domains))
    traces = kinds.groupby(TRACE, sort=False).sum()
    traces["error"] = 100 * (traces["charged"] / traces["time"] - 1)
    traces.round(2).assign(cost_model=cost_model()).to_csv(RESULTS / "cost_check.csv")
    print(traces["error"].unstack().round().to_string())

    # A heuristic's share of a trace, as charged and as taken: agents choose by these.
    shares = kinds / traces[["time", "charged"]]
    shares = shares[shares["time"] > 0.01]
    misses = (100 * (shares["charged"] / shares["time"] - 1)).abs().groupby("domain")
    errors = traces["error"].groupby("domain", sort=False)
    table = errors.agg(["size", "mean", "min", "max"])
    table["within 15%"] = errors.agg(lambda error: (error.abs() <= 15).sum())
    table["share: median miss"], table["share: 90th"] = misses.median(), misses.quantile(0.9)
    print(table.round(1).to_string())


if __name__ == "__main__":
    main()
