"""Fit the simulated clock's prices to the JAR's times on the training instances.

Run ``jar_times.py survey`` and ``practice`` first. Each kind of call gets a non-negative price
for each counter. The errors printed are those of each instance when it is left out of the fit.
"""

import argparse

import numpy as np
import pandas as pd
from jar_times import calls_of, reference_times
from scipy.optimize import nnls
from sequences import fresh

from hyflex_bridge.backends import TWINS
from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.simulation.prices import CALL, FOLDER, call_kinds

HEADER = "# Reference nanoseconds a unit of work. Written by benchmarks/cost_fit.py.\n"
TOTALS = 3.0
"""How much more a trace's total counts than the scatter of its single calls."""
ENOUGH = 30
"""A trace with fewer calls of a kind says less about its prices."""


def counted(domain, instance, calls, seconds):
    """A row for each call that reaches the engine: its kind, its counts and the JAR's time."""
    problem = fresh(domain, instance, "python")
    twin, kinds, rows = problem.engine, call_kinds(problem.heuristics), []
    problem.charge = lambda kind: rows.append((kinds[kind], 1e9 * spent, *twin.work.tolist()))
    for call, spent in zip(calls, seconds, strict=True):  # noqa: B007
        twin.work[:] = 0
        assert call.on(problem) == call.result, f"The twin differs from the JAR at {call}"
    frame = pd.DataFrame(rows, columns=["kind", "time", *twin.counters])
    return frame.assign(**twin.sizes(), instance=instance)


def counts(purpose, domain):
    frames = [
        counted(domain, trace[0], calls_of(purpose, domain, *trace), times).assign(agent=trace[1])
        for trace, times in reference_times(purpose, domain).items()
    ]
    return pd.concat(frames, ignore_index=True)


def fit(calls):
    """A frame of prices by kind and counter. Every trace weighs the same, in relative terms."""
    counters = calls.columns.drop(["kind", "time", "instance", "agent"])
    call = calls["time"][calls["kind"] == "parameter"].median()
    prices = {}
    for kind, rows in calls.groupby("kind"):
        left, right = [], []
        for _, part in rows.groupby(["instance", "agent"]):
            work, time = part[counters].to_numpy(float), part["time"].to_numpy()
            weight = np.sqrt(len(part) / (len(part) + ENOUGH))
            single, total = weight / np.linalg.norm(time), weight * TOTALS / time.sum()
            left += [single * work, total * work.sum(axis=0, keepdims=True)]
            right += [single * (time - call), [total * (time - call).sum()]]
        matrix = np.vstack(left)
        norms = np.maximum(np.linalg.norm(matrix, axis=0), 1e-300)
        prices[kind] = [call, *nnls(matrix / norms, np.concatenate(right))[0] / norms]
    return pd.DataFrame.from_dict(prices, "index", columns=[CALL, *counters])


def charged(prices, calls):
    """The reference nanoseconds that the prices give for each call."""
    work = calls.assign(**{CALL: 1})[prices.columns].to_numpy(float)
    return (prices.reindex(calls["kind"]).fillna(0).to_numpy() * work).sum(axis=1)


def report(calls, kinds):
    """Print by how many per cent each kind is overcharged on an instance that the fit never saw."""
    calls = pd.concat(
        part.assign(unseen=charged(fit(calls[calls["instance"] != instance]), part))
        for instance, part in calls.groupby("instance")
    )
    sums = calls.groupby(["kind", "instance"])[["time", "unseen"]].sum()
    totals = sums.groupby("instance").sum()
    table = (100 * (sums["unseen"] / sums["time"] - 1)).unstack().reindex(dict.fromkeys(kinds))
    table.loc["all"] = 100 * (totals["unseen"] / totals["time"] - 1)
    shares = sums["time"].div(totals["time"], level="instance").groupby("kind").mean()
    table["% of the time"] = 100 * shares
    table["mean µs"] = calls.groupby("kind")["time"].mean() / 1000
    traces = calls.groupby(["agent", "instance"])[["time", "unseen"]].sum()
    table = pd.concat([table, (100 * (traces["unseen"] / traces["time"] - 1)).unstack()])
    print(table.to_string(float_format="{:.0f}".format, na_rep=""), flush=True)


def write(domain, prices, kinds):
    text = HEADER
    for kind in dict.fromkeys(kinds):
        # A crossover that the survey never gave one parent is charged as if it had had two.
        row = prices.loc[kind if kind in prices.index else kind.removesuffix("-one-parent")]
        terms = ", ".join(f"{name} = {price:.4g}" for name, price in row.items() if price)
        text += f"{kind} = {{ {terms} }}\n"
    (FOLDER / f"{domain}.toml").write_text(text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--domains", nargs="*", default=list(TWINS))
    for domain in parser.parse_args().domains:
        calls = pd.concat([counts("survey", domain), counts("practice", domain)])
        kinds = call_kinds(DOMAINS[domain].heuristics)
        write(domain, fit(calls), kinds)
        print(domain)
        report(calls, kinds)


if __name__ == "__main__":
    main()
