"""``hyflex score``"""

from pathlib import Path

import click

from hyflex_bridge.cli import options
from hyflex_bridge.cli.scoring_options import scoring_options
lazy from hyflex_bridge.analysis.leaderboard import leaderboard
lazy from hyflex_bridge.analysis.published import published_runs
lazy from hyflex_bridge.analysis.runs import read_runs
lazy from hyflex_bridge.cli.terminal import note, print_json, print_table, waiting


@click.command()
@click.argument(
    "source", metavar="[DIR or CSV]", required=False, type=click.Path(exists=True, path_type=Path)
)
@scoring_options
@options.json_option
def score(
    source: Path | None,
    published: tuple[str, ...],
    against_2011: bool | None,
    tolerance: float,
    as_json: bool,
) -> None:
    """Give CHeSC points; with no argument, the leaderboard of 2011."""
    with waiting("Scoring"):
        board = leaderboard(
            read_runs(source) if source else None,
            published_runs(published) if published else None,
            against_2011=against_2011,
            tolerance=tolerance,
        )
    rows = [row.dropna().to_dict() for _, row in board.table.iterrows()]
    for row in rows:
        if board.simulated and row["source"] == "yours":
            row["clock"] = "simulated"
    if as_json:
        print_json(rows)
    else:
        scores = ["total", *board.domains]
        print_table(
            ["rank", "agent", "source", *scores],
            [
                [row["rank"], row["agent"], "yours, simulated" if "clock" in row else row["source"]]
                + [f"{round(row[name], 2):g}" if name in row else "-" for name in scores]
                for row in rows
            ],
            numbers=len(scores),
        )
    for sentence in board.notes:
        note(sentence)
