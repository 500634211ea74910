"""Writing a report: the page, and its tables and figures for a paper."""

from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hyflex_bridge.analysis.report.canvas import Picture
from hyflex_bridge.analysis.report.content import Report
from hyflex_bridge.analysis.report.latex import document, table_source
from hyflex_bridge.analysis.tables import Table
from hyflex_bridge.bench.export import write_csv
from hyflex_bridge.bench.store import FILE
from hyflex_bridge.errors import UsageError


def write_report(
    report: Report,
    out: Path,
    *,
    latex: Path | None = None,
    csv: Path | None = None,
    pdf: Path | None = None,
) -> None:
    """`latex`, `csv` and `pdf` are folders, and get a file for each table or figure."""
    blocks = [*section for section in report.sections.values()]
    tables = [block for block in blocks if isinstance(block, Table)]
    sheets = {csv / f"{table.name}.csv": table for table in tables} if csv else {}
    for file in (out, *sheets):
        if file.resolve() in (report.source.resolve(), (report.source / FILE).resolve()):
            raise UsageError(f"{file} holds the runs, and would be overwritten; write elsewhere.")
    for folder in filter(None, (latex, csv, pdf)):
        folder.mkdir(parents=True, exist_ok=True)

    out.write_text(_page(report, pdf), encoding="utf-8")
    for file, table in sheets.items():
        with file.open("w", encoding="utf-8", newline="") as sheet:
            write_csv(sheet, table.header, ([cell.value for cell in row] for row in table.rows))
    if latex:
        sources = {f"{table.name}.tex": table_source(table) for table in tables}
        for name, source in (sources | {"all-tables.tex": document(sources)}).items():
            (latex / name).write_text(source, encoding="utf-8")


def _page(report: Report, pdf: Path | None) -> str:
    def svg(picture: Picture) -> Markup:
        return Markup(picture.svg(pdf / f"{picture.name}.pdf" if pdf else None))

    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html.jinja").render(
        report=report,
        title=report.source.resolve().name,
        svg=svg,
        kind=lambda block: type(block).__name__,
        version=version("hyflex-bridge"),
    )
