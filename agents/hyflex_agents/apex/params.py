"""Apex's parameters. Each part of the agent can be switched off, for its ablation."""

from typing import Literal

from pydantic import Field

from hyflex_bridge import Params, tuned


class ApexParams(Params):
    style: Literal["measured", "descents", "steps"] = Field(
        "measured", description="Whether a descent follows each kick, or a trial decides that."
    )
    temperature: float = tuned(
        2.0, 0.3, 6.0, log=True, ge=0, description="At the start, in typical gains of the best."
    )
    finish: float = tuned(
        0.05, 0.0, 0.2, ge=0, le=1, description="The last share, which starts from the best."
    )
    focus: float = tuned(
        0.7, 0.0, 1.5, ge=0, le=4, description="The power of an option's pay in its share of time."
    )
    period: float = tuned(
        0.01,
        0.002,
        0.05,
        log=True,
        gt=0,
        le=1,
        description="The share of time that a record lasts.",
    )
    memory: float = tuned(
        0.4,
        0.05,
        2.0,
        log=True,
        ge=0.01,
        description="The share of time in which pay fades to 1/e.",
    )
    closeness: float = tuned(
        3.0, 0.5, 30.0, log=True, ge=0, description="What still gives hope, in typical gains."
    )
    reach: float = tuned(
        10.0, 2.0, 100.0, log=True, gt=0, description="The worst kick to repair, in worst repairs."
    )
    most_steps: float = Field(
        1.5e6, ge=1, description="A step is charged at least the budget divided by this."
    )
    pairs: bool = Field(True, description="Whether a second heuristic may follow the first.")
    levels: bool = Field(True, description="Whether intensity and depth are learnt.")
