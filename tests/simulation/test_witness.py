import pytest

from hyflex_bridge import HyFlexError, StepClock
from hyflex_bridge.simulation.witness import Witness


@pytest.mark.java
def test_a_jar_that_disagrees_names_the_call(loaded):
    twin = loaded("SAT", 6, seed=1, backend="python")
    (clock := StepClock(10)).start(twin)
    witness = Witness(twin, loaded("SAT", 6, seed=2, backend="java"), clock)
    twin.initialiseSolution(0)
    twin.getFunctionValue(0)
    with pytest.raises(HyFlexError, match=r"Call 2, getFunctionValue\(0\), gave \d+.0 on the JAR"):
        witness.catch_up()


@pytest.mark.java
def test_calls_do_not_pile_up_behind_an_agent_that_applies_no_heuristic(loaded):
    twin, jar = (loaded("SAT", 6, backend=backend) for backend in ("python", "java"))
    (clock := StepClock(10)).start(twin)
    witness = Witness(twin, jar, clock)
    twin.initialiseSolution(0)
    for _ in range(6000):
        twin.copySolution(0, 1)
    assert witness.testimony().calls > 5000
