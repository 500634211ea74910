"""The base class for a domain of the user's own, and the decorators that mark its heuristics."""

import copy
import inspect
import math
import sys
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from hyflex_bridge.catalog import DomainInfo
from hyflex_bridge.engine import Engine
from hyflex_bridge.errors import RunError, StateError, UsageError
from hyflex_bridge.heuristics import Heuristics, HeuristicType
from hyflex_bridge.seeds import checked_seed

_LEVELS = ("intensity", "depth")
_RESERVED = {name for name in vars(Engine) if name[0] != "_"} - {"data_files"} | {"info", "rng"}


class ObjectiveError(RunError):
    """An objective that is not a finite number."""


@dataclass(frozen=True, slots=True)
class Scored[S]:
    """What a heuristic returns when it already knows its objective, to save an evaluation."""

    solution: S
    objective: float


def mutation[F: Callable[..., Any]](method: F) -> F:
    """Mark a method that changes a solution at random."""
    return _marked(method, HeuristicType.MUTATION)


def ruin_recreate[F: Callable[..., Any]](method: F) -> F:
    """Mark a method that removes part of a solution and builds it again."""
    return _marked(method, HeuristicType.RUIN_RECREATE)


def local_search[F: Callable[..., Any]](method: F) -> F:
    """Mark a method whose result is never worse than the solution that it was given."""
    return _marked(method, HeuristicType.LOCAL_SEARCH)


def crossover[F: Callable[..., Any]](method: F) -> F:
    """Mark a method that makes one solution out of two."""
    return _marked(method, HeuristicType.CROSSOVER)


def _marked[F: Callable[..., Any]](method: F, kind: HeuristicType) -> F:
    if not inspect.isfunction(method):
        raise UsageError(f"@{kind.name.lower()} goes directly above a method, not {method!r}.")
    vars(method)["heuristic_type"] = kind
    return method


class _Heuristic(NamedTuple):
    name: str
    kind: HeuristicType
    method: Callable[..., Any]
    levels: tuple[str, ...]


