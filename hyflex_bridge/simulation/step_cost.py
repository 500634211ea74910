"""An agent's own time for each step, which the simulated clock charges beside the domain's.

A trial run on a twin, under the real clock, measures it: the time outside heuristics, divided by
the steps. A fixed piece of Python turns that into reference microseconds, so it needs no Java.
"""

import random
import time
import timeit
import tomllib
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from weakref import WeakKeyDictionary

from filelock import FileLock

from hyflex_bridge.backends import load_domain
from hyflex_bridge.cache import cache_dir, writable_cache_dir
from hyflex_bridge.catalog import DomainInfo
from hyflex_bridge.code_hash import identity
from hyflex_bridge.errors import SetupError, UsageError
from hyflex_bridge.hyper_heuristic import HyperHeuristic
from hyflex_bridge.params import Params
from hyflex_bridge.sources import source_files

TRIAL_SECONDS = 1.0
TRIAL_SEED = 1

YARDSTICK_SECONDS = 0.00695
"""The reference seconds of `yardstick`, from ``benchmarks/step_costs.py``."""

_BUILT_IN = "hyflex_agents"

# A class in a notebook has no file to hash, so its costs last as long as it does.
_measured: WeakKeyDictionary[type, dict[str, float]] = WeakKeyDictionary()


def step_cost_here(kind: type[HyperHeuristic], params: Params, domain: DomainInfo) -> float:
    """The known cost, or else that of a trial run in this process."""
    known = known_step_cost(kind, params)
    return keep(kind, params, trial(kind, params, domain)) if known is None else known


def known_step_cost(kind: type[HyperHeuristic], params: Params) -> float | None:
    """The reference microseconds that are declared, or were measured before."""
    if kind.__module__.partition(".")[0] == _BUILT_IN:
        table = tomllib.loads((files(_BUILT_IN) / "step_costs.toml").read_text("utf-8"))
        changed = params.model_dump(exclude_defaults=True).keys() & table["costly"]
        if not changed and kind.__qualname__ in table["microseconds"]:
            return float(table["microseconds"][kind.__qualname__])
    try:
        return float(_file(kind, params).read_bytes())
    except (OSError, ValueError):
        return _measured.get(kind, {}).get(repr(params))


def keep(kind: type[HyperHeuristic], params: Params, cost: float) -> float:
    """Cache a cost. Of several that are measured at once, the first is returned to all."""
    with suppress(SetupError, OSError), FileLock(writable_cache_dir("step-costs") / "lock"):
        if (first := known_step_cost(kind, params)) is not None:
            return first
        if source_files(kind.__module__):
            _file(kind, params).write_text(repr(cost))
    return _measured.setdefault(kind, {}).setdefault(repr(params), cost)


def trial_instance(domain: DomainInfo) -> int:
    return (domain.training or (0,))[0]


def trial(
    kind: type[HyperHeuristic], params: Params, domain: DomainInfo, seconds: float = TRIAL_SECONDS
) -> float:
    problem = load_domain(domain.name, TRIAL_SEED, "python")
    problem.loadInstance(trial_instance(domain))
    problem.timer = time.thread_time
    try:
        agent = kind(TRIAL_SEED, **params.model_dump(exclude_defaults=True))
    except TypeError as error:
        raise UsageError(
            f"Cannot make a second {kind.__name__} to measure its own time ({error}); "
            "give SimulatedClock a step_cost."
        ) from None
    agent.setTimeLimit(1000 * seconds)
    agent.loadProblemDomain(problem)
    agent.run()
    trace = agent.getTrace()
    assert trace is not None
    return cost_of(trace.spent().cpu - problem.heuristic_seconds, problem.steps)


def cost_of(own_seconds: float, steps: int) -> float:
    """Reference microseconds a step, to the two digits that a trial run can support."""
    return float(f"{1e6 * own_seconds / max(steps, 1) * YARDSTICK_SECONDS / yardstick():.2g}")


def yardstick() -> float:
    """This machine's CPU seconds for some Python like an agent's: draws, calls and small lists."""

    def work() -> None:
        draw, weights = random.Random(1).random, [1.0] * 8
        for _ in range(10_000):
            weights[weights.index(min(weights))] += draw()

    return min(timeit.repeat(work, timer=time.thread_time, number=1, repeat=10))


def _file(kind: type[HyperHeuristic], params: Params) -> Path:
    return cache_dir("step-costs", identity(kind, params))
