"""A store as flat rows, and as CSV."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from hyflex_bridge.bench.store import Store

_MEASURED = (
    *("agent", "domain", "instance", "run", "seed", "best", "steps"),
    *("cpu_seconds", "process_seconds", "wall_seconds", "backend", "clock", "chesc_limit"),
    *("workers", "overran", "finished", "step_cost"),
)
_OF_DOMAIN = ("budget", "cost_model", "experiment_seed")
_OF_AGENT = ("reference", "params", "code_hash")
_OF_MACHINE = ("host", "cpu", "python", "numpy", "version", "jvm", "jvm_flags", "jars")
CURVES = ("trace", "usage")
COLUMNS = (*_MEASURED, *_OF_DOMAIN, *_OF_AGENT, *_OF_MACHINE, *CURVES)
FAILURE_COLUMNS = (*_MEASURED[:5], "kind", "cause", "detail", "finished", "resolved")

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
"""A cell that starts so is written after an apostrophe, so that spreadsheets keep it as text."""

_ORDER = "ORDER BY agent, domain, CAST(instance AS INTEGER), instance, run"
_PAGE = 500


def run_rows(store: Store, *, curves: bool = True) -> Iterator[tuple[Any, ...]]:
    """Each run, as `COLUMNS` with or without the `CURVES`, which are JSON text.

    Rows are read a page at a time: a slow reader never keeps the experiment's writer waiting.
    """
    database = store.database
    order = [rowid for (rowid,) in database.execute(f"SELECT rowid FROM runs {_ORDER}")]
    terms = store.terms()
    if terms is None:
        return
    domains = {
        name: (str(budget), terms.cost_model if budget.simulated else None, terms.seed)
        for (name,) in database.execute("SELECT DISTINCT domain FROM runs").fetchall()
        for budget in [terms.budget.on(name)]
    }
    agents = {e.name: (e.agent, json.dumps(e.params), e.code_hash) for e in store.entrants()}
    machines = {
        number: tuple(map(json.loads(facts).get, _OF_MACHINE))
        for number, facts in database.execute("SELECT * FROM environments").fetchall()
    }
    wanted = ", ".join(("environment", *_MEASURED, *CURVES * curves))
    split = 1 + len(_MEASURED)
    for start in range(0, len(order), _PAGE):
        page = order[start : start + _PAGE]
        query = f"SELECT {wanted} FROM runs WHERE rowid IN ({', '.join('?' * len(page))}) {_ORDER}"
        for row in database.execute(query, page).fetchall():
            yield row[1:split] + domains[row[2]] + agents[row[1]] + machines[row[0]] + row[split:]


def failure_rows(store: Store) -> list[tuple[Any, ...]]:
    """Each failed attempt, as `FAILURE_COLUMNS`. It is resolved if a later attempt finished."""
    return store.database.execute(
        "SELECT failures.*, runs.rowid IS NOT NULL FROM failures "
        f"LEFT JOIN runs USING (agent, domain, instance, run) {_ORDER}, failures.finished"
    ).fetchall()


def write_csv(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write rows so that no text in them runs as a spreadsheet's formula."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_as_text, header))
    writer.writerows(map(_as_text, row) for row in rows)


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
