"""Where a command's runs are made: the options that say so, and the workers that they give."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any, NamedTuple

import click

from hyflex_bridge.cli import options
from hyflex_bridge.errors import SetupError, UsageError
lazy from hyflex_bridge.bench.budget import Budget
lazy from hyflex_bridge.bench.cluster import connect
lazy from hyflex_bridge.bench.workers import LocalWorkers, Workers, usable_cores
lazy from hyflex_bridge.catalog import DOMAINS
lazy from hyflex_bridge.cli.calibrate import calibrated
lazy from hyflex_bridge.cli.terminal import note
lazy from hyflex_bridge.java.jars import jar_of
lazy from hyflex_bridge.java.runtime import NO_BIASED_LOCKING, find_runtime
lazy from hyflex_bridge.settings import parse_setting


class Place(NamedTuple):
    """The values of `place_options`."""

    workers: int | None = None
    chesc_limit: float | None = None
    scheduler: str | None = None
    slurm: tuple[str, ...] = ()

    def local_workers(self, budget: Budget, runs: int) -> int:
        """How many of these runs this machine makes at once."""
        workers = max(1, min(self.workers or usable_cores(physical=True), runs))
        return within_cores(workers) if budget.timed else workers

    @contextmanager
    def open(
        self, budget: Budget, backend: str, domains: Sequence[str], runs: int
    ) -> Iterator[Workers]:
        """Workers for at most this many runs at a time, checked and calibrated."""
        if sentence := unsimulated(budget, domains):
            note(sentence)
        if self.scheduler:
            slurm = dict(map(parse_setting, self.slurm))
            jobs = min(self.workers or 1, runs)
            with connect(self.scheduler, jobs, slurm, self.chesc_limit) as cluster:
                yield cluster
            return
        _check_machine(budget, backend, domains)
        budget = budget.on(*domains)
        count, limit = self.local_workers(budget, runs), self.chesc_limit
        if budget.calibrated and limit is None:
            limit = calibrated(count).limit_seconds
        yield LocalWorkers(count, limit)


def place_options(command: options.Command) -> options.Command:
    """Adds the options on workers. The command gets ``place``, a `Place`."""

    @click.option(
        "--workers",
        type=click.IntRange(1, 10_000),
        help="Runs at once, or Slurm jobs.  [default: one a core]",
    )
    @options.chesc_limit_option
    @click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler's address, or 'slurm'.")
    @click.option(
        "--slurm", multiple=True, metavar="KEY=VALUE", help="An option of Dask's SLURMCluster."
    )
    @wraps(command)
    def with_place(**values: Any) -> Any:
        place = Place(*(values.pop(name) for name in Place._fields))
        if place.slurm and place.scheduler != "slurm":
            raise UsageError("--slurm goes with --scheduler slurm.")
        return command(place=place, **values)

    return with_place


def unsimulated(budget: Budget, domains: Iterable[str]) -> str | None:
    """A sentence on the domains that a simulated experiment runs under the real clock."""
    real = [name for name in dict.fromkeys(domains) if budget.on(name) != budget]
    if not real:
        return None
    where = " on the JAR" if real == ["PS"] else ""
    return f"{', '.join(real)} has no twin, so it runs{where} under the real clock, not simulated."


def within_cores(workers: int) -> int:
    """Timed runs get a core each, as two heuristics of PS read the wall clock."""
    cores = usable_cores()
    if workers > cores:
        note(f"Timed runs need a core each: using {cores} workers, not {workers}.")
    return min(workers, cores)


def _check_machine(budget: Budget, backend: str, domains: Sequence[str]) -> None:
    """Find now what would otherwise stop an experiment hours in."""
    built_in = DOMAINS.keys() & domains
    for domain in built_in:
        jar_of(DOMAINS[domain])
    on_java = {domain for domain in built_in if budget.backend_on(domain, backend) == "java"}
    if on_java and not find_runtime().biased_locking and budget.timed and "BP" in on_java:
        raise SetupError(NO_BIASED_LOCKING)
