"""Tables that the terminal, HTML, LaTeX and CSV all show, and how their numbers are spelt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from hyflex_bridge.analysis.significance import ALPHA


class Cell(NamedTuple):
    """A value in full, for CSV, and as a reader sees it."""

    value: str | float | None
    text: str
    strong: bool = False


MISSING = Cell(None, "-")


@dataclass(frozen=True)
class Table:
    """Rows of cells.

    Attributes
    ----------
    name
        The stem of its files' names.
    labels
        How many columns, from the left, name the row. The others are aligned as numbers.
    """

    name: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    labels: int = 1


def text(value: object, *, strong: bool = False) -> Cell:
    return Cell(str(value), str(value), strong)


def number(value: float | None, form: str = ".2f", *, strong: bool = False) -> Cell:
    if value is None or pd.isna(value):
        return MISSING
    return Cell(value if isinstance(value, int) else float(value), f"{value:{form}}", strong)


def score(value: float | None, *, strong: bool = False) -> Cell:
    """Points, to two decimals at most."""
    cell = number(value, strong=strong)
    return cell._replace(text=cell.text.rstrip("0").rstrip("."))


def objective(value: float | None, *, strong: bool = False) -> Cell:
    """Six digits, or all of those before the point."""
    return number(value, ".0f" if value and 1e5 <= abs(value) < 1e15 else ".6g", strong=strong)


def p_value(p: float | None) -> Cell:
    """It is strong when significant."""
    if p is None:
        return MISSING
    return Cell(float(p), "<0.0001" if p < 1e-4 else f"{p:.4f}", p < ALPHA)


def p_clause(p: float) -> str:
    return "p < 0.0001" if p < 1e-4 else f"p = {p:.2g}"


def printable(name: str) -> str:
    """Text on one line, without the control characters that SVG and LaTeX refuse."""
    return "".join(letter if letter.isprintable() else " " for letter in name)
