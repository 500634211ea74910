"""Telling the author of a domain what is wrong with it, and in which heuristic."""

import math
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from numbers import Integral, Real
from typing import Literal, NamedTuple

from hyflex_bridge.backends import find_domain
from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.engine import Engine
from hyflex_bridge.errors import RunError, UsageError, users_traceback
from hyflex_bridge.heuristics import HeuristicType
from hyflex_bridge.own_domain import Domain, ObjectiveError

Fault = Literal[
    "changed source",
    "aliased copy",
    "bad copy",
    "ignored seed",
    "stale objective",
    "bad objective",
    "worse local search",
    "bad text",
    "bad comparison",
    "exception",
]

# The published results include these oddities of the JARs, so they stay.
_EXEMPT: dict[tuple[str, Fault], tuple[tuple[int, ...], str]] = {
    ("TSP", "changed source"): ((6, 7, 8), "also overwrite their source, up to 5000 cities"),
    ("PS", "ignored seed"): ((3, 4), "run against the wall clock, so no seed repeats them"),
}

_LEVELS = (0.2, 0.0, 0.5, 1.0)
_BRIEF_DEPTH = 0.01  # for a heuristic whose depth is a number of seconds
_ADDRESS = re.compile(r"<[^<>]* at 0x[0-9a-fA-F]+>")
_SCRIPT = re.compile(r"<script.*?</script>", re.DOTALL | re.IGNORECASE)
_SOURCE, _PARTNER, _TARGET, _COPY, _FRESH, _GOOD = _SLOTS = range(6)


class Finding(NamedTuple):
    """One fault. ``heuristic`` is ``None`` for a fault of no single heuristic."""

    fault: Fault
    heuristic: int | None
    message: str


class DomainCheckError(RunError):
    """The faults that `check_domain` found, as ``findings`` and as one line each."""

    def __init__(self, name: str, findings: list[Finding]) -> None:
        super().__init__(name, findings)
        self.name, self.findings = name, findings

    def __str__(self) -> str:
        lines = (f"- {finding.fault}: {finding.message}" for finding in self.findings)
        return "\n".join([f"{self.name} fails its check:", *lines])


@dataclass(frozen=True)
class Passed:
    """A check that found no fault: its calls of heuristics, and what it thought worth a look."""

    name: str
    calls: int
    notes: tuple[str, ...]

    def __str__(self) -> str:
        lines = (f"- {note}" for note in self.notes)
        return "\n".join([f"{self.name} passed {self.calls} calls of its heuristics.", *lines])


def check_domain(
    domain: str | type[Engine],
    instance: int | str | os.PathLike[str] = 0,
    *,
    seed: int = 1,
    backend: str = "java",
    rounds: int = 20,
    seconds: float = 1.0,
    evaluate: Callable[[str], float] | None = None,
) -> Passed:
    """Exercise every heuristic of a domain, and check what agents rely on.

    Parameters
    ----------
    domain
        Whatever `load_domain` takes.
    instance
        An id, or a file. A small one is quickest.
    rounds, seconds
        Each heuristic is tried this many times, or until it has taken this much CPU time.
    evaluate
        An independent objective of a solution's text, for each objective to be checked against.

    Raises
    ------
    DomainCheckError
        With every fault found.
    """
    if not (isinstance(rounds, Integral) and rounds > 0 and isinstance(seconds, Real)):
        raise UsageError(f"Give 1 or more rounds and some seconds, not {rounds!r} and {seconds!r}.")
    make = partial(find_domain(domain).engine, backend=backend)
    check = _Check(make, instance, seed, rounds, seconds, evaluate)
    check.run()
    if check.findings:
        raise DomainCheckError(check.info.name, list(check.findings.values()))
    return Passed(check.info.name, check.calls, tuple(check.notes))


class _Abandon(Exception):
    """The fault just noted leaves nothing to check in this heuristic."""


