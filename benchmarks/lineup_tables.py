"""Keep the runs of ``hyflex lineup`` as a small CSV file, and print the tables of docs/timing.md.

The second table cuts each run short, to show which budget the published runs look like.
"""

import argparse
from pathlib import Path

import pandas as pd
from sheet import RESULTS

from hyflex_bridge.analysis.lineup import place
from hyflex_bridge.analysis.lineup_criteria import Standing
from hyflex_bridge.analysis.ranks import INSTANCE
from hyflex_bridge.analysis.runs import read_runs

FILE = RESULTS / "lineup.csv"
RUN = ["clock", "agent", *INSTANCE, "run"]
PERCENTS = (10, 20, 30, 40, 50, 70, 100)
EXACT = dict.fromkeys(map(str, PERCENTS), float)  # pandas' own parser may change a last digit


def rows(folder):
    """Each run's best objective at each of those percentages of its budget."""
    runs = read_runs(folder, curves=True)
    bests = {str(percent): runs["trace"].str[percent] for percent in PERCENTS}
    return runs[[*RUN, "chesc_limit", "steps"]].assign(**bests)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="whose runs are added to the file")
    frames = [pd.read_csv(FILE, converters=EXACT)] if FILE.exists() else []
    frames += map(rows, parser.parse_args().folders)
    runs = pd.concat(frames).drop_duplicates(RUN, keep="last").sort_values(RUN)
    runs.to_csv(FILE, index=False)
    for clock, own in runs.groupby("clock"):
        cuts = {percent: place(own.assign(best=own[str(percent)])) for percent in PERCENTS}
        table = cuts[100].pivot_table("percentile", "agent", "domain")
        standings = {agent: Standing.of(placed) for agent, placed in cuts[100].groupby("agent")}
        table = table.join(pd.DataFrame(standings.values(), index=list(standings)))
        by_cut = {f"{p}%": cut.groupby("agent")["percentile"].mean() for p, cut in cuts.items()}
        print(clock, table.round(), pd.DataFrame(by_cut).round(), sep="\n", end="\n\n")


if __name__ == "__main__":
    main()
