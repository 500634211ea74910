"""The process of one run. The main thread searches, and a second one reports to the supervisor."""

import gc
import logging
import math
import sys
import threading
import time
import traceback
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from multiprocessing.connection import Connection

from hyflex_bridge.backends import FoundDomain, find_domain
from hyflex_bridge.bench.budget import Budget
from hyflex_bridge.bench.environment import describe_environment
from hyflex_bridge.bench.run import (
    Outcome,
    Progress,
    RunFailure,
    RunRequest,
    RunResult,
    StepCost,
)
from hyflex_bridge.bench.supervisor import connect
from hyflex_bridge.code_hash import code_hash
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.errors import SetupError, UsageError, users_traceback
from hyflex_bridge.hyper_heuristic import HyperHeuristic
from hyflex_bridge.instance_file import load_instance
from hyflex_bridge.registry import load_agent
from hyflex_bridge.simulation import step_cost, trial
from hyflex_bridge.simulation.witness import Witness
from hyflex_bridge.trace import Trace
lazy from hyflex_bridge.domains.solutions import SolutionKeeper
lazy from hyflex_bridge.search.step_log import log_steps

HEARTBEAT = 0.1

_DOMAIN_CALLERS = ("hyflex_bridge.domain", "hyflex_bridge.java.own_agent")

GRACE = 5.0
"""Seconds that an agent may go on after its budget. Nothing that it finds by then counts."""