class _Check:
    """Solutions are told apart by their text, which an aliased slot cannot share."""

    def __init__(
        self,
        make: Callable[[int], Engine],
        instance: int | str | os.PathLike[str],
        seed: int,
        rounds: int,
        seconds: float,
        evaluate: Callable[[str], float] | None,
    ) -> None:
        self.make, self.instance, self.seed = make, instance, seed
        self.rounds, self.seconds, self.evaluate = rounds, seconds, evaluate
        self.findings: dict[tuple[Fault, int | None], Finding] = {}
        self.notes: list[str] = []
        self.calls = 0
        self.texts: dict[int, str] = {}  # what each slot should hold
        self.seen: dict[str, tuple[float, int | None]] = {}  # text: its objective, and its maker
        self.problem = self.loaded(seed)
        self.engine = self.problem.engine
        self.info = self.engine.info
        self.ids = self.info.heuristics
        self.exempt: dict[Fault, tuple[int, ...]] = {}
        for (name, fault), (heuristics, reason) in _EXEMPT.items():
            if self.info is DOMAINS[name]:
                self.exempt[fault] = heuristics
                self.notes.append(f"Exempt: heuristics {', '.join(map(str, heuristics))} {reason}.")

    def loaded(self, seed: int) -> ProblemDomain:
        engine = self.make(seed)
        problem = ProblemDomain(engine)
        rng = vars(engine).get("rng") if isinstance(engine, Domain) else None
        before = rng and rng.bit_generator.state
        if isinstance(self.instance, str | os.PathLike):
            problem.loadInstanceFile(self.instance)
        else:
            problem.loadInstance(self.instance)
        if rng and rng.bit_generator.state != before:
            message = (
                "loading draws from self.rng, so each run would get another instance; "
                "use a generator of your own, seeded with the instance's id."
            )
            self.findings["ignored seed", -1] = Finding("ignored seed", None, message)
        problem.setMemorySize(len(_SLOTS))
        return problem

    def run(self) -> None:
        self.check_ids()
        if not self.survives(None, self.check_construction):
            return
        sound = []
        for h in range(self.ids.count):
            if self.survives(h, partial(self.check_heuristic, h)):
                sound.append(h)
            else:  # so that the next heuristic is not blamed for the damage
                for slot in _SLOTS:
                    self.initialise(slot)
        self.check_seeds([h for h in sound if h not in self.exempt.get("ignored seed", ())])

    def check_ids(self) -> None:
        ids = sorted(h for kind in HeuristicType for h in self.ids.of_type(kind) or ())
        if not ids or ids != list(range(len(ids))):
            raise UsageError(
                f"The heuristics of {self.info.name} must be numbered from 0, each under one type, "
                f"not {ids}."
            )

    def check_construction(self) -> None:
        for slot in _SLOTS:
            self.initialise(slot)
            if address := _ADDRESS.search(self.texts[slot]):
                advice = "give that class a __repr__, or override describe"
                self.note("bad text", None, f"gives a text with {address[0]} in it; {advice}.")
                raise _Abandon
            if slot == _SOURCE and _text(self.engine, slot) != self.texts[slot]:
                self.note("bad text", None, "gives a solution that prints differently each time.")
                raise _Abandon
            self.check_objective(None, slot)
        self.check_untouched(None, _SLOTS)

    def check_heuristic(self, h: int) -> None:
        problem, texts, changed = self.problem, self.texts, False
        deadline = time.thread_time() + self.seconds
        # Some heuristics act on good solutions alone, and some on poor ones.
        starts = cycle((_GOOD, _FRESH, _SOURCE))
        for _, level, start in zip(range(self.rounds), cycle(_LEVELS), starts):
            self.set_level(problem, h, level)
            self.copy(start, _SOURCE)
            self.copy(_SOURCE, _COPY)  # a bystander, which changes if copies share their data
            self.check_call(h, _TARGET)
            changed = changed or texts[_TARGET] != texts[_COPY]
            self.check_call(h, _SOURCE)  # in place, as agents call it too
            if time.thread_time() > deadline:
                break
        self.check_untouched(h, (_PARTNER, _FRESH, _GOOD))
        if problem.getFunctionValue(_TARGET) < problem.getFunctionValue(_GOOD):
            self.copy(_TARGET, _GOOD)
        if not changed and h not in self.ids.local_search:
            self.notes.append(f"Worth a look: {self.label(h)} never changed a solution.")

    def check_call(self, h: int, target: int) -> None:
        problem = self.problem
        old = problem.getFunctionValue(_SOURCE)
        parents = (_SOURCE, _PARTNER) if h in self.ids.crossover else (_SOURCE,)
        new = self.apply(problem, h, _SOURCE, target)
        self.calls += 1
        if target != _SOURCE and h in self.exempt.get("changed source", ()):
            self.copy(_COPY, _SOURCE)
        self.check_untouched(h, {*parents, _COPY} - {target}, parents)
        self.texts[target] = _text(self.engine, target)
        self.check_objective(h, target)
        if h in self.ids.local_search and new > old and not _close(new, old):
            self.note("worse local search", h, f"raised the objective from {old!r} to {new!r}.")
        if isinstance(self.engine, Domain) and _close(new, old):
            same = problem.compareSolutions(_COPY, target)
            if not same and self.texts[_COPY] == self.texts[target]:
                self.note(
                    "bad comparison",
                    h,
                    "gave a solution that prints like its source but is not the same as it; "
                    "describe must show the whole solution, and same must compare contents.",
                )

    def check_untouched(
        self, h: int | None, slots: Iterable[int], parents: tuple[int, ...] = ()
    ) -> None:
        changed = {slot for slot in slots if _text(self.engine, slot) != self.texts[slot]}
        if not changed:
            return
        if isinstance(self.engine, Domain):
            # It hands out clones alone, so a slot can only change through shared data.
            self.note(
                "aliased copy",
                h,
                f"changed {'its source slot' if changed & {*parents} else 'a stored solution'}: "
                "clone must copy all that a heuristic changes, and no method may reuse an object "
                "that it has returned.",
            )
        elif changed & {*parents}:
            self.note("changed source", h, "changed its source slot; only the target may change.")
        else:
            self.note(
                "aliased copy", h, "changed a slot that it was not given: a copy shares data."
            )
        raise _Abandon

    def initialise(self, slot: int) -> None:
        self.problem.initialiseSolution(slot)
        self.texts[slot] = _text(self.engine, slot)

    def copy(self, source: int, target: int) -> None:
        self.problem.copySolution(source, target)
        self.texts[target] = _text(self.engine, target)
        # PS lists the employees of a copy in another order.
        if self.texts[target] != self.texts[source] and self.info is not DOMAINS["PS"]:
            if _text(self.engine, source) == self.texts[source]:
                self.note("bad copy", None, "differs from its original.", "a copy")
                raise _Abandon
            self.texts[target] = self.texts[source]  # a heuristic's damage, which is noted next

    def check_objective(self, h: int | None, slot: int) -> None:
        engine, value = self.engine, self.problem.getFunctionValue(slot)
        if not (isinstance(value, Real) and math.isfinite(value)):
            self.note("bad objective", h, f"gave the objective {value!r}, not a finite number.")
            raise _Abandon
        text = self.texts[slot]
        truths = []
        if isinstance(engine, Domain):
            truths.append((engine.objective(engine.solution_in(slot)), "objective gives"))
        if self.evaluate:
            truths.append((self.evaluate(text), "evaluate gives"))
        else:
            earlier, maker = self.seen.setdefault(text, (value, h))
            truths.append((earlier, f"after {self.label(maker)} a solution with that text had"))
        for truth, source in truths:
            if not _close(value, truth):
                self.note(
                    "stale objective", h, f"gave the objective {value!r}, but {source} {truth}."
                )
                raise _Abandon

    def check_seeds(self, heuristics: list[int]) -> None:
        """Two domains with one seed must agree, call by call, and one with another must not."""
        while True:
            walks = [self.walk(seed, heuristics) for seed in (self.seed, self.seed)]
            made = []
            for (h, text), (_, again) in zip(*walks, strict=False):
                if text != again:
                    break
                made.append((h, text))
            else:
                break
            self.note(
                "ignored seed",
                h,
                "gave two results from one seed; draw from the domain's own generator "
                "(self.rng), not from random, numpy.random or the clock.",
            )
            if h is None:
                return
            heuristics = [other for other in heuristics if other != h]
        other = self.walk(abs(self.seed) ^ 1, heuristics)
        alike = map(tuple.__eq__, made, other, strict=False)
        if len(heuristics) == self.ids.count and all(alike):
            self.note("ignored seed", None, "gave the same run from two seeds.", self.info.name)

    def walk(self, seed: int, heuristics: list[int]) -> Iterator[tuple[int | None, str]]:
        """The results of a fixed sequence of calls, which stops early when it is slow."""
        problem = self.loaded(seed)
        deadline = time.thread_time() + 2 * self.seconds
        for slot in (_SOURCE, _PARTNER):
            problem.initialiseSolution(slot)
            yield None, _text(problem.engine, slot)
        for _, level in zip(range(self.rounds), cycle(_LEVELS)):
            for h in heuristics:
                self.set_level(problem, h, level)
                problem.copySolution(_SOURCE, _COPY)
                try:
                    self.apply(problem, h, _COPY, _TARGET)
                except Exception as error:
                    self.note_error(h, error)
                    return
                yield h, _text(problem.engine, _TARGET)
            if time.thread_time() > deadline:
                return

    def apply(self, problem: ProblemDomain, h: int, source: int, target: int) -> float:
        if h in self.ids.crossover:
            return problem.applyHeuristic(h, source, _PARTNER, target)
        return problem.applyHeuristic(h, source, target)

    def set_level(self, problem: ProblemDomain, h: int, level: float) -> None:
        problem.setIntensityOfMutation(level)
        timed = h in self.exempt.get("ignored seed", ())
        problem.setDepthOfSearch(min(level, _BRIEF_DEPTH) if timed else level)

    def survives(self, h: int | None, check: Callable[[], None]) -> bool:
        try:
            check()
        except _Abandon:
            return False
        except Exception as error:
            self.note_error(h, error)
            return False
        return True

    def note_error(self, h: int | None, error: Exception) -> None:
        if isinstance(error, ObjectiveError):
            self.note("bad objective", h, f"failed. {error}")
        else:
            self.note("exception", h, f"failed.\n{users_traceback(error).rstrip()}")

    def note(self, fault: Fault, h: int | None, what: str, subject: str | None = None) -> None:
        finding = Finding(fault, h, f"{subject or self.label(h)} {what}")
        self.findings.setdefault((fault, h), finding)

    def label(self, h: int | None) -> str:
        if h is None:
            return "the construction"
        if isinstance(self.engine, Domain):
            return f"heuristic {h} ({self.engine.heuristic_names[h]})"
        return f"heuristic {h}"


def _text(engine: Engine, slot: int) -> str:
    """PS prints a web page, whose scripts differ between two prints of one roster."""
    text = engine.text(slot)
    return _SCRIPT.sub("", text) if engine.info is DOMAINS["PS"] else text


def _close(first: float, second: float) -> bool:
    """Equal but for the rounding that an incremental evaluation gathers."""
    return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-9)
