"""DS-RL (Mayrhofer 2024, section 4.1): LAST-RL's chains under a deep Q-network."""

from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import Field

from hyflex_agents.epsilon_greedy import EpsilonGreedy, EpsilonGreedyParams
from hyflex_agents.nets.architecture import Activation
from hyflex_agents.nets.dqn import Dqn, DqnParams
from hyflex_agents.nets.engines import make_network
from hyflex_agents.nets.mlp import Mlp
from hyflex_agents.nets.network import Engine, Network
from hyflex_agents.thesis_tables import DS_RL_BY_DOMAIN
from hyflex_bridge import params as parameters
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.params import tuned
from hyflex_bridge.search.agent import ChainAgent
from hyflex_bridge.search.params import PAPER_CHAINS
from hyflex_bridge.search.state import Vector


class DsRlParams(DqnParams, EpsilonGreedyParams):
    restart: float = EpsilonGreedyParams.redefault("restart", 0.0879)
    epsilon: float = EpsilonGreedyParams.redefault("epsilon", 0.1229)
    hidden_layers: int = tuned(4, 1, 4, ge=1, le=16, description="L.")
    hidden_size: int = tuned(64, 32, 256, log=True, ge=1, le=1024, description="Units in each.")
    activation: Activation = Field("tanh", description="Of the hidden layers.")
    learning_starts: float = Field(
        0.0, ge=0, le=1, description="The share of the budget that is spent on random actions."
    )
    engine: Engine = Field("numba", description="What runs the network.")

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": PAPER_CHAINS,
        **DS_RL_BY_DOMAIN,
    }


class DsRl(ChainAgent):
    """Deep-state reinforcement learning: a deep Q-network picks each heuristic.

    Each chain is an episode. At its end the network takes one gradient step, on equal samples
    of the rewarded chains' steps and of the others'.
    """

    Params: ClassVar[type[parameters.Params]] = DsRlParams
    params: DsRlParams

    def prepare(self, problem: ProblemDomain) -> None:
        super().prepare(problem)
        self.policy = EpsilonGreedy(self.chains, self.params)
        network = self.build_network(len(self.chains.tracker.names), len(self.chains.actions))
        self.dqn = Dqn(network, self.params, self.rng)

    def build_network(self, features: int, actions: int) -> Network:
        params = self.params
        mlp = Mlp(
            [features, *[params.hidden_size] * params.hidden_layers, actions], params.activation
        )
        return make_network(mlp, mlp.initial_weights(self.rng), params.engine)

    def observe(self) -> Vector:
        """The network's input. It must keep its values through the next step."""
        return self.chains.tracker.observation

    def solve(self, problem: ProblemDomain) -> None:
        chains, dqn, policy = self.chains, self.dqn, self.policy
        predict, observe = dqn.network.predict, self.observe
        start_of_learning = self.params.learning_starts * self.clock.limit
        learning = False
        chains.start()
        state = observe()
        while not self.hasTimeExpired():
            learning = learning or self.clock.elapsed() >= start_of_learning
            values = predict(state)
            action = policy.select(values) if learning else policy.uniform()
            reward, done = chains.step(action, values.item(action))
            following = observe()
            dqn.remember(state, action, reward, following, done)
            state = following
            # The result of the step counts first, as an update takes time.
            if done and learning and not self.hasTimeExpired():
                dqn.update()
