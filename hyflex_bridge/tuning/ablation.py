"""Variants of an agent that differ in one thing, and what their runs show (Mayrhofer 2024, 5.3)."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field, field_validator

from hyflex_bridge.analysis.bootstrap import point_intervals
from hyflex_bridge.analysis.comparison import compare
from hyflex_bridge.analysis.contest import Contest
from hyflex_bridge.analysis.leaderboard import leaderboard
from hyflex_bridge.analysis.points_table import points_table
from hyflex_bridge.analysis.tables import Table
from hyflex_bridge.bench.entrant import Entrant
from hyflex_bridge.bench.experiment import Experiment
from hyflex_bridge.bench.spec import AgentSpec, Spec
from hyflex_bridge.errors import UsageError
from hyflex_bridge.search.features import feature_set
from hyflex_bridge.tuning.instances import Instances, named_or
from hyflex_bridge.tuning.space import listed_values

MAX_VARIANTS = 100


class AblationSpec(Spec):
    """A spec whose first agent is varied. Any others run beside its variants, as they are."""

    add: list[str] = Field([], max_length=MAX_VARIANTS)
    remove: list[str] = Field([], max_length=MAX_VARIANTS)
    vary: dict[str, list[Any]] = Field({}, max_length=1)

    @field_validator("add", "remove", mode="before")
    @classmethod
    def _groups(cls, value: object) -> object:
        words = value if isinstance(value, list | tuple) else [value]
        return [group.strip() for word in words for group in str(word).split(",") if group.strip()]

    @field_validator("vary", mode="before")
    @classmethod
    def _from_flag(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        key, equals, values = value.partition("=")
        if not equals:
            raise ValueError("write it as KEY=A,B,...")
        return {key.strip(): listed_values(values)}

    def targets(self) -> Instances:
        """By default every instance outside the competition, which stays a fair final test."""
        return named_or(self, lambda info: sorted(set(range(info.instances)) - {*info.competition}))

    def expanded(self) -> Self:
        """The spec with its first agent replaced by the variants, the baseline first."""
        if not self.agents:
            raise UsageError("Name an agent, with --agent or in the spec.")
        agent, *others = self.agents
        if self.vary and (self.add or self.remove):
            raise UsageError("Vary a parameter, or add and remove feature groups, but not both.")
        if self.vary:
            ((key, values),) = self.vary.items()
            variants = [_variant(agent, f"{key}={value}", key, value) for value in values]
        elif self.add or self.remove:
            sets = _feature_sets(agent, self.add, self.remove)
            variants = [_variant(agent, features, "features", features) for features in sets]
        else:
            variants = [agent]
        agents = [*variants, *others]
        if not 2 <= len(agents) <= MAX_VARIANTS:
            raise UsageError(
                f"An ablation has from 2 to {MAX_VARIANTS} variants, not {len(agents)}; "
                "they come from --add, --remove or --vary KEY=A,B."
            )
        return self.model_copy(update={"agents": agents, "add": [], "remove": [], "vary": {}})


def _variant(agent: AgentSpec, name: str, key: str, value: object) -> AgentSpec:
    return agent.model_copy(update={"name": name, "params": agent.params | {key: value}})


def _feature_sets(agent: AgentSpec, add: list[str], remove: list[str]) -> list[str]:
    start = Entrant.of(agent).params.get("features")
    if not isinstance(start, str):
        raise UsageError(f"{agent.agent} has no feature groups; use --vary, or try last-rl.")
    changed = [f"{start}+{group}" for group in add] + [f"{start}-{group}" for group in remove]
    for expression in changed:
        if feature_set(expression) == feature_set(start):
            raise UsageError(
                f"{expression} has the same features as {start}; "
                "start from another set, as with --set features=raw or --set features=full."
            )
    return [start, *changed]


def findings(experiment: Experiment, out: Path) -> tuple[list[Table], str]:
    """The tables and the conclusion, from this experiment's runs alone."""
    names = [entrant.name for entrant in experiment.entrants]
    runs = experiment.results(out)
    contest = Contest(runs)
    tables = [
        points_table(leaderboard(runs, against_2011=False), point_intervals(runs)),
        contest.best_counts(),
        contest.ranks(),
        contest.relative(names[0]),
        contest.kruskal_wallis(),
        contest.pairs(),
    ]
    conclusion = contest.conclusion()
    if len(names) == 2:
        first, second = (runs[runs["agent"] == name] for name in names)
        conclusion += "\n" + compare(first, second, (names[0], names[1])).sentence
    return tables, conclusion
