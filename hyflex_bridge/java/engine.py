"""The JARs' domains as engines, with each one's traps closed."""

import contextlib
import os
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import jpype

from hyflex_bridge.catalog import DomainInfo
from hyflex_bridge.engine import BEST_SLOT, SCRATCH_SLOT, SLOTS, Engine
from hyflex_bridge.errors import SetupError, UsageError
from hyflex_bridge.instances.reading import read_instance
from hyflex_bridge.java.hosts.host import Host
from hyflex_bridge.java.jars import jar_of
from hyflex_bridge.java.jvm import check_not_forked, has_biased_locking, start_jvm
from hyflex_bridge.java.reflection import field, get, put
from hyflex_bridge.java.runtime import NO_BIASED_LOCKING

CLASSES = {
    "SAT": "SAT.SAT",
    "BP": "BinPacking.BinPacking",
    "PS": "PersonnelScheduling.PersonnelScheduling",
    "FS": "FlowShop.FlowShop",
    "TSP": "travelingSalesmanProblem.TSP",
    "VRP": "VRP.VRP",
    "KP": "KP.KnapsackProblem",
    "QAP": "QAP.QAP",
    "MAC": "MAC.MaxCut",
}

_HOSTS = {
    "SAT": "sat:SatHost",
    "BP": "bin_packing:BinPackingHost",
    "PS": "roster:RosterHost",
    "FS": "permutations:FlowShopHost",
    "TSP": "permutations:TspHost",
    "VRP": "vrp:VrpHost",
    "KP": "extended:KnapsackHost",
    "QAP": "qap:QapHost",
    "MAC": "extended:MaxCutHost",
}


def java_engine(info: DomainInfo, seed: int) -> Engine:
    jar_of(info)  # names a missing JAR, which Java would not
    start_jvm()
    special = {"SAT": ForgetfulEngine, "BP": BinPackingEngine, "PS": RosterEngine}
    return special.get(info.name, JavaEngine if info.competition else SharedRandomEngine)(
        info, seed
    )


class _Forked:
    """Stands in for a Java object in a forked child."""

    def __init__(self, java: Any) -> None:
        self.__java = java  # even releasing it would call the JVM

    def __getattr__(self, name: str) -> None:
        check_not_forked()


_engines: weakref.WeakSet[JavaEngine] = weakref.WeakSet()


def _disarm() -> None:
    for engine in _engines:
        engine.java = _Forked(engine.java)
        if engine.host:
            engine.host.java = engine.java


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disarm)


class JavaEngine(Engine):
    """A Java ``ProblemDomain``, called as it is, or through a `Host` on a user's instance."""

    host: Host | None = None
    faults = (jpype.JException,)

    def __init__(self, info: DomainInfo, seed: int) -> None:
        self.info = info
        self.java = self.construct(seed)
        _engines.add(self)

    def construct(self, seed: int) -> Any:
        return jpype.JClass(CLASSES[self.info.name])(jpype.JLong(seed))

    def seeded(self, call: Callable[..., Any], *args: int) -> Any:
        """Call Java code that draws from this domain's generator."""
        return call(*args)

    def load(self, instance: int) -> None:
        # Several domains prefer data/... under the working directory to the JAR's own files.
        shadowed = os.path.exists("data")
        with contextlib.chdir(Path(__file__).parent) if shadowed else contextlib.nullcontext():
            self.java.loadInstance(instance)
        self.java.setMemorySize(SLOTS)

    def load_file(self, path: Path, pick: str | None) -> None:
        if self.info.name not in _HOSTS:
            return super().load_file(path, pick)
        instance = read_instance(self.info.name, path, pick)
        try:
            return self.use(instance)
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from None
        except jpype.JClass("java.lang.OutOfMemoryError"):
            raise SetupError(
                f"{path} does not fit into Java's heap; set HYFLEX_JAVA_HEAP_MB higher."
            ) from None

    def use(self, instance: Any) -> None:
        """In place of `load`, take the domain's ``Instance``, as a twin does."""
        check_not_forked()
        host: type[Host] = resolve_name(f"hyflex_bridge.java.hosts.{_HOSTS[self.info.name]}")
        if host.replaces:
            self.load(0)
        self.host = host(self.java, instance)
        self.java.setMemorySize(SLOTS)

    def check_bare(self) -> None:
        """Raise if Java code that calls `java` directly, past the host, would come to harm."""
        if self.host and self.host.is_needed():
            raise UsageError(
                f"{self.info.name}'s JAR would hang or go wrong on this instance, and only "
                "Python agents are guarded from that; use a Python agent, or another instance."
            )

    def initialise(self, slot: int) -> float:
        if self.host:
            self.host.initialise(slot)
        else:
            self.java.initialiseSolution(slot)
        return float(self.java.getFunctionValue(slot))

    def apply(self, heuristic: int, source: int, target: int) -> float:
        if self.host:
            return self.host.apply(heuristic, source, target)
        return self.java.applyHeuristic(heuristic, source, target)  # type: ignore[no-any-return]

    def cross(self, heuristic: int, first: int, second: int, target: int) -> float:
        if self.host:
            return self.host.apply(heuristic, first, second, target)
        return self.java.applyHeuristic(heuristic, first, second, target)  # type: ignore[no-any-return]

    def copy(self, source: int, target: int) -> None:
        self.java.copySolution(source, target)

    def equal(self, first: int, second: int) -> bool:
        return self.java.compareSolutions(first, second)  # type: ignore[no-any-return]

    def text(self, slot: int) -> str:
        return str(self.java.solutionToString(slot))

    def set_intensity(self, value: float) -> None:
        self.java.setIntensityOfMutation(value)

    def set_depth(self, value: float) -> None:
        self.java.setDepthOfSearch(value)

    def note_best(self, slot: int) -> None:
        """The JAR keeps its own copy."""

    def best_text(self) -> str:
        return str(self.java.bestSolutionToString())

    def title(self) -> str:
        return str(self.java.toString())

    def call_record(self, calls: list[int]) -> list[int]:
        record = [int(count) for count in self.java.getHeuristicCallRecord()]
        for heuristic, count in self.host.uncounted.items() if self.host else ():
            record[heuristic] += count
        return record

    def _get(self, name: str) -> Any:
        return get(self.java, name)

    def _set(self, name: str, value: Any) -> None:
        put(self.java, name, value)


