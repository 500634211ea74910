from pathlib import Path

import pytest

from hyflex_bridge.bench.experiment import Experiment
from hyflex_bridge.bench.spec import Spec
from hyflex_bridge.catalog import SUITES

SPECS = Path(__file__).parents[2] / "examples" / "apex"


@pytest.mark.parametrize(
    ("name", "suite", "instances"),
    [
        ("ablation", "training", 25),
        ("training", "training", 25),
        ("final", "chesc2011", 25),
        ("jar", "chesc2011", 25),
        ("extended", "extended", 30),
    ],
)
def test_each_spec_is_valid_and_keeps_to_its_suite(name, suite, instances):
    experiment = Experiment(Spec.build(SPECS / f"{name}.toml"))
    assert len(experiment.targets) == instances
    assert set(experiment.targets) <= set(SUITES[suite])
