"""An agent's own time for each step, as it is declared, or was measured and cached."""

import tomllib
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from weakref import WeakKeyDictionary

from filelock import FileLock

from hyflex_bridge.cache import cache_dir, writable_cache_dir
from hyflex_bridge.catalog import DomainInfo
from hyflex_bridge.code_hash import code_hash, identity
from hyflex_bridge.errors import SetupError
from hyflex_bridge.hyper_heuristic import HyperHeuristic
from hyflex_bridge.params import Params
from hyflex_bridge.simulation import trial
from hyflex_bridge.sources import source_files

_BUILT_IN = "hyflex_agents"

# A class in a notebook has no file to hash, so its costs last as long as it does.
_measured: WeakKeyDictionary[type, dict[str, float]] = WeakKeyDictionary()


def step_cost_here(kind: type[HyperHeuristic], params: Params, domain: DomainInfo) -> float:
    """The known cost, or else that of a trial run in this process."""
    known = known_step_cost(kind, params)
    return keep(kind, params, trial.measure(kind, params, domain)) if known is None else known


def known_step_cost(kind: type[HyperHeuristic], params: Params) -> float | None:
    """The reference microseconds that are declared, or were measured before."""
    if kind.__module__.partition(".")[0] == _BUILT_IN:
        table = tomllib.loads((files(_BUILT_IN) / "step_costs.toml").read_text("utf-8"))
        changed = params.model_dump(exclude_defaults=True).keys() & table["costly"]
        if not changed and kind.__qualname__ in table["microseconds"]:
            return float(table["microseconds"][kind.__qualname__])
    cached = _cached(_file(kind, params))
    return _measured.get(kind, {}).get(repr(params)) if cached is None else cached


def keep(kind: type[HyperHeuristic], params: Params, cost: float) -> float:
    """Cache a cost. Of several that are measured at once, the first is returned to all."""
    with suppress(SetupError, OSError), FileLock(writable_cache_dir("step-costs") / "lock"):
        file = _file(kind, params)
        if (first := _cached(file)) is not None:
            return first
        if source_files(kind.__module__):
            file.write_text(repr(cost))
    return _measured.setdefault(kind, {}).setdefault(repr(params), cost)


def _cached(file: Path) -> float | None:
    try:
        return float(file.read_bytes())
    except OSError, ValueError:
        return None


def _file(kind: type[HyperHeuristic], params: Params) -> Path:
    return cache_dir("step-costs", identity(code_hash(kind, params), params))
