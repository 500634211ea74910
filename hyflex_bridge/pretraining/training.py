"""The loop of pre-training: epochs over the training splits, saved after each run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from pydantic import JsonValue

from hyflex_bridge.backends import find_domain, load_domain
from hyflex_bridge.bench.budget import Budget
from hyflex_bridge.catalog import DOMAINS, domain_info
from hyflex_bridge.errors import UsageError
from hyflex_bridge.pretraining.pretrainable import Pretrainable
from hyflex_bridge.pretraining.weights import (
    Header,
    Weights,
    first_difference,
    load_weights,
    save_weights,
)
from hyflex_bridge.registry import load_agent
from hyflex_bridge.seeds import checked_seed, run_seed
from hyflex_bridge.simulation.prices import cost_model

TRAINING_DOMAINS = tuple(name for name, info in DOMAINS.items() if info.training)


class Lesson(NamedTuple):
    """One run of pre-training."""

    epoch: int
    task: int
    domain: str
    instance: int


@dataclass(frozen=True)
class Plan:
    """Everything that decides the weights, but for the number of epochs."""

    agent: str
    budget: Budget
    params: Mapping[str, Any] = field(default_factory=dict)
    domains: Sequence[str] = TRAINING_DOMAINS
    seed: int = 1
    backend: str = "java"
    workers: int = 1

    def lessons(self, epochs: int) -> list[Lesson]:
        """Each epoch takes the splits in turn, and each split the domains in turn."""
        infos = [domain_info(name) for name in self.domains]
        for info in infos:
            if not info.training or infos.count(info) > 1:
                raise UsageError(
                    f"Name each domain once, out of {', '.join(TRAINING_DOMAINS)}, "
                    f"not {', '.join(self.domains)}."
                )
            find_domain(info.name).check_backend(self.budget.backend_on(info.name, self.backend))
        return [
            Lesson(epoch, task, infos[task].name, instance)
            for epoch in range(epochs)
            for split in zip(*(info.training for info in infos), strict=True)
            for task, instance in enumerate(split)
        ]


class Pretraining:
    """Trains into a file, and goes on from the runs that the file already holds.

    Attributes
    ----------
    lessons, finished
        All the runs of the epochs asked for, and the number that are done.
    """

    def __init__(self, plan: Plan, epochs: int, path: Path) -> None:
        agent_class = _pretrainable(plan.agent)
        self.lessons = plan.lessons(epochs)
        self.finished = 0
        self._plan, self._path = plan, path
        self._weights: Weights | None = None
        agent = agent_class(checked_seed(plan.seed), **plan.params)
        described: dict[str, JsonValue] = {
            "domains": [domain_info(name).name for name in plan.domains],
            "seed": plan.seed,
            "budget": str(plan.budget),
            "backend": plan.backend,
            "cost model": cost_model() if plan.budget.simulated else None,
            "workers": plan.workers,
            **{f"--set {k}": v for k, v in agent.params.model_dump(mode="json").items()},
        }
        self._header = Header(layout=agent.layout(), plan=described)
        if path.exists():
            self._weights, stored = load_weights(path, self._header.layout)
            if difference := first_difference(stored.plan, described):
                raise UsageError(
                    f"{path} was trained with {difference}; "
                    "repeat that command to go on, or name another file."
                )
            self.finished = stored.runs

    def train(self, chesc_limit: float | None = None) -> Iterator[tuple[Lesson, float]]:
        """Do the remaining runs. Each is saved, and then yielded with its best objective.

        All workers make each run from the same weights, and the mean of what they learn is kept.
        """
        plan = self._plan
        with Parallel(plan.workers, max_nbytes=None) as parallel:
            for lesson in self.lessons[self.finished :]:
                learned, bests = zip(
                    *parallel(
                        delayed(_take)(plan, lesson, worker, self._weights, chesc_limit)
                        for worker in range(plan.workers)
                    ),
                    strict=True,
                )
                self._weights = {key: _mean([w[key] for w in learned]) for key in learned[0]}
                self._header.runs = self.finished + 1
                save_weights(self._path, self._weights, self._header)
                self.finished += 1
                yield lesson, min(bests)


def _take(
    plan: Plan, lesson: Lesson, worker: int, weights: Weights | None, chesc_limit: float | None
) -> tuple[Weights, float]:
    """One worker's run: what it learned, and its best objective."""
    agent_seed, seed = (
        run_seed(plan.seed, lesson.domain, lesson.instance, lesson.epoch * plan.workers + number)
        for number in (0, worker)
    )
    problem = load_domain(lesson.domain, seed, plan.budget.backend_on(lesson.domain, plan.backend))
    problem.loadInstance(lesson.instance)
    # The agents share a seed, as only networks that start alike have a meaningful mean.
    agent = _pretrainable(plan.agent)(agent_seed, **plan.params)
    agent.set_task(lesson.task, weights)
    agent.setClock(plan.budget.on(lesson.domain).clock(chesc_limit))
    agent.loadProblemDomain(problem)
    agent.run()
    return agent.learned(), agent.getBestSolutionValue()


def _mean(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    # In double precision, so that what no worker changed stays exactly as it was.
    mean: NDArray[Any] = np.mean(arrays, axis=0, dtype=np.float64).astype(arrays[0].dtype)
    return mean


def _pretrainable(name: str) -> type[Pretrainable]:
    agent_class = load_agent(name)
    if not issubclass(agent_class, Pretrainable):
        raise UsageError(
            f"{name} cannot be pre-trained; give a subclass of Pretrainable, "
            "such as ds-rl-progressive."
        )
    return agent_class