class ForgetfulEngine(JavaEngine):
    """SAT forgets a best solution that `initialise` made, so it is handed a copy."""

    def initialise(self, slot: int) -> float:
        before = self.java.getBestSolutionValue()
        value = super().initialise(slot)
        if value < before:
            self.copy(slot, BEST_SLOT)
            self._remember(self._get("solutionMemory")[BEST_SLOT])
        return value

    def _remember(self, solution: Any) -> None:
        self._set("bestEverSolution", solution)


class BinPackingEngine(ForgetfulEngine):
    """Bin Packing forgets as SAT does, prints slot 0 only, and needs biased locking."""

    def _remember(self, solution: Any) -> None:
        bins = get(solution, "solution")
        self._set("bestEverSolution", bins)
        self._set("bestEverNumberOfBins", jpype.JDouble(bins.size() - 1))

    def text(self, slot: int) -> str:
        memory = self._get("solutionMemory")
        first, memory[0] = memory[0], memory[slot]
        try:
            return super().text(0)
        finally:
            memory[0] = first

    def check_timing(self) -> None:
        if not has_biased_locking():
            raise SetupError(NO_BIASED_LOCKING)


class RosterEngine(JavaEngine):
    """Personnel Scheduling wipes a roster that it copies onto itself, as in-place calls can."""

    def apply(self, heuristic: int, source: int, target: int) -> float:
        if source != target:
            return super().apply(heuristic, source, target)
        value = super().apply(heuristic, source, SCRATCH_SLOT)
        # Trading the two rosters would be quicker, but would change a later `initialise`.
        self.copy(SCRATCH_SLOT, target)
        return value

    def cross(self, heuristic: int, first: int, second: int, target: int) -> float:
        if heuristic in self.info.heuristics.crossover:
            return super().cross(heuristic, first, second, target)
        return self.apply(heuristic, first, target)

    def loaded_best(self) -> float:
        return float(self.java.getBestSolutionValue())


class SharedRandomEngine(JavaEngine):
    """KP, QAP and MAC draw from one static generator, so each call puts its own there first."""

    _turn = threading.Lock()

    def __init__(self, info: DomainInfo, seed: int) -> None:
        super().__init__(info, seed)
        self._random = jpype.JClass("java.util.Random")(jpype.JLong(seed))
        self._static = field(jpype.JClass("hfu.RNG").class_, "rng")

    def load(self, instance: int) -> None:
        self.seeded(super().load, instance)

    def initialise(self, slot: int) -> float:
        return float(self.seeded(super().initialise, slot))

    def apply(self, heuristic: int, source: int, target: int) -> float:
        return float(self.seeded(super().apply, heuristic, source, target))

    def cross(self, heuristic: int, first: int, second: int, target: int) -> float:
        return float(self.seeded(super().cross, heuristic, first, second, target))

    def seeded(self, call: Callable[..., Any], *args: int) -> Any:
        check_not_forked()
        with self._turn:
            self._static.set(None, self._random)
            return call(*args)