class Run:
    def __init__(self, request: RunRequest, connection: Connection) -> None:
        self.request = request
        self.connection = connection
        self.stage = Progress("Loading the agent")
        self.agent: HyperHeuristic | None = None
        self._trial: trial.TrialClock | None = None
        self._witness: Witness | None = None
        self._sending = threading.Lock()
        self._main = threading.get_ident()

    def main(self) -> None:
        logging.getLogger("hyflex_bridge.kernel").addFilter(self._show_as_stage)
        threading.Thread(target=self._watch, daemon=True).start()
        outcome: Outcome | StepCost
        try:
            outcome = self._search()
        except BaseException as error:  # an agent's sys.exit is a failure too
            if self.trace is None and isinstance(error, UsageError | SetupError):
                outcome = RunFailure(
                    "usage" if isinstance(error, UsageError) else "setup", str(error)
                )
            else:
                cause = traceback.format_exception_only(error)[-1].strip()
                outcome = RunFailure("error", cause, users_traceback(error))
        self._send(outcome)

    def _show_as_stage(self, record: logging.LogRecord) -> bool:
        """News of compiling goes into the supervisor's progress bar, and not across it."""
        self.stage = Progress(record.getMessage(), compiling=True)
        return False

    @property
    def trace(self) -> Trace | None:
        return self.agent.getTrace() if self.agent else None

    def _search(self) -> Outcome | StepCost:
        request, thresholds = self.request, gc.get_threshold()
        gc.set_threshold(100_000)  # Numba makes many lasting objects as it starts
        kind = load_agent(request.agent)
        params = kind.Params.parse(request.params)
        domain = find_domain(request.domain)
        _check_unchanged(request.agent, request.agent_hash, code_hash(kind, params))
        if domain.own:
            _check_unchanged(request.domain, request.domain_hash, code_hash(domain.own))
        if request.budget.simulated and request.step_cost is None:
            known = step_cost.known_step_cost(kind, params)
            self._trial = trial.TrialClock() if known is None else None
            request = _as_trial(request, domain) if self._trial else request
            self.request = request = replace(request, step_cost=known)
        agent = kind(request.seed, **request.params)
        self._kind, self._params = kind, params
        self.backend = "own" if domain.own else request.backend
        self.stage = Progress("Loading the instance")
        self.problem = ProblemDomain(domain.engine(request.seed, request.backend))
        load_instance(self.problem, request.instance)
        self.environment = describe_environment(
            java="hyflex_bridge.java.jvm" in sys.modules, jars=not domain.own
        )
        if request.profile:
            self.problem.timer = time.thread_time
        if request.keep_solution:
            self.keeper = SolutionKeeper(self.problem, agent, request.instance)
        agent.setClock(self._trial or request.budget.clock(request.chesc_limit, request.step_cost))
        if request.witnessed:
            self.stage = Progress("Loading the JAR")
            jar = ProblemDomain(domain.engine(request.seed, "java"))
            load_instance(jar, request.instance)
            self._witness = Witness(self.problem, jar, agent.clock)
        agent.loadProblemDomain(self.problem)
        self.stage = Progress("Preparing the agent")
        self.agent = agent
        gc.freeze()  # or the first collections on the clock would go through them all
        gc.set_threshold(*thresholds)
        with self._step_log(agent):
            agent.run()
        assert self.trace is not None
        if self._witness:
            self._witness.catch_up()
        return self._result(self.trace, overran=False)

    def _step_log(self, agent: HyperHeuristic) -> AbstractContextManager[object]:
        if self.request.step_log is None:
            return nullcontext()
        return log_steps(agent, self.problem, self.request.step_log)

    def _result(self, trace: Trace, *, overran: bool) -> Outcome | StepCost:
        if self._trial:
            return StepCost(step_cost.keep(self._kind, self._params, self._trial.step_cost()))
        if trace.best == math.inf:
            return RunFailure(
                "error",
                "No solution counts: within its budget, the agent must make one "
                "and then call hasTimeExpired.",
            )
        request, spent = self.request, trace.spent()
        budget, witness = request.budget, self._witness
        return RunResult(
            best=trace.best,
            steps=self.problem.steps,
            cpu_seconds=spent.cpu,
            process_seconds=spent.process,
            wall_seconds=spent.wall,
            trace=[value if value < math.inf else None for value in trace.values],
            usage=trace.usage(),
            params=self._params.model_dump(mode="json"),
            backend=self.backend,
            clock="simulated" if budget.simulated else "cpu" if budget.timed else "steps",
            environment=self.environment,
            chesc_limit=request.chesc_limit if budget.calibrated else None,
            workers=request.workers,
            overran=overran,
            heuristic_seconds=self.problem.heuristic_seconds if request.profile else None,
            solution=self.keeper.solution(trace.best) if request.keep_solution else None,
            step_cost=request.step_cost if budget.simulated else None,
            charged_seconds=trace.elapsed() / 1000 if budget.simulated else None,
            testimony=witness.testimony() if witness else None,
        )

    def _watch(self) -> None:
        """Report progress, and end a run whose result can no longer change."""
        due: tuple[float, int] | None = None  # the time and the steps when the budget ran out
        while True:
            trace = self.trace
            progress = self.stage if trace is None else self._progress(trace)
            self._send(progress)
            # A step log is complete only once the agent has returned.
            if trace and not trace.closed and progress.share >= 1 and not self.request.step_log:
                due = due or (time.monotonic(), progress.steps)
                if time.monotonic() - due[0] > GRACE:
                    self._cut(trace, searching=progress.in_domain or progress.steps > due[1])
            time.sleep(HEARTBEAT)

    def _progress(self, trace: Trace) -> Progress:
        budget, cpu = self.request.budget, trace.spent().cpu
        if budget.timed:
            share = cpu / budget.seconds(self.request.chesc_limit)
        else:
            share = trace.elapsed() / budget.amount / (1000 if budget.simulated else 1)
        frames = traceback.walk_stack(sys._current_frames().get(self._main))
        return Progress(
            stage="Finishing" if trace.closed else None,
            share=min(share, 1.0),
            best=trace.best if trace.best < math.inf and not self._trial else None,
            steps=self.problem.steps,
            cpu_seconds=cpu,
            trial=self._trial is not None,
            in_domain=any(
                frame.f_globals.get("__name__") in _DOMAIN_CALLERS for frame, _ in frames
            ),
        )

    def _cut(self, trace: Trace, *, searching: bool) -> None:
        if searching:
            trace.close()
            self._send(self._result(trace, overran=True))
        elif not trace.expired:  # else it has seen the end, and may be saving what it learnt
            where = "".join(traceback.format_stack(sys._current_frames()[self._main], limit=5))
            cause = "The agent hung: its budget ran out while it made no call of the domain."
            self._send(RunFailure("hang", cause, where))

    def _send(self, message: Progress | Outcome | StepCost) -> None:
        with self._sending:
            self.connection.send(message)


def _as_trial(request: RunRequest, domain: FoundDomain) -> RunRequest:
    """The run that measures the agent's own time, in place of the one asked for."""
    return replace(
        request,
        instance=trial.instance_of(domain.info),
        seed=trial.SEED,
        budget=Budget("seconds", trial.LONGEST_WARM_UP + trial.SECONDS),
        keep_solution=False,
        step_log=None,
    )


def _check_unchanged(name: str, expected: str | None, found: str) -> None:
    if expected not in (None, found):
        raise UsageError(
            f"{name} changed while the experiment was running; undo the change to resume it, "
            "or run the new code under another name."
        )


if __name__ == "__main__":
    Run(*connect()).main()
