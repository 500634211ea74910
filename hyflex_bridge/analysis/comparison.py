"""Whether one agent is better than another."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, Literal

import numpy as np
import pandas as pd

from hyflex_bridge.analysis import tables
from hyflex_bridge.analysis.ranks import INSTANCE, domains_of
from hyflex_bridge.analysis.significance import (
    ALPHA,
    Sample,
    holm,
    mann_whitney,
    signed_rank,
    smallest_p,
)
from hyflex_bridge.analysis.tables import Table, p_clause
from hyflex_bridge.errors import UsageError
from hyflex_bridge.wording import counted

OUTCOMES = ("win", "tie", "loss")

Verdict = Literal[
    "better", "worse", "better on some", "worse on some", "mixed", "no difference", "too few runs"
]


@dataclass(frozen=True)
class Comparison:
    """Agent `a` against agent `b`. Make one with `compare`.

    Attributes
    ----------
    instances
        A row for each shared instance: ``domain, instance, runs_a, runs_b, median_a, median_b``,
        the ``effect`` and ``p`` of `mann_whitney`, ``p_holm``, and the ``outcome`` for `a`.
    unshared
        How many instances only one of the two has runs on.
    """

    a: str
    b: str
    instances: pd.DataFrame
    unshared: int

    @cached_property
    def p(self) -> float:
        """Of Wilcoxon's signed-rank test across the instances, on their effect sizes."""
        return signed_rank(np.asarray(self._advantages))

    @property
    def _advantages(self) -> pd.Series[float]:
        return (self.instances["effect"] - 0.5).round(12)  # so that 0.1 and 0.9 tie in size

    def record(self, domain: str | None = None) -> list[int]:
        """The wins, ties and losses of `a`. A tie is a difference that is not significant."""
        rows = self.instances
        outcomes = rows["outcome"] if domain is None else rows["outcome"][rows["domain"] == domain]
        return [int((outcomes == outcome).sum()) for outcome in OUTCOMES]

    @property
    def too_few_runs(self) -> bool:
        """Whether no instance could show a win, however far apart the agents were."""
        sizes = zip(self.instances["runs_a"], self.instances["runs_b"], strict=True)
        return min(smallest_p(*size) for size in sizes) * len(self.instances) >= ALPHA

    @property
    def verdict(self) -> Verdict:
        wins, ties, losses = self.record()
        if self.p < ALPHA or not (ties or (wins and losses)):
            ahead = self._advantages[self._advantages != 0]
            return "better" if (np.sign(ahead) * ahead.abs().rank()).sum() > 0 else "worse"
        if wins or losses:
            return "mixed" if wins and losses else "better on some" if wins else "worse on some"
        return "too few runs" if self.too_few_runs else "no difference"

    @property
    def sentence(self) -> str:
        """The verdict in plain words."""
        verdict, (wins, _, losses) = self.verdict, self.record()
        first, second = self.a, self.b
        if verdict.startswith("worse"):
            first, second, wins, losses = second, first, losses, wins
        size = counted(len(self.instances), "instance")
        record = f"significantly better on {wins} of {size} and worse on {losses}"
        across = f"across instances, {p_clause(self.p)}"
        if verdict == "too few runs":
            return f"There are too few runs to tell {first} from {second}: {self._needed()}."
        if verdict == "no difference":
            return f"{first} and {second} do not differ significantly on {size} ({across})."
        if verdict not in ("better", "worse"):
            return (
                f"Neither is shown to be better overall ({across}): "
                f"against {second}, {first} is {record}."
            )
        if self.too_few_runs:
            return (
                f"{first} is better than {second} over the {size} together ({p_clause(self.p)}), "
                f"but there are too few runs to tell on any one of them: {self._needed()}."
            )
        return f"{first} is better than {second}: it is {record}" + (
            f" ({across})." if self.p < ALPHA else "."
        )

    def _needed(self) -> str:
        size = len(self.instances)
        runs = next(n for n in count(1) if smallest_p(n, n) * size < ALPHA)
        return f"with {counted(size, 'instance')}, each agent needs at least {runs} runs on each"

    def by_domain(self) -> Table:
        rows = [
            [tables.text(domain or "all"), *(tables.number(n, "d") for n in self.record(domain))]
            for domain in (*domains_of(self.instances), None)
        ]
        caption = f"{self.a} against {self.b}. A tie is a difference that is not significant."
        return Table("record", caption, ["domain", "wins", "ties", "losses"], rows)

    def by_instance(self) -> Table:
        rows = [
            [
                *map(tables.text, (row["domain"], row["instance"], row["outcome"])),
                tables.text(f"{row['runs_a']}/{row['runs_b']}"),
                *map(tables.objective, (row["median_a"], row["median_b"])),
                tables.number(row["effect"]),
                *map(tables.p_value, (row["p"], row["p_holm"])),
            ]
            for row in self.instances.to_dict("records")
        ]
        return Table(
            "instances",
            f"Mann-Whitney tests of A = {self.a} and B = {self.b}. "
            "The effect is the chance that a run of A beats a run of B.",
            [*INSTANCE, "outcome", "runs", "median A", "median B", "effect", "p", "p (Holm)"],
            rows,
            labels=3,
        )


def compare(
    runs_a: pd.DataFrame, runs_b: pd.DataFrame, names: tuple[str, str] = ("A", "B")
) -> Comparison:
    """Test two agents' runs on each instance that both have, with Holm's correction over them."""
    a, b = _samples(runs_a), _samples(runs_b)
    domains = domains_of(runs_a)
    shared = sorted((key for key in a if key in b), key=lambda key: domains.index(key[0]))
    if not shared:
        raise UsageError(f"{names[0]} and {names[1]} have no instance in common.")
    columns = [*INSTANCE, "runs_a", "runs_b", "median_a", "median_b", "effect", "p"]
    rows = pd.DataFrame([(*key, *_tested(a[key], b[key])) for key in shared], columns=columns)
    rows["p_holm"] = holm(rows["p"])
    rows["outcome"] = [
        "tie" if p >= ALPHA else "win" if effect > 0.5 else "loss"
        for p, effect in zip(rows["p_holm"], rows["effect"], strict=True)
    ]
    return Comparison(*names, rows, len(a.keys() ^ b.keys()))


def _samples(runs: pd.DataFrame) -> dict[Any, Sample]:
    best = runs["best"].to_numpy(float)
    groups = runs.groupby(INSTANCE)
    rows = groups.indices
    return {key: best[rows[key]] for key in groups.size().index}


def _tested(a: Sample, b: Sample) -> tuple[float, ...]:
    return len(a), len(b), float(np.median(a)), float(np.median(b)), *mann_whitney(a, b)
