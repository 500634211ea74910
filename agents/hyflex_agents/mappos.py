"""maPPOs (Mayrhofer 2024, section 4.2): several lines of search under one PPO policy."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from hyflex_agents.nets.actor_critic import ActorCriticParams, make_ppo
from hyflex_agents.nets.rollout import Rollout
from hyflex_agents.sampling import RULES, softmax
from hyflex_agents.thesis_tables import MAPPOS_BY_DOMAIN
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.lean import specialised
from hyflex_bridge.params import Params, tuned
from hyflex_bridge.search.agent import ChainAgent
from hyflex_bridge.search.params import ActionSpace, ChainParams, Extension
from hyflex_bridge.search.rewards import CURIOUS
from hyflex_bridge.search.state import Vector


class MaPposParams(ActorCriticParams, ChainParams):
    restart: float = ChainParams.redefault("restart", 0.1337)
    action_space: ActionSpace = ChainParams.redefault("action_space", "extended")
    extension: Extension = ChainParams.redefault("extension", "none")
    initial_solutions: int = ChainParams.redefault("initial_solutions", 3)
    agents: int = tuned(1, 1, 8, ge=1, le=64, description="Lines of search that share the policy.")
    updates: int = tuned(50, 50, 200, ge=1, le=10**6, description="Time slices in the budget.")
    rollout_size: int = Field(
        2**14, ge=1, le=2**20, description="The most steps of one agent in an update: its latest."
    )
    mask: Literal["last-rl", "ts-ils", "none"] = Field(
        "last-rl", description="The iterated local search that restricts the actions."
    )
    epsilon: float = tuned(
        0.0481, 0.001, 0.2, ge=0, le=1, description="The chance of exploring; not with ts-ils."
    )
    greedy: Literal["softmax", "argmax"] = Field(
        "softmax", description="How an action is chosen when not exploring."
    )

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = MAPPOS_BY_DOMAIN


class MaPpos(ChainAgent):
    """Multi-agent proximal policy optimisation over chains of heuristics.

    The budget is cut into ``updates`` slices. In each, the agents take turns to run chains on
    their own solutions, and the shared actor and critic then learn from all of those chains.
    """

    Params: ClassVar[type[Params]] = MaPposParams
    params: MaPposParams

    def lines(self) -> int:
        return self.params.agents

    def prepare(self, problem: ProblemDomain) -> None:
        super().prepare(problem)
        params = self.params
        features, actions = len(self.chains.tracker.names), len(self.chains.actions)
        self.ppo = make_ppo(features, actions, params, self.rng)
        self._rollouts = [Rollout(features, params.rollout_size) for _ in range(params.agents)]
        self._greedy = RULES[params.greedy]
        for rule in (self._greedy, softmax):
            specialised(rule, np.zeros(1, np.float32), self.chains.masks.every, 0.0)

    def solve(self, problem: ProblemDomain) -> None:
        agents = self.params.agents
        turn = self.clock.limit / (self.params.updates * agents)
        self.chains.start()
        for agent in cycle(range(agents)):
            self.chains.switch(agent)
            if not self._gather(self._rollouts[agent], until=self.clock.elapsed() + turn):
                return
            if agent == agents - 1:
                self.ppo.update(self._rollouts)

    def _gather(self, rollout: Rollout, until: float) -> bool:
        """Run whole chains until the turn is over. Return whether the budget has time left."""
        chains, tracker, ppo = self.chains, self.chains.tracker, self.ppo
        curious = self.params.reward in CURIOUS
        over = False
        while not self.hasTimeExpired():
            if over:
                return True
            state = tracker.observation
            action = self._select(ppo.actor.predict(state))
            estimate = ppo.critic.predict(state).item() if curious else 0.0
            reward, done = chains.step(action, estimate)
            rollout.add(state, action, reward, done)
            over = done and self.clock.elapsed() >= until
        return False

    def _select(self, logits: Vector) -> int:
        params, masks, random = self.params, self.chains.masks, self.chains.random.random
        if params.mask == "ts-ils":
            return self._greedy(logits, masks.ts_ils(self.chains.tracker.state), random())
        if random() >= params.epsilon:
            return self._greedy(logits, masks.every, random())
        if params.mask == "last-rl":
            return softmax(logits, masks.last_rl(self.chains.tracker.state), random())
        return int(random() * len(logits))
