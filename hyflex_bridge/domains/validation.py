"""Checking a Python domain against the JAR, call by call."""

import operator
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import Any

from hyflex_bridge.backends import find_domain, load_domain
from hyflex_bridge.clock import StepClock
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.domains.random_calls import RandomCalls
from hyflex_bridge.engine import Engine
from hyflex_bridge.errors import UsageError
from hyflex_bridge.hyper_heuristic import HyperHeuristic
from hyflex_bridge.instance_file import InstanceFile, load_instance
from hyflex_bridge.recorder import Call, observe

Candidate = Callable[[int], Engine]
"""Makes an engine from a seed, as an engine's class does."""

_SHRINK_SECONDS = 10.0
_EXCERPT = 40


@dataclass(frozen=True)
class Difference:
    """The first thing that the two domains disagree on.

    Attributes
    ----------
    step
        The calls of ``applyHeuristic`` so far: a check of that many steps finds it again.
    calls
        The shortest sequence found that shows a difference on fresh domains with the same seed.
    """

    call: Call
    step: int
    what: str
    java: str
    python: str
    calls: tuple[Call, ...] = ()

    def __str__(self) -> str:
        return (
            f"After {self.call}, at step {self.step}, {self.what} differs:\n"
            f"  java    {self.java}\n  python  {self.python}"
        )


@dataclass(frozen=True)
class Validation:
    """How many calls were compared, how many of them were steps, and the first difference."""

    calls: int
    steps: int
    difference: Difference | None


def validate(
    domain: str,
    instance: int | InstanceFile = 0,
    *,
    steps: int = 200,
    seed: int = 1,
    agent: Callable[[int], HyperHeuristic] = RandomCalls,
    candidate: Candidate | None = None,
) -> Validation:
    """Make an agent's calls on the JAR and on a Python domain, until they differ.

    After each call it compares the result, the best value, the call counters, and the text of each
    solution that the call touched. At the end it compares the text of the best solution.

    Parameters
    ----------
    agent
        Makes the agent from a seed. The default makes random calls of every kind.
    candidate
        An `Engine` class of your own, in place of the built-in twin.
    """

    def fresh() -> _Pair:
        engine = candidate(seed) if candidate else find_domain(domain).engine(seed, "python")
        if not isinstance(engine, Engine):
            raise UsageError(f"A candidate is a subclass of Engine, not {type(engine).__name__}.")
        return _Pair(load_domain(domain, seed), ProblemDomain(engine), instance)

    pair, driver = fresh(), agent(seed)
    driver.setClock(StepClock(steps))
    driver.loadProblemDomain(pair.java)
    try:
        driver.run()
        pair.compare_best()
    except _Differs as stopped:
        difference = replace(stopped.difference, calls=_shrunk(pair.calls, fresh))
        return Validation(len(pair.calls), pair.java.steps, difference)
    return Validation(len(pair.calls), pair.java.steps, None)


class _Differs(BaseException):
    """Ends the agent's run, past any ``except Exception`` of its own."""

    def __init__(self, difference: Difference) -> None:
        self.difference = difference


class _Pair:
    """Two loaded domains. Each call on the Java one is repeated on the other, and compared."""

    def __init__(
        self, java: ProblemDomain, python: ProblemDomain, instance: int | InstanceFile
    ) -> None:
        self.java, self.python = java, python
        self.calls: list[Call] = []
        load_instance(java, instance)
        load_instance(python, instance)
        observe(java, self._repeat)

    def compare_best(self) -> None:
        self._compare("the best solution", lambda problem: problem.bestSolutionToString())

    def _repeat(self, call: Call) -> None:
        self.calls.append(call)
        self._expect("the result", call.result, call.on)
        self._compare("the best value", lambda problem: problem.getBestSolutionValue())
        if call.method == "applyHeuristic":
            self._compare("the call record", lambda problem: problem.getHeuristicCallRecord())
        # Sources too, as some heuristics change them.
        touched = {
            "applyHeuristic": call.args[1:],
            "copySolution": call.args[1:],
            "initialiseSolution": call.args,
        }
        for slot in dict.fromkeys(map(int, reversed(touched.get(call.method, ())))):
            self._compare(f"the solution in slot {slot}", partial(_text, slot))

    def _compare(self, what: str, ask: Callable[[ProblemDomain], Any]) -> None:
        self._expect(what, ask(self.java), ask)

    def _expect(self, what: str, expected: Any, ask: Callable[[ProblemDomain], Any]) -> None:
        try:
            actual = ask(self.python)
        except Exception as error:
            actual = error
        if actual != expected:
            shown = _excerpts(expected, actual)
            raise _Differs(Difference(self.calls[-1], self.java.steps, what, *shown))


def _text(slot: int, problem: ProblemDomain) -> str:
    return problem.engine.text(slot)


def _excerpts(expected: object, actual: object) -> tuple[str, str]:
    if not (isinstance(expected, str) and isinstance(actual, str)):
        return repr(expected), repr(actual)
    alike = sum(1 for _ in takewhile(bool, map(operator.eq, expected, actual, strict=False)))
    start = max(0, alike - _EXCERPT // 2)
    java, python = (f"...{text[start : start + _EXCERPT]!r}..." for text in (expected, actual))
    return java, python


def _shrunk(calls: Sequence[Call], fresh: Callable[[], _Pair]) -> tuple[Call, ...]:
    """Drop ever smaller runs of calls for as long as a difference remains, within a time limit."""
    kept = list(calls)
    deadline = time.monotonic() + _SHRINK_SECONDS
    size = len(kept) // 2
    while size:
        end = len(kept) - 1
        while end > 0 and time.monotonic() < deadline:
            start = max(0, end - size)
            kept = _up_to_difference(kept[:start] + kept[end:], fresh()) or kept
            end = min(start, len(kept) - 1)
        size //= 2
    return tuple(kept)


def _up_to_difference(calls: Sequence[Call], pair: _Pair) -> list[Call] | None:
    try:
        for call in calls:
            call.on(pair.java)
    except _Differs:
        return pair.calls
    except UsageError:  # a dropped call filled a slot that a later one reads
        pass
    return None
