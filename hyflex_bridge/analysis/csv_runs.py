"""Runs from a CSV file of any tool, as people and spreadsheets save it."""

import csv
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

import pandas as pd

from hyflex_bridge.bench.export import FORMULA_STARTS
from hyflex_bridge.catalog import domain_info
from hyflex_bridge.errors import UsageError
from hyflex_bridge.instance_file import KEY

MAX_BYTES = 4_000_000_000
MAX_ROWS = 5_000_000

# Each column, and the headings that mean it, the preferred first.
_REQUIRED = {
    "agent": ("agent", "algorithm", "method"),
    "domain": ("domain", "problem"),
    "instance": ("instance", "index"),
    "best": ("best", "value", "objective", "median", "f"),
}
_OPTIONAL = {"budget": ("budget",), "backend": ("backend",)}
_SEPARATORS = ",;\t|"
_TITLE_LINES = 50
_LONGEST_LINE = 1_000_000

_SPACING = str.maketrans("\N{MINUS SIGN}", "-", " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}'")


def read_csv_runs(path: Path) -> pd.DataFrame:
    """``agent, domain, instance, best``, and ``budget`` and ``backend`` if the file has them."""
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{path} is larger than {MAX_BYTES // 10**9} GB, the limit for a CSV.")
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            separator, title_lines, columns = _find_header(file, path)
            rows = islice(_rows(file, path, separator, title_lines, columns), MAX_ROWS + 1)
            cells = pd.DataFrame(rows, columns=["line", *columns]).set_index("line")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'.") from None
    except csv.Error as error:
        raise UsageError(f"{path} is not a CSV file: {error}.") from None
    if not 0 < len(cells) <= MAX_ROWS:
        raise UsageError(f"{path} must have from 1 to {MAX_ROWS:,} runs under its header.")
    try:
        return _typed(cells, separator).reset_index(drop=True)
    except UsageError as error:
        raise UsageError(f"{path}, {error}") from None


def _lines(file: TextIO) -> Iterator[str]:
    while line := file.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise csv.Error(f"a line is longer than {_LONGEST_LINE:,} characters")
        yield line


def _find_header(file: TextIO, path: Path) -> tuple[str, int, dict[str, int]]:
    """The separator, the lines above the header, and the position of each column."""
    closest: dict[str, int] = {}
    for number, line in enumerate(islice(_lines(file), _TITLE_LINES)):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            headings = [cell.strip().casefold() for cell in cells]
            found = {
                column: headings.index(next(name for name in names if name in headings))
                for column, names in (_REQUIRED | _OPTIONAL).items()
                if set(names) & set(headings)
            }
            if found.keys() >= _REQUIRED.keys():
                for position in found.values():
                    if headings.count(headings[position]) > 1:
                        raise UsageError(f"{path} has two columns named {headings[position]}.")
                return separator, number, found
            closest = max(closest, found, key=len)
    missing = ", ".join(column for column in _REQUIRED if column not in closest)
    raise UsageError(f"{path} needs a header with {', '.join(_REQUIRED)}; it lacks {missing}.")


def _rows(
    file: TextIO, path: Path, separator: str, title_lines: int, columns: dict[str, int]
) -> Iterator[tuple[int | str, ...]]:
    """The line number and the wanted cells of each row that is not empty or a repeated header."""
    file.seek(0)
    lines = islice(_lines(file), title_lines, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    header = next(reader)
    width = max(position for position, cell in enumerate(header) if cell.strip()) + 1
    for row in reader:
        line = title_lines + reader.line_num
        row += [""] * (width - len(row))
        cells = [row[position].strip() for position in columns.values()]
        if not any(cells) or row == header:
            continue
        if any(cell.strip() for cell in row[width:]):  # 0,5 without quotes would be read as 0
            raise UsageError(
                f"{path}, line {line}: there are more cells than the header has; "
                f"put quotes round any value that holds {separator!r}."
            )
        if not all(cells[: len(_REQUIRED)]):
            raise UsageError(f"{path}, line {line}: {list(columns)[cells.index('')]} is empty.")
        yield line, *cells


def _typed(cells: pd.DataFrame, separator: str) -> pd.DataFrame:
    escaped = "^'(?=[" + re.escape("".join(FORMULA_STARTS)) + "])"
    for column in ("agent", "domain", "instance"):
        cells[column] = cells[column].str.replace(escaped, "", regex=True)
    own = set(cells["domain"][cells["backend"] == "own"]) if "backend" in cells else set()
    targets = {}
    for line, domain, instance in cells[["domain", "instance"]].drop_duplicates().itertuples():
        try:
            targets[domain, instance] = _target(domain, instance, domain in own)
        except UsageError as error:
            raise UsageError(f"line {line}: {error}") from None
    named = [targets[pair] for pair in zip(cells["domain"], cells["instance"], strict=True)]
    return cells.assign(
        domain=[domain for domain, _ in named],
        instance=[instance for _, instance in named],
        best=_numbers(cells["best"], separator),
    )


def _target(domain: str, instance: str, own: bool) -> tuple[str, int | str]:
    """A domain that is not one of the nine is taken for a slip, unless it is marked as own."""
    info = None if own else domain_info(domain)
    name = info.name if info else domain
    if KEY.fullmatch(instance):
        return name, instance
    whole = re.fullmatch(r"(-?\d{1,9})(?:[.,]0{1,2})?", instance)
    if not whole:
        raise UsageError(f"An instance id is a whole number, not {instance!r}.")
    if info:
        info.check_instance(int(whole[1]))
    return name, int(whole[1])


def _numbers(texts: pd.Series[str], separator: str) -> list[float]:
    """Read the whole column with a decimal point, or else with a decimal comma."""
    plain = [text.translate(_SPACING) for text in texts]
    point, comma = _read(plain, ".", ","), _read(plain, ",", ".")
    longest = max(point, comma, key=len)
    if len(longest) < len(plain):
        line = texts.index[len(longest)]
        raise UsageError(f"line {line}: best is {texts[line]!r}: no number, or unlike the rest.")
    if len(point) == len(comma) and point != comma:
        row = next(row for row, value in enumerate(point) if value != comma[row])
        # Where the comma is the decimal mark, spreadsheets separate by semicolons.
        if "," in plain[row] or separator == ";":
            raise UsageError(
                f"line {texts.index[row]}: best is {plain[row]}, which could be {point[row]:g} or "
                f"{comma[row]:g}; save the file without thousands separators, and with commas "
                "between its columns."
            )
    return longest


def _read(texts: list[str], decimal: str, thousands: str) -> list[float]:
    """The numbers, up to the first text that is not one in this spelling."""
    whole = rf"(?:\d*|[1-9]\d{{0,2}}(?:\{thousands}\d{{3}})+)"
    number = re.compile(rf"[-+]?(?=\{decimal}?\d){whole}(?:\{decimal}\d*)?(?:[eE][-+]?\d+)?")
    values = []
    for text in texts:
        if not number.fullmatch(text):
            break
        value = float(text.replace(thousands, "").replace(decimal, "."))
        if not math.isfinite(value):
            break
        values.append(value)
    return values
