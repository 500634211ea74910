"""``hyflex export``"""

from pathlib import Path

import click


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--failures", is_flag=True, help="List the failed attempts, not the results.")
def export(folder: Path, failures: bool) -> None:
    """Print an experiment's runs as CSV, with their provenance."""
    import sys
    from contextlib import nullcontext

    from hyflex_bridge.bench import export
    from hyflex_bridge.bench.store import Store
    from hyflex_bridge.cli.terminal import waiting

    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # On a terminal the rows themselves show progress.
    with (
        Store.reading(folder) as store,
        nullcontext() if sys.stdout.isatty() else waiting("Exporting"),
    ):
        if failures:
            export.write_csv(sys.stdout, export.FAILURE_COLUMNS, export.failure_rows(store))
        else:
            export.write_csv(sys.stdout, export.COLUMNS, export.run_rows(store))
