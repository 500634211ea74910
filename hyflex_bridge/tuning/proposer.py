"""SMAC3's multi-fidelity search, through ask and tell."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hyflex_bridge.errors import import_extra
from hyflex_bridge.tuning.plan import Values
from hyflex_bridge.tuning.space import Choices, Range, Space

smac = import_extra("smac", "tune")
spaces = import_extra("ConfigSpace", "tune")
exceptions = import_extra("smac.main.exceptions", "tune")


class Proposal(NamedTuple):
    values: Values
    split: str
    info: Any


class Proposer:
    """Hyperband with η = 3 over the splits, and a random forest with log expected improvement.

    Parameters
    ----------
    known
        The configurations that an earlier search proposed. They come first, in their order, and
        with the same answers Hyperband then asks for the same trials as it did before.
    design
        The forest takes over after this many configurations. Until then, new ones are random.
    scratch
        A folder for SMAC's own files, which nothing reads.
    """

    def __init__(
        self,
        space: Space,
        splits: Sequence[str],
        known: Sequence[Values],
        design: int,
        seed: int,
        scratch: Path,
    ) -> None:
        logging.getLogger("smac").setLevel(logging.ERROR)
        self._space = space
        configurations = spaces.ConfigurationSpace(seed=seed % 2**31)
        configurations.add([_hyperparameter(name, space[name]) for name in space])
        first = [spaces.Configuration(configurations, self._drawn(values)) for values in known]
        first += configurations.sample_configuration(design)
        first = list(dict.fromkeys(first))[: max(design, len(known))]
        scenario = smac.Scenario(
            configurations,
            output_directory=scratch,
            deterministic=True,  # a split's runs have fixed seeds, so a second try adds nothing
            n_trials=len(first),  # in ask and tell, it bounds the initial design alone
            instances=list(splits),
            instance_features={split: [k] for k, split in enumerate(splits)},
            min_budget=1,
            max_budget=len(splits),
            seed=seed % 2**31,
        )
        facade = smac.MultiFidelityFacade
        self._smac = facade(
            scenario,
            initial_design=facade.get_initial_design(
                scenario, n_configs=0, additional_configs=first
            ),
            config_selector=facade.get_config_selector(scenario, retrain_after=4),
            logging_level=False,
            overwrite=True,
        )

    def ask(self, count: int) -> list[Proposal]:
        """Fewer, or none, once every configuration of a finite space has been tried."""
        proposals = []
        try:
            for _ in range(count):
                info = self._smac.ask()
                proposals.append(Proposal(self._values(info.config), info.instance, info))
        except StopIteration, exceptions.ConfigurationSpaceExhaustedException:
            pass
        return proposals

    def tell(self, proposal: Proposal, cost: float) -> None:
        self._smac.tell(proposal.info, smac.runhistory.TrialValue(cost), save=False)

    def _drawn(self, values: Values) -> dict[str, Any]:
        return {
            name: str(among.values.index(values[name]))
            if isinstance(among, Choices)
            else values[name]
            for name, among in self._space.items()
        }

    def _values(self, configuration: Mapping[str, Any]) -> Values:
        return {name: _value(self._space[name], configuration[name]) for name in self._space}


def _hyperparameter(name: str, dimension: Range | Choices) -> Any:
    if isinstance(dimension, Choices):
        # By position, as ConfigSpace would turn the values into NumPy's types.
        return spaces.Categorical(name, [str(k) for k in range(len(dimension.values))])
    kind = spaces.Integer if dimension.whole else spaces.Float
    return kind(name, (dimension.low, dimension.high), log=dimension.log)


def _value(dimension: Range | Choices, drawn: Any) -> Any:
    if isinstance(dimension, Choices):
        return dimension.values[int(drawn)]
    return int(drawn) if dimension.whole else float(drawn)
