"""Where our runs of an agent lie among the published runs of its authors' program."""

import numpy as np
import pandas as pd

from hyflex_bridge.analysis.published import published_runs
from hyflex_bridge.analysis.ranks import INSTANCE

_ROUNDING = 1e-9  # two sums of one tour's edges differ in their last digits


def place(runs: pd.DataFrame) -> pd.DataFrame:
    """Each agent's median on each instance, and its percentile among that agent's published runs.

    Ties count half, so 50 is a perfect match. Lower is better than published.
    """
    rows = []
    for agent, own in runs.groupby("agent", sort=False):
        theirs = dict(list(published_runs((str(agent),)).groupby(INSTANCE)["best"]))
        for instance, ours in own.groupby(INSTANCE, sort=False)["best"]:
            median, values = ours.median(), theirs[instance].to_numpy()
            tied = np.isclose(values, median, rtol=_ROUNDING, atol=0)
            better = (values < median) & ~tied
            percentile = 100 * (better.mean() + tied.mean() / 2)
            ends = values.min(), values.max()
            rows.append((agent, *instance, len(ours), median, *ends, not better.all(), percentile))
    columns = ["agent", *INSTANCE, "runs", "median", "lowest", "highest", "inside", "percentile"]
    return pd.DataFrame(rows, columns=columns)
