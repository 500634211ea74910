"""A leaderboard as a table, with intervals."""

from hyflex_bridge.analysis import tables
from hyflex_bridge.analysis.leaderboard import Leaderboard
from hyflex_bridge.analysis.tables import Table


def points_table(board: Leaderboard, intervals: dict[str, tuple[float, float]]) -> Table:
    """The entrants of 2011 have no interval, as only their medians are published."""
    domains = board.domains
    mixed = board.table["source"].nunique() > 1
    labels = {"2011": " (2011)", "yours": " (simulated)" if board.simulated else ""}
    rows = []
    for row in board.table.to_dict("records"):
        entrant, strong = row["source"] == "2011", mixed and row["source"] == "yours"
        ends = None if entrant else intervals.get(row["agent"])
        rows.append(
            [
                tables.number(row["rank"], "d"),
                tables.text(row["agent"] + labels.get(row["source"], ""), strong=strong),
                tables.score(row["total"], strong=strong),
                *map(tables.score, (ends or (None, None)) if intervals else ()),
                *(tables.score(row[domain]) for domain in domains),
            ]
        )
    caption = "CHeSC points" + (
        " against the entrants of 2011." if board.against_2011 else " among these agents."
    )
    if intervals:
        caption += " Low and high are the ends of the total's 95% bootstrap interval."
    header = ["rank", "agent", "total", *(["low", "high"] if intervals else []), *domains]
    return Table("leaderboard", caption, header, rows, labels=2)