class Domain[S](Engine):
    """A problem domain whose solutions are any Python objects. Lower objectives are better.

    Define `construct`, `objective`, `load_instance` or `read_instance`, and the heuristics:
    methods under `mutation`, `ruin_recreate`, `local_search` or `crossover`, numbered from 0 in
    the order of their definition.

    A heuristic gets a copy of the solution (a crossover gets two), and also ``intensity`` or
    ``depth``, from 0 to 1, if it has a parameter of that name. It changes the copy and returns
    nothing, or returns a solution, or returns `Scored`.

    Attributes
    ----------
    name
        What results call the domain. The default is the name of the class.
    instances
        How many ids `load_instance` takes.
    data_files
        The files that `load_instance` reads, so that an experiment notices a change in them.
    rng
        A seeded NumPy generator: the only source of randomness that lets a run repeat.
    heuristic_names
        The names of the methods, by heuristic id.
    """

    name: ClassVar[str]
    instances: ClassVar[int] = 1
    heuristic_names: ClassVar[tuple[str, ...]]
    __heuristics: ClassVar[list[_Heuristic]]

    def __init__(self, seed: int | None = None) -> None:
        self.rng = np.random.default_rng(checked_seed(seed) % 2**64)
        # Only clones are handed out, so nothing here ever changes, and slots can share an entry.
        self.__slots: dict[int, tuple[S, float]] = {}

    def load_instance(self, instance: int) -> None:
        """Load the instance with this id. It must be the same whatever the seed."""
        raise UsageError(f"{self.name} defines no load_instance, so give it an instance file.")

    def read_instance(self, path: Path) -> None:
        """Load an instance from a file. Add ``pick=None`` if a file can hold several."""
        raise UsageError(f"{self.name} defines no read_instance, so give it an instance id.")

    @abstractmethod
    def construct(self) -> S:
        """A new initial solution."""

    @abstractmethod
    def objective(self, solution: S) -> float:
        """The objective, computed afresh. It must leave the solution as it is."""

    def clone(self, solution: S) -> S:
        """A copy that shares nothing that a heuristic changes. Override it for speed."""
        return copy.deepcopy(solution)

    def same(self, first: S, second: S) -> bool:
        """Whether two solutions with one objective are the same solution."""
        if isinstance(first, np.ndarray):
            return np.array_equal(first, np.asarray(second))
        with suppress(ValueError):  # == fails on a container of arrays
            if first == second:
                return True
        return _spelled_out(first) == _spelled_out(second)

    def describe(self, solution: S) -> str:
        """The whole solution as text, for ``solutionToString`` and ``--solution``."""
        return _spelled_out(solution)

    # The rest is the engine, which a subclass leaves alone.

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if taken := sorted(_RESERVED & vars(cls).keys()):
            raise UsageError(
                f"{cls.__name__} defines {taken[0]!r}, a name that Domain needs for itself. "
                "The methods to override are load_instance, read_instance, construct, objective, "
                "clone, same and describe."
            )
        cls.name = vars(cls).get("name", cls.__name__)
        if not (isinstance(cls.name, str) and cls.name.strip()):
            raise UsageError(f"{cls.__name__}.name is some text, not {cls.name!r}.")
        if type(cls.instances) is not int or cls.instances < 1:
            raise UsageError(
                f"{cls.__name__}.instances is a count of 1 or more, not {cls.instances!r}."
            )
        cls.__heuristics = found = _heuristics_of(cls)
        cls.heuristic_names = tuple(heuristic.name for heuristic in found)
        cls.info = DomainInfo(cls.name, cls.name, cls.instances, _ids_of(found))

    def load(self, instance: int) -> None:
        self.__check_ready()
        self.load_instance(instance)

    def load_file(self, path: Path, pick: str | None) -> None:
        self.__check_ready()
        if pick is not None and "pick" not in inspect.signature(self.read_instance).parameters:
            raise UsageError(f"{self.name} reads one instance a file, so it cannot pick {pick!r}.")
        try:
            self.read_instance(path, **({} if pick is None else {"pick": pick}))
        except OSError as error:
            raise UsageError(f"Cannot read {error.filename or path}: {error.strerror}.") from None

    def initialise(self, slot: int) -> float:
        made = self.construct()
        if made is None:
            raise RunError(f"{self.name}.construct returned None; it must return a solution.")
        return self.__store(slot, made, "construct")

    def apply(self, heuristic: int, source: int, target: int) -> float:
        if self.__heuristics[heuristic].kind is HeuristicType.CROSSOVER:
            self.copy(source, target)  # as HyFlex's crossovers do with one parent
            return self.__slots[target][1]
        return self.__call(heuristic, target, self.solution_in(source))

    def cross(self, heuristic: int, first: int, second: int, target: int) -> float:
        if self.__heuristics[heuristic].kind is not HeuristicType.CROSSOVER:
            return self.apply(heuristic, first, target)
        return self.__call(heuristic, target, self.solution_in(first), self.solution_in(second))

    def copy(self, source: int, target: int) -> None:
        self.__slots[target] = self.__slots[source]

    def equal(self, first: int, second: int) -> bool:
        (a, value), (b, other) = self.__slots[first], self.__slots[second]
        return a is b or (math.isclose(value, other) and self.same(a, b))

    def text(self, slot: int) -> str:
        return self.describe(self.__slots[slot][0])

    def solution_in(self, slot: int) -> S:
        """A copy of the solution in a filled slot, or of the best one for ``BEST_SLOT``."""
        cloned = self.clone(self.__slots[slot][0])
        if cloned is None:
            raise RunError(f"{self.name}.clone returned None; it must return the copy.")
        return cloned

    def __check_ready(self) -> None:
        if "_Domain__slots" not in vars(self):
            raise StateError(f"{type(self).__name__}.__init__ must call super().__init__(seed).")
        if not self.__heuristics:
            raise UsageError(
                f"{self.name} has no heuristics; put @mutation, @ruin_recreate, @local_search or "
                "@crossover above a method."
            )

    def __call(self, heuristic: int, target: int, *parents: S) -> float:
        name, _, method, levels = self.__heuristics[heuristic]
        made = method(self, *parents, **{level: getattr(self, level) for level in levels})
        return self.__store(target, parents[0] if made is None else made, name)

    def __store(self, slot: int, made: S | Scored[S], maker: str) -> float:
        if isinstance(made, Scored):
            solution, value = made.solution, made.objective
        else:
            solution, value = made, self.objective(made)
        if not (isinstance(value, float | int | Real) and math.isfinite(value)):
            raise ObjectiveError(
                f"After {self.name}.{maker} the objective is {value!r}, not a finite number; "
                "give an infeasible solution a penalty."
            )
        self.__slots[slot] = solution, float(value)
        return float(value)


def _heuristics_of(cls: type) -> list[_Heuristic]:
    """In order of definition, a base's first. An override keeps its id; ``None`` removes it."""
    kinds = {
        name: member.heuristic_type
        for base in reversed(cls.__mro__)
        for name, member in vars(base).items()
        if isinstance(getattr(member, "heuristic_type", None), HeuristicType)
    }
    found = []
    for name, kind in kinds.items():
        if hasattr(Domain, name):
            raise UsageError(f"A heuristic cannot be called {name!r}, as Domain has such a method.")
        if (method := getattr(cls, name)) is None:
            continue
        signature = inspect.signature(method)
        levels = tuple(level for level in _LEVELS if level in signature.parameters)
        parents = ("first", "second") if kind is HeuristicType.CROSSOVER else ("solution",)
        try:
            signature.bind("self", *parents, **dict.fromkeys(levels))
        except TypeError:
            raise UsageError(
                f"{cls.__name__}.{name} must take (self, {', '.join(parents)}), and then intensity "
                f"or depth if it uses them, not {signature}."
            ) from None
        found.append(_Heuristic(name, kind, method, levels))
    return found


def _ids_of(found: list[_Heuristic]) -> Heuristics:
    by_kind = {
        kind.name.lower(): tuple(i for i, heuristic in enumerate(found) if heuristic.kind is kind)
        for kind in HeuristicType
    }
    by_level = {
        f"use_{level}": tuple(i for i, heuristic in enumerate(found) if level in heuristic.levels)
        for level in _LEVELS
    }
    return Heuristics(**by_kind, **by_level)


def _spelled_out(solution: object) -> str:
    """Like ``str``, but with whole arrays, and a plain object's attributes for its address."""
    kind: Any = type(solution)
    if kind.__repr__ is object.__repr__ and kind.__str__ is object.__str__:
        solution = solution.__getstate__()
    with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
        return str(solution)
