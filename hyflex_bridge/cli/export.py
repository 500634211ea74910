"""``hyflex export``"""

import sys
from contextlib import nullcontext
from pathlib import Path

import click

lazy from hyflex_bridge.bench.export import (
    COLUMNS,
    FAILURE_COLUMNS,
    failure_rows,
    run_rows,
    write_csv,
)
lazy from hyflex_bridge.bench.store import Store
lazy from hyflex_bridge.cli.terminal import waiting


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--failures", is_flag=True, help="List the failed attempts, not the results.")
def export(folder: Path, failures: bool) -> None:
    """Print an experiment's runs as CSV, with their provenance."""
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # On a terminal the rows themselves show progress.
    with (
        Store.reading(folder) as store,
        nullcontext() if sys.stdout.isatty() else waiting("Exporting"),
    ):
        if failures:
            write_csv(sys.stdout, FAILURE_COLUMNS, failure_rows(store))
        else:
            write_csv(sys.stdout, COLUMNS, run_rows(store))
