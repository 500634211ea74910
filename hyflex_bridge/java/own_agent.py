"""An existing Java ``HyperHeuristic`` as an agent."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import jpype

from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.errors import RunError, UsageError
from hyflex_bridge.hyper_heuristic import HyperHeuristic
from hyflex_bridge.java.engine import JavaEngine
from hyflex_bridge.java.own_jar import constructor, load_subclass
from hyflex_bridge.java.reflection import field

_POLL = 0.1


def java_agent(jar: Path, name: str) -> type[JavaAgent]:
    java_class = load_subclass(jar, name, "HyperHeuristic")
    if not (constructor(java_class, 1) or constructor(java_class, 2)):
        raise UsageError(
            f"{name} needs a constructor (long seed) or (long seed, long milliseconds); "
            "add a small subclass that has one to the JAR."
        )
    members = {"java_class": java_class, "data_files": (jar,), "__doc__": f"{name}, in Java."}
    return type(str(java_class.class_.getName()), (JavaAgent,), members | {"__module__": __name__})


class JavaAgent(HyperHeuristic):
    """Hands the bare Java domain to a Java agent, which keeps the time and counts by itself.

    A second thread copies its progress, so that supervision and results are as for any agent.
    """

    java_class: ClassVar[Any]

    def prepare(self, problem: ProblemDomain) -> None:
        if not isinstance(problem.engine, JavaEngine):
            raise UsageError("A Java agent runs on Java domains only; use the java backend.")
        if not self.clock.real:
            raise UsageError("A Java agent keeps its own CPU clock; give it seconds, not steps.")
        self._engine = problem.engine
        self._engine.check_bare()
        self._engine.java.setMemorySize(2)
        limit = max(1, round(self.clock.limit))
        with_seed = constructor(self.java_class, 1)
        try:
            self._java = (
                with_seed(self.seed)
                if with_seed
                else constructor(self.java_class, 2)(self.seed, limit)  # type: ignore[misc]
            )
        except jpype.JException as error:
            raise RunError(f"The Java agent failed:\n{error.stacktrace()}") from None
        self._java.setTimeLimit(limit)
        self._java.loadProblemDomain(self._engine.java)

    def solve(self, problem: ProblemDomain) -> None:
        done = threading.Event()

        def follow() -> None:
            with suppress(jpype.JVMNotRunning):  # the agent called System.exit
                while not done.wait(_POLL):
                    self._copy_progress(problem)

        follower = threading.Thread(target=follow, daemon=True)
        follower.start()
        try:
            self._engine.seeded(self._java.run)
        except jpype.JException as error:
            raise RunError(f"The Java agent failed:\n{error.stacktrace()}") from None
        finally:
            done.set()
            follower.join()
        self._copy_progress(problem)

    def _copy_progress(self, problem: ProblemDomain) -> None:
        problem.calls = self._engine.call_record(problem.calls)[: len(problem.calls)]
        problem.steps = sum(problem.calls)
        trace = self.getTrace()
        # By reflection, as getBestSolutionValue ends the process before the first check.
        if trace and self._private("initialprint") and self._private("lastbestsolution") != -1:
            points = self._java.getFitnessTrace()[: int(self._private("lastprint")) + 1]
            trace.follow(float(self._private("lastbestsolution")), list(map(float, points)))

    def _private(self, name: str) -> Any:
        base = jpype.JClass("AbstractClasses.HyperHeuristic").class_
        return field(base, name).get(self._java)
