import pytest

from hyflex_bridge import HyFlexError, StepClock
from hyflex_bridge.simulation.witness import Witness


@pytest.mark.java
def test_a_jar_that_disagrees_names_the_call(loaded):
    twin = loaded("SAT", 6, seed=1, backend="python")
    witness = Witness(twin, loaded("SAT", 6, seed=2, backend="java"), StepClock(10))
    twin.initialiseSolution(0)
    twin.getFunctionValue(0)
    with pytest.raises(HyFlexError, match=r"Call 2, getFunctionValue\(0\), gave \d+.0 on the JAR"):
        witness.catch_up()
