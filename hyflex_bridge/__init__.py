"""Hyper-heuristics in Python on the HyFlex problem domains."""

# Lazy, so that the command line starts without NumPy, pydantic or pandas.
lazy from hyflex_bridge.backends import load_domain
lazy from hyflex_bridge.bench.results import load_results
lazy from hyflex_bridge.clock import CpuClock, StepClock
lazy from hyflex_bridge.domain import ProblemDomain
lazy from hyflex_bridge.domain_check import check_domain
lazy from hyflex_bridge.errors import HyFlexError
lazy from hyflex_bridge.heuristics import HeuristicType
lazy from hyflex_bridge.hyper_heuristic import HyperHeuristic
lazy from hyflex_bridge.own_domain import Domain
lazy from hyflex_bridge.params import Params, tuned
lazy from hyflex_bridge.registry import load_agent
lazy from hyflex_bridge.simulation.clock import SimulatedClock

__all__ = [
    "CpuClock",
    "Domain",
    "HeuristicType",
    "HyFlexError",
    "HyperHeuristic",
    "Params",
    "ProblemDomain",
    "SimulatedClock",
    "StepClock",
    "check_domain",
    "load_agent",
    "load_domain",
    "load_results",
    "tuned",
]
