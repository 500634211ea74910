"""Running an experiment in front of a user: progress, failures, and the closing line."""

import math
import shlex
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import click

from hyflex_bridge.bench.experiment import Experiment
from hyflex_bridge.bench.run import Outcome, RunFailure
from hyflex_bridge.bench.store import RunKey, Store
from hyflex_bridge.bench.workers import Workers
from hyflex_bridge.cli.terminal import INTERRUPTED, note, progress_bar, stop_on_signals
from hyflex_bridge.cli.workers import Place
from hyflex_bridge.errors import RunError
from hyflex_bridge.wording import counted

_LOG_EVERY = 30.0  # seconds between lines of progress, where there is no terminal for a bar


def conduct(experiment: Experiment, out: Path, place: Place) -> None:
    """Make the runs that the folder lacks. It returns only if all are then stored."""
    finished = failed = 0
    with Store.writing(out) as store:
        pending = experiment.pending(store)
        if pending:
            spec, domains = experiment.spec, [key.domain for key in pending]
            with (
                place.open(spec.budget, spec.backend, domains, len(pending)) as workers,
                stop_on_signals() as stop,
                closing(experiment.run(store, pending, workers, stop)) as outcomes,
            ):
                finished, failed = _follow(outcomes, len(pending), workers)
        stored = len(store.finished())
    left = len(pending) - finished
    click.echo(f"{counted(finished, 'new run')}; {out} now holds {stored:,}.")
    if left > failed:
        note(f"Stopped with {counted(left, 'run')} to go; the same command resumes.")
        raise click.exceptions.Exit(INTERRUPTED)
    if failed:
        raise RunError(
            f"{counted(failed, 'run')} failed. The same command tries them again, and "
            f"'hyflex export --failures {shlex.quote(str(out))}' lists their causes."
        )


def time_left(elapsed: float, done: int, total: int, workers: int) -> timedelta:
    """Runs of one budget end in waves, one run a worker, so the estimate counts waves."""
    waves_done, waves = math.ceil(done / workers), math.ceil(total / workers)
    return timedelta(seconds=round(elapsed * (waves - waves_done) / waves_done))


def _follow(
    outcomes: Iterator[tuple[RunKey, Outcome]], total: int, workers: Workers
) -> tuple[int, int]:
    """Show the runs as they end, and count those that finished and those that failed."""
    finished = failed = 0
    explained: set[tuple[str, str]] = set()
    logged = time.monotonic()
    note(f"Making {counted(total, 'run')}.")
    with progress_bar() as bar:
        task = bar.add_task("Runs", total=total, detail=f"0/{total:,}")
        start = time.monotonic()
        for key, outcome in outcomes:
            if isinstance(outcome, RunFailure):
                failed += 1
                if outcome.detail and (key.agent, outcome.kind) not in explained:
                    explained.add((key.agent, outcome.kind))
                    note(outcome.detail.rstrip())
                note(f"{key.agent} on {key.domain} {key.instance}, run {key.run}: {outcome.cause}")
            else:
                finished += 1
            done, now = finished + failed, time.monotonic()
            detail = f"{done:,}/{total:,}, {failed:,} failed"
            if left := time_left(now - start, done, total, workers.count):
                detail += f", about {left} left"
            bar.update(task, completed=done, detail=detail)
            if bar.disable and now - logged > _LOG_EVERY:
                note(detail)
                logged = now
    return finished, failed
