"""The course of a search so far, kept beside its runs."""

import json
from pathlib import Path
from statistics import fmean
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

from hyflex_bridge.errors import UsageError
from hyflex_bridge.params import explain
from hyflex_bridge.replacing import replacing

FILE = "trials.json"

FAILED = 2.0
"""The cost of a trial without a score. An agent that finds next to nothing scores 1."""


class Trial(BaseModel):
    """One configuration, under its name in the store, on one split."""

    name: str
    values: dict[str, Any]
    split: str
    score: float | None

    @property
    def cost(self) -> float:
        return FAILED if self.score is None else self.score


class Journal(BaseModel):
    """The settings that fix SMAC's course, and what it has been told.

    Attributes
    ----------
    design
        How many random configurations come before the surrogate model's.
    batch
        How many trials are asked for at a time.
    proposed
        Every configuration in the order of its first trial, finished or not.
    """

    format: Literal[1] = 1
    search: dict[str, str]
    design: int
    batch: int
    proposed: list[dict[str, Any]] = []
    trials: list[Trial] = []

    def resumed(self, folder: Path) -> Self:
        """The folder's journal if it has one, which must be of the same search, or else this."""
        if not (folder / FILE).exists():
            return self
        try:
            stored = self.model_validate_json((folder / FILE).read_bytes())
        except ValidationError as error:
            raise UsageError(
                f"{folder / FILE} is damaged or from a later release; remove it to search again "
                f"with the stored runs. {explain(error)[:200]}"
            ) from None
        for what, value in self.search.items():
            if stored.search.get(what) != value:
                raise UsageError(
                    f"The search in {folder} differs in its {what}; "
                    "repeat its command to resume it, or use another folder."
                )
        return stored

    def save(self, folder: Path) -> None:
        write_json(folder / FILE, self.model_dump(mode="json"))

    def find(self, name: str, split: str) -> Trial | None:
        return next((t for t in self.trials if (t.name, t.split) == (name, split)), None)

    def leader(self) -> list[Trial]:
        """The trials of the best configuration among the most widely tried that never failed."""
        by_name: dict[str, list[Trial]] = {}
        for trial in self.trials:
            by_name.setdefault(trial.name, []).append(trial)
        sound = [own for own in by_name.values() if all(t.score is not None for t in own)]
        return min(sound, key=lambda own: (-len(own), mean_cost(own)), default=[])


def mean_cost(trials: list[Trial]) -> float:
    return fmean(trial.cost for trial in trials)


def write_json(path: Path, data: object) -> None:
    with replacing(path) as file:
        file.write(f"{json.dumps(data, indent=1)}\n".encode())
