"""An experiment: the runs that a spec asks for, and making those that a store lacks."""

import threading
from collections import Counter
from collections.abc import Container, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

lazy import pandas as pd

from hyflex_bridge.bench.entrant import Entrant
from hyflex_bridge.bench.run import Outcome, RunRequest, RunResult
from hyflex_bridge.bench.spec import Spec
from hyflex_bridge.bench.store import RunKey, Store, Terms
from hyflex_bridge.bench.workers import Workers
from hyflex_bridge.code_hash import code_hash
from hyflex_bridge.errors import SetupError, UsageError
from hyflex_bridge.seeds import run_seed
from hyflex_bridge.simulation.prices import cost_model
lazy from hyflex_bridge.bench.results import load_results

MAX_EXPERIMENT = 5_000_000


class Experiment:
    """The runs of a spec, or of one shard of it.

    Parameters
    ----------
    shard
        ``(k, n)`` takes every n-th run, from the k-th on. The first is 1.
    """

    def __init__(
        self,
        spec: Spec,
        shard: tuple[int, int] = (1, 1),
        hang_timeout: float = RunRequest.hang_timeout,
    ) -> None:
        if not spec.agents:
            raise UsageError("Name at least one agent, with --agent or in the spec.")
        self.spec = spec
        self.shard = shard
        self.hang_timeout = hang_timeout
        self.targets = spec.targets()
        self.domains = spec.found_domains()
        self.own_domains = {name: code_hash(d.own) for name, d in self.domains.items() if d.own}
        self._instances = {(name, str(instance)): instance for name, instance in self.targets}
        if (size := len(spec.agents) * len(self.targets) * spec.runs) > MAX_EXPERIMENT:
            raise UsageError(f"An experiment has at most {MAX_EXPERIMENT:,} runs, not {size:,}.")
        budget = spec.budget
        model = cost_model() if budget.simulated else None
        self.terms = Terms(budget.unit, budget.amount, spec.backend, spec.seed, model)
        self.entrants = [Entrant.of(agent) for agent in spec.agents]
        name, uses = Counter(entrant.name for entrant in self.entrants).most_common(1)[0]
        if uses > 1:
            raise UsageError(f"Two agents are named {name}; give each a name of its own.")

    def keep_only(self, targets: Container[tuple[str, object]]) -> None:
        """Leave out the other instances."""
        self.targets = [target for target in self.targets if target in targets]

    def results(self, folder: Path) -> pd.DataFrame:
        """This experiment's stored runs, in its order. The folder may hold others too."""
        runs = load_results(folder, curves=False)
        stored = zip(
            runs["agent"], runs["domain"], map(str, runs["instance"]), runs["run"], strict=True
        )
        rows = {key: row for row, key in enumerate(stored)}
        return runs.iloc[[rows[key] for key in self.keys() if key in rows]]

    def keys(self) -> Iterator[RunKey]:
        """Run 1 everywhere, then run 2, and so on: a stop leaves the runs spread evenly."""
        everything = product(range(1, self.spec.runs + 1), self.targets, self.entrants)
        first, stride = self.shard
        for run, (domain, instance), entrant in islice(everything, first - 1, None, stride):
            yield RunKey(entrant.name, domain, str(instance), run)

    def pending(self, store: Store) -> list[RunKey]:
        """The runs that the store lacks. Raises if they could not be mixed with those it has."""
        self._keep_stored_names(store)
        store.check(self.terms, self.entrants, self.own_domains)
        finished = store.finished()
        return [key for key in self.keys() if key not in finished]

    def run(
        self, store: Store, pending: list[RunKey], workers: Workers, stop: threading.Event
    ) -> Generator[tuple[RunKey, Outcome]]:
        """Make these runs, and give each outcome once it is stored."""
        store.enter(self.terms, self.entrants, self.own_domains)
        store.locate(file for _, file in self.targets if not isinstance(file, int))
        entrants, costs = {entrant.name: entrant for entrant in self.entrants}, store.step_costs()
        jobs = ((k, self._request(k, entrants[k.agent], costs.get(k.agent))) for k in pending)
        with closing(workers.outcomes(jobs, stop)) as outcomes:
            for key, outcome in outcomes:
                if isinstance(outcome, RunResult):
                    store.add(key, self._seed(key), outcome)
                    if outcome.step_cost is not None:
                        costs.setdefault(key.agent, outcome.step_cost)
                elif outcome.kind in ("usage", "setup"):  # every other run would fail too
                    raise (UsageError if outcome.kind == "usage" else SetupError)(outcome.cause)
                elif stop.is_set():  # a scheduler's SIGTERM reaches the runs as well
                    continue
                else:
                    store.add_failure(key, self._seed(key), outcome)
                yield key, outcome

    def _keep_stored_names(self, store: Store) -> None:
        """Resume an agent that is only spelt another way, such as ./mine.py for mine.py."""
        stored = store.entrants()
        known = {entrant.name for entrant in stored}
        free = {e.identity: e.name for e in stored if e.name not in {x.name for x in self.entrants}}
        self.entrants = [
            entrant
            if spec.name or entrant.name in known
            else replace(entrant, name=free.pop(entrant.identity, entrant.name))
            for spec, entrant in zip(self.spec.agents, self.entrants, strict=True)
        ]

    def _seed(self, key: RunKey) -> int:
        return run_seed(self.terms.seed, key.domain, key.instance, key.run)

    def _request(self, key: RunKey, entrant: Entrant, step_cost: float | None) -> RunRequest:
        return RunRequest(
            entrant.agent,
            self.domains[key.domain].reference,
            self._instances[key.domain, key.instance],
            self._seed(key),
            self.terms.budget.on(key.domain),
            entrant.params,
            self.terms.budget.backend_on(key.domain, self.terms.backend),
            agent_hash=entrant.code_hash,
            domain_hash=self.own_domains.get(key.domain),
            hang_timeout=self.hang_timeout,
            directory=Path.cwd(),
            step_cost=step_cost,
        )
