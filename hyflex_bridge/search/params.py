"""The parameters of a search by chains. The defaults are LAST-RL's, as the thesis has them."""

from typing import Literal

from pydantic import Field, field_validator

from hyflex_bridge.params import Params, tuned
from hyflex_bridge.search.features import feature_set

MAX_HORIZON = 100

Reward = Literal["last-rl", "530", "ds-rl", "ds-rl-1", "ds-rl-2", "ds-rl-3", "ma"]
ActionSpace = Literal["default", "extended"]
Extension = Literal["paper", "thesis", "none"]

PAPER_CHAINS = {"extension": "paper", "reset_wait": 1.0}
"""Where Kletzander and Musliu 2023 describe chains otherwise than Mayrhofer 2024."""


class ChainParams(Params):
    features: str = Field("last-rl", description="Sets and features, joined by + and -.")
    normalisation: Literal["norm", "zscore"] = Field(
        "norm", description="Scale features by their bounds, or by running z-scores."
    )
    horizon: int = Field(10, ge=1, le=MAX_HORIZON, description="H: the steps that count as recent.")
    action_space: ActionSpace = Field(
        "default", description="Search parameters at 0.2, or at 0.1, 0.2 and 0.6."
    )
    reward: Reward = Field("last-rl", description="The reward function.")
    chain_length: int = Field(
        0, ge=0, le=10**6, description="A fixed length for chains; 0 follows the Luby sequence."
    )
    luby_cap: int = Field(512, ge=1, le=10**6, description="The largest Luby term.")
    luby_rewind: bool = Field(False, description="Start the Luby sequence again at each new best.")
    stretch: bool = Field(True, description="Scale Luby terms by the length of successful chains.")
    extension: Extension = Field("thesis", description="When a chain goes on past its length.")
    resets: bool = Field(True, description="Leave a stuck search for a new initial solution.")
    restart: float = tuned(0.1, 0.02, 0.2, ge=0, le=1, description="rs: a share of the budget.")
    reset_wait: float = Field(
        2.0, ge=0, description="The time before an early reset, in units of rs × budget."
    )
    initial_solutions: int = Field(
        10, ge=1, le=1000, description="A search starts from the best of this many."
    )
    partners: int = Field(5, ge=1, le=1000, description="Solutions kept for crossover.")

    @field_validator("features")
    @classmethod
    def _known_features(cls, expression: str) -> str:
        feature_set(expression)
        return expression

    @field_validator("reward", mode="before")
    @classmethod
    def _reward_as_text(cls, reward: object) -> object:
        # TOML and JSON read a bare 530 as a number.
        return "530" if reward == 530 else reward
