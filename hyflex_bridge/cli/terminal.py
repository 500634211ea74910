"""What commands show and how they are stopped: tables, progress bars, signals."""

import json
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

INTERRUPTED = 130


def print_json(data: object) -> None:
    click.echo(json.dumps(data, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], numbers: int = 0) -> None:
    """Print to standard output. The last `numbers` columns are aligned to the right."""
    table = Table(box=None, pad_edge=False)
    for column, name in enumerate(header):
        right = column >= len(header) - numbers
        table.add_column(Text(name), justify="right" if right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 1000).print(table)


def number(value: float) -> str:
    """An objective or a score, in full but without a needless ``.0``."""
    return repr(float(value)).removesuffix(".0")


def note(sentence: str) -> None:
    """Print to standard error, and above the progress bar while there is one."""
    print(sentence, file=sys.stderr)


def progress_bar() -> Progress:
    """A bar on standard error, if that is a terminal. Its tasks have a ``detail`` field."""
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[detail]}", markup=False),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=4,
        redirect_stdout=False,
    )


@contextmanager
def waiting(task: str) -> Iterator[None]:
    """Show work of unknown length on a terminal. Print nothing to standard output meanwhile."""
    with progress_bar() as bar:
        bar.add_task(task, total=None, detail="")
        yield


@contextmanager
def stop_on_signals() -> Iterator[threading.Event]:
    """An event that Ctrl-C and SIGTERM set, in place of ending the process."""
    stop = threading.Event()
    signals = (signal.SIGINT, signal.SIGTERM)
    before = [signal.signal(number, lambda *_: stop.set()) for number in signals]
    try:
        yield stop
    finally:
        for number, handler in zip(signals, before, strict=True):
            signal.signal(number, handler)
