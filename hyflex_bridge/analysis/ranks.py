"""Putting objectives of unlike instances on one scale: ranks, best counts and normalised values."""

import pandas as pd

from hyflex_bridge.catalog import in_order

INSTANCE = ["domain", "instance"]


def domains_of(runs: pd.DataFrame) -> list[str]:
    """The domains that have runs, in the catalogue's order."""
    return in_order(runs["domain"].unique())


def run_ranks(runs: pd.DataFrame) -> pd.Series[float]:
    """Each run's rank among all runs on its instance. The best is 1, and ties share the mean."""
    return runs.groupby(INSTANCE)["best"].rank()


def scaled_ranks(runs: pd.DataFrame) -> pd.Series[float]:
    """``(rank - 1/2) / n``, so that instances with unequal numbers of runs can be pooled."""
    return (run_ranks(runs) - 0.5) / runs.groupby(INSTANCE)["best"].transform("size")


def mean_ranks(medians: pd.DataFrame) -> pd.Series[float]:
    """Each agent's rank by median, averaged over the instances."""
    return medians.rank(axis="columns").mean()


def best_counts(medians: pd.DataFrame) -> pd.DataFrame:
    """How often each agent (row) has the best median in each domain. Ties split the point."""
    best = medians.eq(medians.min(axis="columns"), axis="index")
    return best.div(best.sum(axis="columns"), axis="index").groupby("domain").sum().T


def normalised(runs: pd.DataFrame) -> pd.Series[float]:
    """Each run's objective from 0, the best run on its instance, to 1, the worst."""
    by_instance = runs.groupby(INSTANCE)["best"]
    low, high = by_instance.transform("min"), by_instance.transform("max")
    return ((runs["best"] - low) / (high - low)).fillna(0.0)


def relative_score(value: float, baseline: float) -> float:
    """``(value - baseline) / value`` (Mayrhofer 2024, section 5.5.1). Below 0 is better.

    So that a lower objective never scores worse, the divisor is at least a tenth of the baseline,
    and is the baseline's size where objectives are negative.
    """
    scale = -baseline if baseline < 0 else max(abs(value), baseline / 10)
    return (value - baseline) / scale if scale else 0.0
