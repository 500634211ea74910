"""The results of an experiment: one SQLite file in a folder, with one writer at a time.

There is no write-ahead log, which network file systems cannot hold. Each run is one transaction,
so a kill or a full disk leaves a store that holds whole runs only.
"""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Self

from filelock import FileLock, Timeout

from hyflex_bridge.bench.budget import Budget, Unit
from hyflex_bridge.bench.entrant import Entrant
from hyflex_bridge.bench.run import RunFailure, RunResult
from hyflex_bridge.errors import SetupError, UsageError
from hyflex_bridge.instance_file import InstanceFile

FILE = "results.sqlite"
FORMAT = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE terms (unit TEXT, amount REAL, backend TEXT, seed INTEGER, cost_model TEXT);
CREATE TABLE agents (
    name TEXT PRIMARY KEY, agent TEXT, params TEXT, code_hash TEXT, identity TEXT
);
CREATE TABLE own_domains (name TEXT PRIMARY KEY, code_hash TEXT);
CREATE TABLE instance_files (key TEXT PRIMARY KEY, path BLOB, pick TEXT);
CREATE TABLE environments (id INTEGER PRIMARY KEY, facts TEXT UNIQUE);
CREATE TABLE runs (
    agent TEXT, domain TEXT, instance TEXT, run INTEGER, seed INTEGER,
    best REAL, steps INTEGER, cpu_seconds REAL, process_seconds REAL, wall_seconds REAL,
    backend TEXT, clock TEXT, chesc_limit REAL, workers INTEGER, overran INTEGER, finished TEXT,
    step_cost REAL, trace TEXT, usage TEXT, environment INTEGER,
    PRIMARY KEY (agent, domain, instance, run)
);
CREATE TABLE failures (
    agent TEXT, domain TEXT, instance TEXT, run INTEGER, seed INTEGER,
    kind TEXT, cause TEXT, detail TEXT, finished TEXT,
    UNIQUE (agent, domain, instance, run, finished)
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Terms(NamedTuple):
    """What all runs of a store have in common. The budget is as asked, not as calibrated.

    Attributes
    ----------
    cost_model
        The version of the simulated clock's prices, or ``None`` under any other clock.
    """

    unit: Unit
    amount: float
    backend: str
    seed: int
    cost_model: str | None = None

    @property
    def budget(self) -> Budget:
        return Budget(self.unit, self.amount, simulated=self.cost_model is not None)

    def __str__(self) -> str:
        model = f" and cost model {self.cost_model}" if self.cost_model else ""
        return f"{self.budget} on {self.backend} with seed {self.seed}{model}"


class RunKey(NamedTuple):
    agent: str
    domain: str
    instance: str
    run: int


class Store:
    """Open one with `reading` or `writing`."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self.database = database

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / FILE).is_file() and (folder / FILE).stat().st_size > 0

    @classmethod
    @contextmanager
    def reading(cls, folder: Path) -> Iterator[Self]:
        if folder.name == FILE and folder.is_file():
            folder = folder.parent
        if not cls.exists(folder):
            raise UsageError(f"{folder} holds no results; give the --out folder of 'hyflex bench'.")
        # Not mode=ro: after a kill, even a reader has to roll the last transaction back.
        with cls._open(folder, "rw") as store:
            yield store

    @classmethod
    @contextmanager
    def writing(cls, folder: Path) -> Iterator[Self]:
        with ExitStack() as stack:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(folder / "writer.lock", timeout=0))
            except Timeout:
                raise UsageError(
                    f"Another process is writing to {folder}; wait for it, or use another folder."
                ) from None
            except OSError as error:
                raise SetupError(f"Cannot write to {folder}: {error.strerror}.") from None
            yield stack.enter_context(cls._open(folder, "rwc"))

    @classmethod
    @contextmanager
    def _open(cls, folder: Path, mode: str) -> Iterator[Self]:
        file = folder / FILE
        address = f"{file.absolute().as_uri()}?mode={mode}"
        try:
            with closing(sqlite3.connect(address, uri=True, timeout=120)) as database:
                if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                    database.executescript(_SCHEMA)
                (found,) = database.execute("PRAGMA user_version").fetchone()
                if found != FORMAT:
                    raise UsageError(
                        f"{file} has format {found}, and this release reads format {FORMAT}; "
                        "if a later release wrote it, upgrade hyflex-bridge."
                    )
                yield cls(folder, database)
        except sqlite3.OperationalError as error:
            raise SetupError(
                f"Cannot use {file}: {error}. Its finished runs are safe; "
                "free some space or fix its permissions, and repeat the command."
            ) from None
        except sqlite3.DatabaseError as error:
            raise UsageError(f"{file} is damaged, or is no result store: {error}.") from None

    def terms(self) -> Terms | None:
        row = self.database.execute("SELECT * FROM terms").fetchone()
        return Terms(*row) if row else None

    def entrants(self) -> list[Entrant]:
        rows = self.database.execute("SELECT * FROM agents ORDER BY rowid").fetchall()
        return [Entrant(name, ref, json.loads(params), *rest) for name, ref, params, *rest in rows]

    def own_domains(self) -> dict[str, str]:
        """The code hash of each domain of the user's own that has runs here."""
        query = "SELECT * FROM own_domains WHERE name IN (SELECT domain FROM runs)"
        return dict(self.database.execute(query).fetchall())

    def instance_files(self) -> dict[str, InstanceFile]:
        """Where each of the user's instance files last was, by its key."""
        rows = self.database.execute("SELECT * FROM instance_files").fetchall()
        return {key: InstanceFile(Path(os.fsdecode(path)), pick, key) for key, path, pick in rows}

    def step_costs(self) -> dict[str, float]:
        """What each agent's first simulated run was charged for a step, as later ones will be."""
        query = "SELECT agent, step_cost, min(rowid) FROM runs WHERE step_cost >= 0 GROUP BY agent"
        return {agent: cost for agent, cost, _ in self.database.execute(query)}

    def finished(self) -> set[tuple[str, str, str, int]]:
        return set(self.database.execute("SELECT agent, domain, instance, run FROM runs"))

    def check(
        self, terms: Terms, entrants: Sequence[Entrant], own_domains: Mapping[str, str]
    ) -> None:
        """Refuse whatever would mix unlike runs. What has no finished run yet may change."""
        started = {name for (name,) in self.database.execute("SELECT DISTINCT agent FROM runs")}
        if started and self.terms() != terms:
            raise UsageError(
                f"{self.folder} holds runs of {self.terms()}, which cannot be mixed with "
                f"{terms}; use another folder."
            )
        for name, code in self.own_domains().items():
            if own_domains.get(name, code) != code:
                raise UsageError(
                    f"The code of the domain {name} changed since its runs in {self.folder}; "
                    "use another folder."
                )
        stored = {entrant.name: entrant for entrant in self.entrants() if entrant.name in started}
        for entrant in entrants:
            old = stored.get(entrant.name, entrant)
            if old.identity != entrant.identity:
                what = "parameters" if old.code_hash == entrant.code_hash else "code or files"
                raise UsageError(
                    f"The {what} of {entrant.name} changed since its runs in {self.folder}; "
                    "give the new version another --name, or use another folder."
                )

    def enter(
        self, terms: Terms, entrants: Sequence[Entrant], own_domains: Mapping[str, str]
    ) -> None:
        """Record the terms and the agents of the runs to come, after a `check`."""
        self.check(terms, entrants, own_domains)
        with self.database as database:
            database.execute("DELETE FROM terms")
            database.execute("INSERT INTO terms VALUES (?, ?, ?, ?, ?)", terms)
            database.executemany("REPLACE INTO own_domains VALUES (?, ?)", own_domains.items())
            database.executemany(
                "INSERT INTO agents VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (name) DO UPDATE "
                "SET agent = ?2, params = ?3, code_hash = ?4, identity = ?5",
                [(e.name, e.agent, _json(e.params), e.code_hash, e.identity) for e in entrants],
            )

    def locate(self, files: Iterable[InstanceFile]) -> None:
        with self.database as database:
            rows = [(file.key, os.fsencode(file.path), file.pick) for file in files]
            database.executemany("REPLACE INTO instance_files VALUES (?, ?, ?)", rows)

    def add(self, key: RunKey, seed: int, result: RunResult) -> None:
        row = [
            *key,
            seed,
            result.best,
            result.steps,
            result.cpu_seconds,
            result.process_seconds,
            result.wall_seconds,
            result.backend,
            result.clock,
            result.chesc_limit,
            result.workers,
            result.overran,
            _now(),
            result.step_cost,
            _json(result.trace),
            _json(result.usage),
        ]
        with self.database:
            self._insert_run(row, _json(result.environment))

    def add_failure(self, key: RunKey, seed: int, failure: RunFailure) -> None:
        # A message can hold a file name that is not valid Unicode, which SQLite would refuse.
        texts = [text.encode(errors="replace").decode() for text in (failure.cause, failure.detail)]
        with self.database:
            self._insert("failures", [*key, seed, failure.kind, *texts, _now()])

    def absorb(self, other: Store) -> tuple[int, int]:
        """Copy another store's runs. Return how many were new, and how many were here already."""
        terms = other.terms()
        if terms is None:
            return 0, 0
        self.enter(terms, other.entrants(), other.own_domains())
        self.locate((other.instance_files() | self.instance_files()).values())
        added = seen = 0
        with self.database:
            for *row, _, facts in other.database.execute(
                "SELECT runs.*, facts FROM runs JOIN environments ON environment = id"
            ):
                added += self._insert_run(row, facts)
                seen += 1
            for failure in other.database.execute("SELECT * FROM failures"):
                self._insert("failures", failure)
        return added, seen - added

    def _insert_run(self, row: Sequence[Any], facts: str) -> int:
        self._insert("environments", [None, facts])
        found = self.database.execute("SELECT id FROM environments WHERE facts = ?", [facts])
        return self._insert("runs", [*row, *found.fetchone()])

    def _insert(self, table: str, row: Sequence[Any]) -> int:
        marks = ", ".join("?" * len(row))
        return self.database.execute(
            f"INSERT OR IGNORE INTO {table} VALUES ({marks})", row
        ).rowcount


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
