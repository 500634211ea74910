import numpy as np
import pytest

from hyflex_agents.deep.window_dqn import WindowDqn, WindowDqnParams
from hyflex_agents.nets.dueling import Dueling
from hyflex_agents.nets.engines import make_network
from hyflex_agents.nets.mlp import Mlp
from hyflex_agents.select_and_accept import Move
from hyflex_bridge import StepClock, load_agent
from hyflex_bridge.errors import UsageError
from hyflex_bridge.pretraining.weights import Header, save_weights

OFFLINE = ["drl-hh", "drlhh", "drlh", "phh", "dr-alns"]


def test_the_dueling_head_has_the_values_and_the_gradient_of_torch(rng):
    torch = pytest.importorskip("torch")
    mlp = Mlp([3, 8, 5], "relu")
    weights = mlp.initial_weights(rng)
    states, slopes = rng.normal(size=(6, 3)).astype("f4"), rng.normal(size=(6, 4)).astype("f4")
    flat = [torch.tensor(piece, requires_grad=True) for piece in mlp.pieces(weights)]
    outputs = mlp.reference(flat, torch.from_numpy(states))
    expected = outputs[:, 4:] + outputs[:, :4] - outputs[:, :4].mean(1, keepdim=True)
    expected.backward(torch.from_numpy(slopes))

    body = make_network(mlp, weights)
    network = Dueling(body)
    assert network.copy().predict(states[0]) == pytest.approx(expected[0].tolist(), abs=1e-5)
    assert network.forward(states) == pytest.approx(expected.detach().numpy(), abs=1e-5)
    network.backward(slopes)
    gradient = np.concatenate([piece.grad.ravel() for piece in flat])
    assert body.gradient == pytest.approx(gradient, abs=1e-5)


def test_the_state_of_dqn_is_the_scaled_mean_rewards(rng):
    rule = WindowDqn(3, WindowDqnParams(window=4), rng)
    for option, reward in [(0, 1.0), (0, 0.2), (1, 1.0), (1, 0.2), (2, 0.3)]:
        rule.update(option, reward)
    assert rule.state == pytest.approx([0, 1, 0.25])


@pytest.mark.parametrize(
    ("name", "rewards"), [("drlh", [5, 3, 1, 0, 0]), ("dr-alns", [5] + [0] * 4)]
)
def test_rewards(name, rewards):
    moves = [(1, True, True), (1, True, False), (-1, True, False), (-1, False, False)]
    moves.append((0, True, False))
    assert [load_agent(name)().reward(Move(*move)) for move in moves] == rewards


def test_dr_alns_destroys_and_then_repairs_while_that_improves(solve, toy):
    problem = toy(lambda h, v, toy: max(v - 1, 0) if h else v + 2, mutation=(0,), local_search=(1,))
    solve("dr-alns", problem, 400)
    assert problem.engine.used == [0, 1, 1, 1] * 100
    assert {intensity for intensity, _ in problem.engine.levels} == {0.1, 0.3, 0.6}


def one_good(heuristic, value, toy):
    return value - 1 if heuristic == 2 else value + 1000


@pytest.fixture
def trained(toy, tmp_path):
    """Pre-trains an agent on two sets of heuristics in turn, and returns its file."""

    def train(name):
        weights = None
        for task, heuristics in enumerate([(0, 1, 2, 3, 4, 5), (0, 1, 2)]):
            agent = load_agent(name)(1)
            agent.set_task(task, weights)
            agent.setClock(StepClock(3000))
            agent.loadProblemDomain(toy(one_good, mutation=heuristics))
            agent.run()
            weights = agent.learned()
        save_weights(tmp_path / "w.npz", weights, Header(layout=agent.layout()))
        return tmp_path / "w.npz"

    return train


@pytest.mark.parametrize("name", OFFLINE)
def test_weights_carry_the_policy_to_the_same_heuristics_alone(solve, toy, trained, name):
    path = trained(name)
    same, other, untrained = (
        toy(one_good, **{kind: tuple(range(6))})
        for kind in ("mutation", "ruin_recreate", "ruin_recreate")
    )
    solve(name, same, 100, weights=path)
    solve(name, other, 100, weights=path)
    solve(name, untrained, 100)
    assert same.engine.share(2, 0) > max(0.7, untrained.engine.share(2, 0))
    assert other.engine.used == untrained.engine.used


def test_weights_of_another_agent_or_shape_are_refused(solve, toy, trained):
    path = trained("drl-hh")
    with pytest.raises(UsageError, match="model='double Q-network'"):
        solve("drlhh", toy(one_good, mutation=(0,)), 5, weights=path)
    with pytest.raises(UsageError, match="hidden_size=32, not 8"):
        solve("drl-hh", toy(one_good, mutation=(0,)), 5, weights=path, hidden_size=8)
