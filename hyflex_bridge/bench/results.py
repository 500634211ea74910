"""A store as pandas frames."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic_core import from_json

from hyflex_bridge.bench import export
from hyflex_bridge.bench.store import Store


def load_results(folder: str | os.PathLike[str], *, curves: bool = True) -> pd.DataFrame:
    """Every finished run in an experiment's folder, a row each, with its provenance.

    The columns are those of ``hyflex export``. ``params`` is a dict, ``trace`` an array of 101
    values (NaN before the first solution), and ``usage`` an array of the calls of each heuristic
    (columns) in each tenth of the budget (rows). ``curves=False`` leaves those two arrays out.
    """
    columns = [name for name in export.COLUMNS if curves or name not in export.CURVES]
    with Store.reading(Path(folder)) as store:
        rows = export.run_rows(store, curves=curves)
        frame = pd.DataFrame(_with_arrays(rows) if curves else rows, columns=columns)
    params = {text: json.loads(text) for text in frame["params"].unique()}
    frame["params"] = [params[text] for text in frame["params"]]
    numbers = dict.fromkeys(("best", "chesc_limit", "step_cost"), float)
    return _with_ids(frame).astype({"overran": bool, **numbers})


def load_failures(folder: str | os.PathLike[str]) -> pd.DataFrame:
    """Every failed attempt at a run. ``resolved`` says whether a later one finished."""
    with Store.reading(Path(folder)) as store:
        frame = pd.DataFrame(export.failure_rows(store), columns=list(export.FAILURE_COLUMNS))
    return _with_ids(frame).astype({"resolved": bool})


def _with_ids(frame: pd.DataFrame) -> pd.DataFrame:
    """An instance's id is a number. A file's key stays text."""
    return frame.assign(instance=[int(k) if k.isdecimal() else k for k in frame["instance"]])


def _with_arrays(rows: Iterator[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    for *row, trace, usage in rows:
        yield *row, np.array(from_json(trace), dtype=float), np.array(from_json(usage), dtype=int)
