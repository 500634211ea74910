"""Hyper-heuristics in Python on the HyFlex problem domains."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hyflex_bridge.backends import load_domain as load_domain
    from hyflex_bridge.bench.results import load_results as load_results
    from hyflex_bridge.clock import CpuClock as CpuClock
    from hyflex_bridge.clock import StepClock as StepClock
    from hyflex_bridge.domain import ProblemDomain as ProblemDomain
    from hyflex_bridge.domain_check import check_domain as check_domain
    from hyflex_bridge.errors import HyFlexError as HyFlexError
    from hyflex_bridge.heuristics import HeuristicType as HeuristicType
    from hyflex_bridge.hyper_heuristic import HyperHeuristic as HyperHeuristic
    from hyflex_bridge.own_domain import Domain as Domain
    from hyflex_bridge.params import Params as Params
    from hyflex_bridge.params import tuned as tuned
    from hyflex_bridge.registry import load_agent as load_agent
    from hyflex_bridge.simulation.clock import SimulatedClock as SimulatedClock

# Imported on first use, so that the command line starts without NumPy, pydantic or pandas.
_HOMES = {
    "CpuClock": "clock",
    "Domain": "own_domain",
    "HeuristicType": "heuristics",
    "HyFlexError": "errors",
    "HyperHeuristic": "hyper_heuristic",
    "Params": "params",
    "ProblemDomain": "domain",
    "SimulatedClock": "simulation.clock",
    "StepClock": "clock",
    "check_domain": "domain_check",
    "load_agent": "registry",
    "load_domain": "backends",
    "load_results": "bench.results",
    "tuned": "params",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
