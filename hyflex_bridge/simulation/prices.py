"""The cost model's coefficients: what each kind of call pays for each unit of counted work."""

import hashlib
import tomllib
from functools import cache
from pathlib import Path

from hyflex_bridge.heuristics import Heuristics

FOLDER = Path(__file__).with_name("price_lists")

CALL = "call"
"""The price that a call pays whatever work it does: the way from Python into Java and back."""

PriceList = dict[str, dict[str, float]]
"""Reference nanoseconds, by kind of call and then by `CALL`, or a twin's counter or size."""


def call_kinds(heuristics: Heuristics) -> list[str]:
    """The name of each kind of call, to be indexed as `ProblemDomain.charge` numbers them."""
    ids = range(heuristics.count)
    paired = [f"heuristic-{h}" for h in ids]
    alone = [paired[h] + "-one-parent" * (h in heuristics.crossover) for h in ids]
    return [*paired, *alone, "initialise", "copy", "compare", "parameter"]


@cache
def price_list(domain: str) -> PriceList:
    return tomllib.loads((FOLDER / f"{domain}.toml").read_text("utf-8"))


@cache
def cost_model() -> str:
    """The version of the coefficients. It is their hash, so that no change can go unnoticed."""
    lists = [(file.stem, price_list(file.stem)) for file in sorted(FOLDER.glob("*.toml"))]
    return hashlib.sha256(repr(lists).encode()).hexdigest()[:8]
