"""Which agents a line-up takes, and when it is passed. ``hyflex --help`` imports it."""

from enum import StrEnum
from typing import NamedTuple

lazy import pandas as pd

STUDY = ("fs-ils", "nr-fs-ils", "adaphh", "aa-hh", "anw-hh")
"""From the 2015 study, whose runs look shorter than CHeSC's, so that a sound machine beats them."""

PUBLISHED = ("ts-ils", *STUDY)
"""Our agents whose authors' runs `published_runs` has, under the same names."""

LEAST_INSIDE = 0.8
PERCENTILES = (30, 70)


class Verdict(StrEnum):
    LINES_UP = "lines up"
    AHEAD = "is ahead of the 2015 study's runs, as sound machines are"
    OFF = "does NOT line up"


class Standing(NamedTuple):
    """Of some instances: how many of our medians are within the published range or below it."""

    instances: int
    inside: int
    percentile: float

    @classmethod
    def of(cls, placed: pd.DataFrame) -> Standing:
        return cls(len(placed), int(placed["inside"].sum()), float(placed["percentile"].mean()))

    def verdict(self, agent: str, margin: float = 0.0) -> Verdict:
        """By the criteria, with the percentiles' band wider by a margin on each side."""
        low, high = PERCENTILES
        if self.inside < LEAST_INSIDE * self.instances or self.percentile > high + margin:
            return Verdict.OFF
        if self.percentile < low - margin:
            return Verdict.AHEAD if agent in STUDY else Verdict.OFF
        return Verdict.LINES_UP
