"""Finding a domain by its name, and choosing the engine behind its `ProblemDomain`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from pkgutil import resolve_name

from hyflex_bridge.catalog import DomainInfo, built_in, domain_info
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.engine import Engine
from hyflex_bridge.errors import UsageError
from hyflex_bridge.references import absolute, in_jar, load_class
from hyflex_bridge.seeds import checked_seed
lazy from hyflex_bridge.java.engine import java_engine
lazy from hyflex_bridge.java.own_domain import java_domain

BACKENDS = ("java", "python")

TWINS = {
    "SAT": "hyflex_bridge.domains.sat.twin:SatTwin",
    "BP": "hyflex_bridge.domains.bin_packing.twin:BinPackingTwin",
    "FS": "hyflex_bridge.domains.flow_shop.twin:FlowShopTwin",
    "TSP": "hyflex_bridge.domains.tsp.twin:TspTwin",
    "VRP": "hyflex_bridge.domains.vrp.twin:VrpTwin",
    "KP": "hyflex_bridge.domains.knapsack.twin:KnapsackTwin",
    "QAP": "hyflex_bridge.domains.qap.twin:QapTwin",
    "MAC": "hyflex_bridge.domains.max_cut.twin:MaxCutTwin",
}

NEEDS_A_TWIN = (
    "The simulated clock runs on the twins only: "
    "HyFlex's domains other than PS, with backend='python'."
)


@dataclass(frozen=True)
class FoundDomain:
    """One of the nine domains, or a user's own.

    Attributes
    ----------
    reference
        What another process finds it by.
    own
        A user's engine class. It runs as it is, whichever backend is asked for.
    """

    info: DomainInfo
    reference: str
    own: type[Engine] | None = None

    def check_backend(self, backend: str) -> None:
        if backend not in BACKENDS:
            raise UsageError(f"The backends are {' and '.join(BACKENDS)}, not {backend!r}.")
        if backend == "python" and not self.own and self.info.name not in TWINS:
            raise UsageError(
                f"{self.info.name} has no Python twin; run it on the java backend, or leave it out."
            )

    def check_simulated(self, backend: str) -> None:
        if self.own:
            raise UsageError(
                f"The simulated clock has no prices for {self.info.name}; use the real one."
            )
        if backend != "python":
            raise UsageError(NEEDS_A_TWIN)

    def engine(self, seed: int | None, backend: str) -> Engine:
        seed = checked_seed(seed)
        self.check_backend(backend)
        if self.own or backend == "python":
            make: Callable[..., Engine] = self.own or resolve_name(TWINS[self.info.name])
            return make(seed)
        return java_engine(self.info, seed)


def load_domain(
    name: str | type[Engine], seed: int | None = None, backend: str = "java"
) -> ProblemDomain:
    """Make a problem domain. Call its ``loadInstance`` next.

    Parameters
    ----------
    name
        SAT, BP, PS, FS, TSP, VRP, KP, QAP or MAC, in any letter case, or a long name. A domain of
        your own is its class, ``file.py:Class``, ``module:Class``, ``file.jar:Class``, or its name
        in the entry-point group ``hyflex.domains``.
    seed
        Seeds the domain's heuristics. Without one, a fresh seed is drawn.
    backend
        ``"java"`` for the official JAR, or ``"python"`` for its exact twin.
    """
    return ProblemDomain(find_domain(name).engine(seed, backend))


def find_domain(name: str | type[Engine]) -> FoundDomain:
    """Look up anything that `load_domain` takes."""
    if isinstance(name, type):
        return _own(name, f"{name.__module__}:{name.__qualname__}")
    if isinstance(name, str) and ":" in name:
        if jar := in_jar(name):
            return _own(java_domain(*jar), absolute(name))
        return _own(load_class(name), absolute(name))
    try:
        info = domain_info(name)
    except UsageError:
        for known, point in registered_domains().items():
            if known.casefold() == str(name).casefold():
                return _own(point.load(), known)
        raise
    return FoundDomain(info, info.name)


def registered_domains() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="hyflex.domains")}


def _own(kind: object, reference: str) -> FoundDomain:
    if not (isinstance(kind, type) and issubclass(kind, Engine) and hasattr(kind, "info")):
        raise UsageError(f"{reference} is not a subclass of hyflex_bridge.Domain.")
    if inspect.isabstract(kind):
        missing = ", ".join(sorted(kind.__abstractmethods__))
        raise UsageError(f"{reference} does not define {missing}.")
    if taken := built_in(kind.info.name):
        raise UsageError(
            f"{reference} is named {kind.info.name}, so its results would pass for those of "
            f"HyFlex's {taken.name}; give it another name."
        )
    return FoundDomain(kind.info, reference, kind)
