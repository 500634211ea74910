"""Stored simulated runs: how to make each again, and what differs when it is made."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hyflex_bridge.bench.entrant import Entrant
from hyflex_bridge.bench.export import COLUMNS, run_rows
from hyflex_bridge.bench.run import RunRequest, RunResult
from hyflex_bridge.bench.spec import AgentSpec
from hyflex_bridge.bench.store import RunKey, Store
from hyflex_bridge.errors import UsageError
from hyflex_bridge.instance_file import InstanceFile
from hyflex_bridge.simulation.prices import cost_model


class Replay(NamedTuple):
    """A stored run, and the request that repeats it.

    Attributes
    ----------
    changes
        What is no longer as it was, and so could explain a difference.
    """

    key: RunKey
    stored: Mapping[str, Any]
    request: RunRequest
    changes: list[str]

    def difference(self, result: RunResult) -> str | None:
        """The first thing in which a result is not the stored one."""
        stored = self.stored
        if result.best != stored["best"]:
            return f"the best is {result.best!r}, and was {stored['best']!r}"
        if result.trace != json.loads(stored["trace"]):
            return "the best is the same, but came at another time"
        if stored["overran"]:  # it was stopped from outside, at no fixed step
            return None
        if result.steps != stored["steps"]:
            return f"it made {result.steps:,} steps, and had made {stored['steps']:,}"
        return None if result.usage == json.loads(stored["usage"]) else "it used other heuristics"


class Whereabouts(NamedTuple):
    """The files of runs that were made on another machine: the agent, its data, and an instance."""

    code: str | None = None
    params: Mapping[str, Any] = {}
    instance: InstanceFile | None = None


def replays(folder: Path, wanted: Mapping[str, object], moved: Whereabouts) -> list[Replay]:
    """The simulated runs that have the `wanted` values of `RunKey`'s fields."""
    with Store.reading(folder) as store:
        terms, files = store.terms(), store.instance_files()
        entrants = {entrant.name: entrant for entrant in store.entrants()}
        rows = (dict(zip(COLUMNS, row, strict=True)) for row in run_rows(store))
        rows_wanted = [row for row in rows if all(row[k] == value for k, value in wanted.items())]
    if not rows_wanted:
        which = ", ".join(f"{name} {value}" for name, value in wanted.items()) or "any agent"
        raise UsageError(f"{folder} has no run of {which}; 'hyflex export' lists its runs.")
    chosen = [row for row in rows_wanted if row["clock"] == "simulated"]
    if not chosen or terms is None:
        raise UsageError(
            f"Only simulated runs can be replayed, and these had {rows_wanted[0]['budget']}."
        )
    if moved.instance:
        files[moved.instance.key] = moved.instance
    names = dict.fromkeys(row["agent"] for row in chosen)
    if len(names) > 1 and (moved.code or moved.params):
        raise UsageError(f"--code and --set go with one --agent, out of {', '.join(names)}.")
    today = {name: _as_it_is(entrants[name], moved) for name in names}
    found = []
    for row in chosen:
        entrant, instance = today[row["agent"]], row["instance"]
        request = RunRequest(
            entrant.agent,
            row["domain"],
            files.get(instance) or int(instance),
            row["seed"],
            terms.budget,
            entrant.params,
            "python",
            step_cost=row["step_cost"],
        )
        changes = ["the agent"] * (entrant.identity != entrants[row["agent"]].identity)
        changes += ["the cost model"] * (terms.cost_model != cost_model())
        found.append(Replay(RunKey(*(row[k] for k in RunKey._fields)), row, request, changes))
    return found


def _as_it_is(stored: Entrant, moved: Whereabouts) -> Entrant:
    params = {**stored.params, **moved.params}
    try:
        return Entrant.of(AgentSpec(agent=moved.code or stored.agent, name=None, params=params))
    except UsageError as error:
        raise UsageError(f"{error} If files have moved, name them with --code or --set.") from None
