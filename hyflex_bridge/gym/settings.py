"""The arguments of the environment, checked."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from hyflex_bridge.catalog import DomainInfo
from hyflex_bridge.engine import Engine
from hyflex_bridge.errors import UsageError
from hyflex_bridge.gym.walk import RULES, Accept, Rule
from hyflex_bridge.search.params import ChainParams

type Instance = int | str | os.PathLike[str]

DEFAULT_STEPS = 1000


class EpisodeParams(ChainParams):
    max_steps: int | None = Field(None, ge=1, description="The budget, in heuristic calls.")
    max_seconds: float | None = Field(None, gt=0, description="The budget, in CPU seconds.")
    reference_seconds: float | None = Field(None, gt=0, description="The simulated budget.")
    clock: Literal["real", "simulated"] = Field("real", description="What measures the budget.")
    step_cost: float = Field(0.0, ge=0, description="The learner's reference µs a simulated step.")
    target: float | None = Field(None, description="An objective that ends the episode.")
    mask: Literal["none", "last-rl", "ts-ils"] = Field("none", description="The action masks.")


@dataclass(frozen=True)
class Settings:
    """Everything that defines the episodes. It can cross a process boundary."""

    domain: str | type[Engine]
    backend: str
    rule: Accept | Rule | None
    params: EpisodeParams


def checked_params(values: Mapping[str, Any]) -> EpisodeParams:
    if unknown := sorted(values.keys() - EpisodeParams.model_fields.keys()):
        known = ", ".join(
            ["domain, instance, instances, backend, acceptance", *EpisodeParams.model_fields]
        )
        raise UsageError(f"There is no argument {unknown[0]!r}; the environment has: {known}.")
    params = EpisodeParams.parse(values)
    budgets = [k for k in ("max_steps", "max_seconds", "reference_seconds") if getattr(params, k)]
    if len(budgets) > 1:
        raise UsageError(f"Give one budget, not both {budgets[0]} and {budgets[1]}.")
    if (params.clock == "simulated") != bool(params.reference_seconds):
        raise UsageError("clock='simulated' and reference_seconds go together; give both.")
    return params


def checked_rule(acceptance: str | Accept | Rule) -> Accept | Rule | None:
    """The rule that judges each step, or ``None`` for chains."""
    if isinstance(acceptance, str):
        if acceptance == "chain" or acceptance in RULES:
            return RULES.get(acceptance)
    elif not isinstance(acceptance, type) and (
        callable(acceptance) or isinstance(acceptance, Rule)
    ):
        return acceptance
    raise UsageError(
        f"The acceptance is chain, {', '.join(RULES)}, a function of (new, current, rng) or an "
        f"object with start and accept, not {acceptance!r}."
    )


def checked_instances(
    info: DomainInfo, instance: Instance | None, instances: Iterable[Instance] | str | None
) -> list[int | Path]:
    """What each reset draws from."""
    if instances is None:
        return [checked_instance(info, 0 if instance is None else instance)]
    if instance is not None:
        raise UsageError("Give instance or instances, not both.")
    if isinstance(instances, str):
        named = {"training": info.training, "competition": info.competition}
        sets = {name: ids for name, ids in named.items() if ids} | {"all": range(info.instances)}
        if instances not in sets:
            raise UsageError(
                f"The sets of instances of {info.name} are {', '.join(sets)}, not {instances!r}."
            )
        return list(sets[instances])
    if not isinstance(instances, Iterable) or not (listed := list(instances)):
        raise UsageError(f"instances is a list of one or more ids or files, not {instances!r}.")
    return [checked_instance(info, one) for one in listed]


def checked_instance(info: DomainInfo, instance: Instance) -> int | Path:
    if isinstance(instance, Integral):
        info.check_instance(int(instance))
        return int(instance)
    if not isinstance(instance, str | os.PathLike):
        raise UsageError(
            f"An instance is an id or a file, not {instance!r}; give several as instances."
        )
    if not (path := Path(instance).absolute()).is_file():
        raise UsageError(f"There is no instance file {path}.")
    return path
