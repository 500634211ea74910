"""The report's plain tables: medians, the runs made, failures and provenance."""

import json
import shlex
from collections.abc import Mapping

import pandas as pd

from hyflex_bridge.analysis import tables
from hyflex_bridge.analysis.ranks import INSTANCE, domains_of
from hyflex_bridge.analysis.scoring import medians
from hyflex_bridge.analysis.tables import Table
from hyflex_bridge.bench.store import Terms
from hyflex_bridge.catalog import SUITES
from hyflex_bridge.instance_file import InstanceFile

_WINNER = "AdapHH"
_MOST_CAUSES = 100
_LONGEST_CAUSE = 300
_MACHINE = {
    "version": "hyflex-bridge",
    "python": "Python",
    "numpy": "NumPy",
    "jvm": "JVM",
    "jvm_flags": "JVM flags",
    "jars": "JARs (SHA-256)",
    "cpu": "processor",
    "host": "host",
    "workers": "runs at once",
    "step_cost": "reference µs charged for an agent's step",
    "chesc_limit": "seconds for 600 reference seconds",
}


def medians_table(runs: pd.DataFrame, agents: list[str], entrants: pd.DataFrame | None) -> Table:
    """With the winner's and the best of the `entrants`' medians, if those are given."""
    table = medians(runs)[agents].loc[domains_of(runs)]
    header = [*INSTANCE, *agents]
    if entrants is not None:
        known = entrants.reindex(table.index)
        table = pd.concat([table, known[_WINNER], known.min(axis="columns")], axis="columns")
        header += [f"{_WINNER} (2011)", "best of 2011"]
    rows = []
    for (domain, instance), values in zip(table.index, table.to_numpy(float), strict=True):
        present = {value for value in values if not pd.isna(value)}
        best = min(present) if len(present) > 1 else None
        cells = [tables.objective(value, strong=bool(value == best)) for value in values]
        rows.append([tables.text(domain), tables.text(instance), *cells])
    caption = "Median objective on each instance. Lower is better, and the lowest is in bold."
    return Table("medians", caption, header, rows, labels=2)


def runs_table(runs: pd.DataFrame) -> Table:
    measured = {"steps": ",.0f", "cpu_seconds": ".2f"} if "steps" in runs else {}
    rows = []
    for agent, own in runs.groupby("agent", sort=False):
        sizes = own.groupby(INSTANCE).size()
        counts = [len(sizes), len(own), sizes.min(), sizes.max()]
        rows.append(
            [tables.text(agent), *(tables.number(int(count), ",d") for count in counts)]
            + [tables.number(own[column].median(), form) for column, form in measured.items()]
        )
    header = ["agent", "instances", "runs", "fewest on one", "most on one"]
    header += ["median steps", "median CPU seconds"] if measured else []
    return Table("runs", "The runs in this report.", header, rows)


def failures_table(failures: pd.DataFrame) -> Table:
    """Attempts with the same agent, domain and cause share a row."""
    groups = failures.groupby(["agent", "domain", "kind", "cause"], sort=False)
    rows = [
        [
            *(tables.text(str(part)[:_LONGEST_CAUSE]) for part in key),
            tables.text(", ".join(map(str, own["instance"].unique()))),
            tables.number(len(own), "d"),
            tables.number(int(own["resolved"].sum()), "d"),
        ]
        for key, own in sorted(groups, key=lambda group: -len(group[1]))[:_MOST_CAUSES]
    ]
    caption = "Failed attempts, which are in no statistic. Resolved: a later attempt finished."
    if groups.ngroups > _MOST_CAUSES:
        caption += f" These are the {_MOST_CAUSES} commonest; 'hyflex export --failures' has all."
    header = ["agent", "domain", "kind", "cause", "instances", "attempts", "resolved"]
    return Table("failures", caption, header, rows, labels=5)


def agents_table(runs: pd.DataFrame) -> Table:
    rows = [
        list(
            map(tables.text, (r["agent"], r["reference"], r["code_hash"], json.dumps(r["params"])))
        )
        for r in runs.drop_duplicates("agent").to_dict("records")
    ]
    header = ["agent", "class", "code hash", "parameters"]
    return Table("agents", "The agents, with every parameter.", header, rows, labels=4)


def environment_table(runs: pd.DataFrame, terms: Terms, own_domains: dict[str, str]) -> Table:
    first, last = (time[:16].replace("T", " ") for time in runs["finished"].agg(["min", "max"]))
    facts = {"terms": str(terms), "finished": f"{first} to {last} UTC"}
    facts |= {f"code hash of {name}": code for name, code in own_domains.items()}
    for column, name in _MACHINE.items():
        values = [
            f"{v:g}" if isinstance(v, float) else str(v) for v in runs[column].dropna().unique()
        ]
        if any(values):
            rest = [f"{len(values) - 8} more"] if len(values) > 8 else []
            facts[name] = "; ".join(values[:8] + rest)
    rows = [[tables.text(name), tables.text(value)] for name, value in facts.items()]
    return Table("environment", "Where and how the runs were made.", ["fact", "value"], rows, 2)


def commands(runs: pd.DataFrame, terms: Terms, files: Mapping[str, InstanceFile]) -> str:
    """Shell commands that make the same runs, with the same seeds."""
    shared = [f"--{terms.unit.replace('_', '-')}={terms.amount:.15g}"]
    shared += [f"--backend={terms.backend}", f"--seed={terms.seed}"]
    shared += ["--clock=simulated"] * terms.budget.simulated
    lines = []
    for number, (agent, own) in enumerate(runs.groupby("agent", sort=False), 1):
        file, first = f"params-{number}.json", own.iloc[0]
        lines.append(f"printf %s {shlex.quote(json.dumps(first['params']))} > {file}")
        start = ["hyflex", "bench", f"--agent={first['reference']}", f"--name={agent}"]
        start += [f"--params={file}", *shared, f"--runs={own['run'].max()}", "--out=again"]
        lines += [shlex.join([*start, *where]) for where in _selections(own, files)]
    return "\n".join(lines)


def _selections(runs: pd.DataFrame, files: Mapping[str, InstanceFile]) -> list[list[str]]:
    """The flags of as few commands as cover these instances exactly."""
    targets = set(zip(runs["domain"], runs["instance"], strict=True))
    domains = domains_of(runs)
    for suite, members in SUITES.items():
        if targets == {target for target in members if target[0] in domains}:
            return [["--suite", suite, "--domain", *domains]]
    selections = []
    for domain in domains:
        flags = ["--domain", domain]
        for instance in runs["instance"][runs["domain"] == domain].unique():
            file = files.get(instance)
            flags.append(f"--instance-file={file.address}" if file else f"--instance={instance}")
        selections.append(flags)
    return selections
