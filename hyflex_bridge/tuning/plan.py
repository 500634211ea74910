"""What a tuning run is asked to do: its agent, its space and its splits (Mayrhofer 2024, 5.5.1)."""

import hashlib
import json
from typing import Any

from pydantic import Field, field_validator

from hyflex_bridge.bench.entrant import Entrant
from hyflex_bridge.bench.spec import AgentSpec, Spec
from hyflex_bridge.catalog import SUITES
from hyflex_bridge.errors import UsageError
from hyflex_bridge.registry import load_agent
from hyflex_bridge.tuning.instances import Instances, Target, as_stored, named_or
from hyflex_bridge.tuning.space import build_space, parse_wish

SPLITS = 5
MAX_TRIALS = 100_000
START, BASELINE = "start", "baseline"

Values = dict[str, Any]
"""A configuration: values of the tuned parameters. The starting one is empty."""


class TuningSpec(Spec):
    """A spec with one agent, and the terms of the search."""

    trials: int = Field(500, ge=1, le=MAX_TRIALS)
    baseline: str | None = None
    space: dict[str, Any] = Field({})

    @field_validator("space", mode="before")
    @classmethod
    def _from_flags(cls, value: object) -> object:
        if not isinstance(value, list | tuple):
            return value
        return dict(parse_wish(str(word)) for word in value)

    def targets(self) -> Instances:
        """By default the training instances, or the even ones of a domain that has none."""
        chosen = named_or(self, lambda info: info.training or range(0, info.instances, 2))
        held_out = [target for target in chosen if target in SUITES["chesc2011"]]
        if held_out and self.suite != "chesc2011":
            domain, instance = held_out[0]
            raise UsageError(
                f"{domain} {instance} is a competition instance, and tuning on it would inflate "
                "the agent's score; leave it out, or ask for such instances with --suite chesc2011."
            )
        return chosen


class Plan:
    """A checked spec.

    Attributes
    ----------
    splits
        Up to five parts of the instances, each with some of every domain. Those of the training
        instances are Table 5.7's.
    references
        The untuned agent and then, if it is another, the baseline.
    """

    def __init__(self, spec: TuningSpec) -> None:
        if len(spec.agents) != 1:
            raise UsageError(f"Tuning takes one agent, not {len(spec.agents)}.")
        self.spec = spec
        self.targets = as_stored(spec.targets())
        self.competition = spec.suite == "chesc2011"
        self.splits = _stratified(self.targets)
        self.references = [self.agent({})]
        if spec.baseline:
            folder = spec.agents[0].folder
            self.references.append(AgentSpec(agent=spec.baseline, name=BASELINE, folder=folder))
        self.start, *_ = [Entrant.of(agent) for agent in self.references]
        self.params = load_agent(self.start.agent).Params
        self.space = build_space(self.params, spec.space, fixed=spec.agents[0].params)

    @property
    def runs(self) -> int:
        """About how many runs the whole search makes."""
        rounds = self.spec.trials / len(self.splits) + len(self.references)
        return round(rounds * len(self.targets) * self.spec.runs)

    @staticmethod
    def name(values: Values) -> str:
        """What a configuration's runs are stored under."""
        digest = hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
        return f"config-{digest[:10]}" if values else START

    def agent(self, values: Values) -> AgentSpec:
        given = self.spec.agents[0]
        return given.model_copy(update={"name": self.name(values), "params": given.params | values})

    def description(self) -> dict[str, str]:
        """What may not change when a search is resumed. The store checks the rest."""
        return {
            "parameters to tune": repr(self.space),
            "instances": repr(self.splits),
            "runs": str(self.spec.runs),
            "baseline": str(self.spec.baseline),
        }


def _stratified(targets: list[Target]) -> dict[str, list[Target]]:
    by_domain: dict[str, list[Target]] = {}
    for target in targets:
        by_domain.setdefault(target[0], []).append(target)
    count = min(SPLITS, *map(len, by_domain.values()))
    return {f"k{k + 1}": [*own[k::count] for own in by_domain.values()] for k in range(count)}
