"""``hyflex report``"""

from pathlib import Path

import click

from hyflex_bridge.cli import options
from hyflex_bridge.cli.scoring_options import scoring_options
lazy from hyflex_bridge.analysis.report.content import build_report
lazy from hyflex_bridge.analysis.report.files import write_report
lazy from hyflex_bridge.cli.terminal import note, waiting

_FOLDER = click.Path(file_okay=False, writable=True, path_type=Path)


@click.command(cls=options.ListingCommand)
@click.argument("source", metavar="DIR|CSV", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out", required=True, type=options.OutputFile(), metavar="FILE.html", help="The page."
)
@scoring_options
@click.option("--latex", type=_FOLDER, help="Write the tables there too, as LaTeX (booktabs).")
@click.option("--csv", type=_FOLDER, help="Write the tables there too, as CSV.")
@click.option("--pdf", type=_FOLDER, help="Write the figures there too, as PDF.")
def report(
    source: Path,
    out: Path,
    published: tuple[str, ...],
    against_2011: bool | None,
    tolerance: float,
    latex: Path | None,
    csv: Path | None,
    pdf: Path | None,
) -> None:
    """Write an experiment's scores, tests and figures as one page that needs no network."""
    with waiting("Scoring and testing"):
        content = build_report(source, published, against_2011=against_2011, tolerance=tolerance)
    with waiting("Drawing"):
        write_report(content, out, latex=latex, csv=csv, pdf=pdf)
    for sentence in content.warnings:
        note(sentence)
    click.echo(f"Wrote {out}.")
