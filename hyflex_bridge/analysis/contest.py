"""Several agents on the instances that they all have: the tables and tests of Mayrhofer 2024."""

import math
from collections.abc import Callable
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from hyflex_bridge.analysis import ranks, significance, tables
from hyflex_bridge.analysis.comparison import compare
from hyflex_bridge.analysis.scoring import medians
from hyflex_bridge.analysis.significance import ALPHA, Sample, bonferroni, kruskal_wallis
from hyflex_bridge.analysis.tables import Cell, Table, p_clause
from hyflex_bridge.wording import counted

ALL = "all"

MAX_PAIRED = 12
"""With more agents than this, only the pairs that include the leader are listed."""


class Contest:
    """The runs on the shared instances. `medians` is empty if there are none.

    Attributes
    ----------
    agents
        By mean rank, the best first.
    scopes
        `ALL`, then each domain if there are several.
    """

    def __init__(self, runs: pd.DataFrame) -> None:
        self.medians = medians(runs).dropna()
        shared = pd.MultiIndex.from_frame(runs[ranks.INSTANCE]).isin(self.medians.index)
        self.runs = runs.loc[shared, ["agent", *ranks.INSTANCE, "best"]]
        self.mean_ranks = ranks.mean_ranks(self.medians).sort_values(kind="stable")
        self.agents: list[str] = list(self.mean_ranks.index)
        domains = ranks.domains_of(self.runs)
        self.scopes = [ALL, *domains] if len(domains) > 1 else [ALL]

    @cached_property
    def rank_samples(self) -> dict[str, dict[str, Sample]]:
        """The scaled ranks of each agent's runs, in each scope."""
        scaled = np.asarray(ranks.scaled_ranks(self.runs))
        return {scope: self._split(scaled, scope) for scope in self.scopes}

    def _split(self, values: Sample, scope: str) -> dict[str, Sample]:
        """A value for each of `runs`, as each agent's sample within the scope."""
        inside = (self.runs["domain"] == scope).to_numpy() | (scope == ALL)
        values, rows = values[inside], self.runs[inside].groupby("agent").indices
        return {agent: values[rows[agent]] for agent in self.agents}

    @cached_property
    def critical_distance(self) -> float:
        return significance.critical_distance(len(self.agents), len(self.medians))

    @cached_property
    def friedman(self) -> significance.Friedman | None:
        """``None`` if there is only one instance."""
        return significance.friedman(self.medians) if len(self.medians) > 1 else None

    def conclusion(self) -> str:
        """The Friedman and Nemenyi tests in words."""
        if (test := self.friedman) is None:
            return "The Friedman test needs two instances, and the agents share only one."
        size = "infinite" if math.isinf(test.f) else f"{test.f:.2f}"
        found = (
            f"Friedman test over {counted(len(self.medians), 'instance')} with the Iman-Davenport "
            f"correction: F{test.freedom} is {size}, {p_clause(test.p)}"
        )
        if test.p >= ALPHA:
            return f"No significant difference between the agents is found ({found})."
        leader, *others = self.agents
        gaps = self.mean_ranks - self.mean_ranks.iloc[0]
        beaten = [agent for agent in others if gaps[agent] >= self.critical_distance]
        whom = ", ".join(beaten) if len(beaten) <= 6 else f"{len(beaten)} of the others"
        return (
            f"The agents differ ({found}). {leader} has the best mean rank, and at Nemenyi's "
            f"critical distance of {self.critical_distance:.2f} it is significantly better than "
            f"{whom or 'none of the others'}."
        )

    def best_counts(self) -> Table:
        counts = ranks.best_counts(self.medians)
        counts = counts.assign(**{ALL: counts.sum(axis="columns")})
        caption = "Count of best medians. Tied agents split the point."
        return self._by_scope(
            "best-counts", caption, lambda scope: counts[scope], max, tables.score
        )

    def ranks(self) -> Table:
        def within(scope: str) -> pd.Series[float]:
            return ranks.mean_ranks(self.medians if scope == ALL else self.medians.loc[[scope]])

        return self._by_scope("mean-ranks", "Mean rank of the medians. 1 is the best.", within)

    def normalised(self) -> Table:
        runs = self.runs.assign(best=ranks.normalised(self.runs))
        cells = runs.groupby([*ranks.INSTANCE, "agent"])["best"].mean().unstack("agent")
        return self._by_scope(
            "normalised",
            "Mean normalised objective: 0 is the best run on an instance, and 1 the worst.",
            lambda scope: (cells if scope == ALL else cells.loc[[scope]]).mean(),
        )

    def _by_scope(
        self,
        name: str,
        caption: str,
        values: Callable[[str], pd.Series[float]],
        best: Callable[[pd.Series[float]], float] = min,
        cell: Callable[..., Cell] = tables.number,
    ) -> Table:
        columns = [values(scope).round(9) for scope in self.scopes]
        tops = [best(column) if column.nunique() > 1 else None for column in columns]
        rows = [
            [tables.text(agent)]
            + [cell(c[agent], strong=c[agent] == top) for c, top in zip(columns, tops, strict=True)]
            for agent in self.agents
        ]
        return Table(name, caption, ["agent", *self.scopes], rows)

    def kruskal_wallis(self) -> Table:
        rows = []
        for scope, samples in self.rank_samples.items():
            h, p = kruskal_wallis(list(samples.values()))
            means = {agent: round(sample.mean(), 9) for agent, sample in samples.items()}
            leaders = [agent for agent in means if means[agent] == min(means.values())]
            leader = leaders[0] if len(leaders) == 1 else f"{len(leaders)} tied"
            rows.append([*map(tables.text, (scope, leader)), tables.number(h), tables.p_value(p)])
        caption = "Kruskal-Wallis tests on the ranks of all runs within each instance."
        return Table("kruskal-wallis", caption, ["domain", "best mean rank", "H", "p"], rows, 2)

    def pairs(self) -> Table:
        pairs = list(combinations(self.agents, 2))
        family, few = len(pairs), len(self.agents) <= MAX_PAIRED
        rows = []
        for a, b in pairs if few else pairs[: len(self.agents) - 1]:
            gap = self.mean_ranks[b] - self.mean_ranks[a]
            nemenyi = significance.nemenyi(gap, len(self.agents), len(self.medians))
            row = [tables.text(a), tables.text(b), tables.number(gap), tables.p_value(nemenyi)]
            for sample in self.rank_samples.values():
                cell = tables.p_value(bonferroni(kruskal_wallis([sample[a], sample[b]]).p, family))
                behind = cell.strong and sample[a].mean() > sample[b].mean()
                row.append(cell._replace(text=f"B {cell.text}") if behind else cell)
            rows.append(row)
        caption = (
            f"{'Pairs' if few else 'The leader against each other agent'}: the gap in mean rank "
            "with Nemenyi's p-value, then Kruskal-Wallis p-values on the ranks of the runs, with "
            f"Bonferroni's correction for {counted(family, 'pair')}. "
            "A is the better, unless marked B."
        )
        return Table("pairs", caption, ["A", "B", "gap", "Nemenyi", *self.scopes], rows, 2)

    def records(self, agent: str) -> Table:
        """One agent's wins, ties and losses against each of the others."""
        runs = dict(list(self.runs.groupby("agent")))
        rows = []
        for other in self.agents:
            if other != agent:
                result = compare(runs[agent], runs[other])
                records = [result.record(None if s == ALL else s) for s in self.scopes]
                effect = tables.number(result.instances["effect"].mean())
                # A spreadsheet would read 3/1/1 as a date.
                cells = [Cell("{}W {}T {}L".format(*r), "{}/{}/{}".format(*r)) for r in records]
                rows.append([tables.text(other), tables.text(result.verdict), effect, *cells])
        caption = (
            f"Wins/ties/losses of {agent}: Mann-Whitney tests by instance, with Holm's "
            "correction in each row. The effect is the chance that its run beats the other's, "
            "and the verdict takes all instances together."
        )
        return Table("records", caption, ["against", "verdict", "effect", *self.scopes], rows, 2)

    def relative(self, baseline: str) -> Table:
        """Welch's tests of objectives relative to one agent's medians, as in section 5.4."""
        reference = self.runs.join(self.medians[baseline].rename("base"), on=ranks.INSTANCE)
        pairs = reference["best"], reference["base"]
        scores = np.array(list(map(ranks.relative_score, *pairs, strict=True)))
        family = (len(self.agents) - 1) * len(self.scopes)
        samples = {scope: self._split(scores, scope) for scope in self.scopes}
        rows = []
        for agent in self.agents:
            for scope, sample in samples.items() if agent != baseline else ():
                test = significance.welch(sample[agent], sample[baseline])
                rows.append(
                    [
                        *map(tables.text, (agent, scope)),
                        tables.number(sample[agent].mean() - sample[baseline].mean(), "+.4f"),
                        tables.number(test.statistic if test else None),
                        tables.p_value(bonferroni(test.p, family) if test else None),
                    ]
                )
        caption = (
            f"Mean relative score less that of {baseline}; below 0 is better. Welch's tests, "
            f"with Bonferroni's correction for {counted(family, 'test')}."
        )
        return Table("relative", caption, ["agent", "domain", "difference", "t", "p"], rows, 2)
