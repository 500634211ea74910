"""``hyflex merge``"""

from pathlib import Path

import click

from hyflex_bridge.cli import options
lazy from hyflex_bridge.bench.store import Store
lazy from hyflex_bridge.cli.terminal import note, waiting


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@options.out_option(required=True)
def merge(folders: tuple[Path, ...], out: Path) -> None:
    """Copy the runs of several folders, such as shards, into one."""
    added = repeated = 0
    for folder in folders:  # a mistyped one is found before anything is written
        with Store.reading(folder):
            pass
    with Store.writing(out) as target, waiting("Merging"):
        for folder in folders:
            with Store.reading(folder) as source:
                if not source.folder.samefile(out):
                    new, known = target.absorb(source)
                    added, repeated = added + new, repeated + known
        stored = len(target.finished())
    if repeated:
        note(f"{repeated:,} runs were there already; the first copy of each is kept.")
    click.echo(f"{added:,} new runs; {out} now holds {stored:,}.")
