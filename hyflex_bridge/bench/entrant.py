"""An agent with its parameters, under the name that its results carry."""

import hashlib
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from hyflex_bridge.bench.spec import AgentSpec
from hyflex_bridge.code_hash import code_hash, identity
from hyflex_bridge.errors import users_code
from hyflex_bridge.references import absolute
from hyflex_bridge.registry import load_agent

_LONGEST_LABEL = 60


@dataclass(frozen=True)
class Entrant:
    """What makes two runs the same agent's.

    Attributes
    ----------
    params
        Every parameter, defaults included, as JSON holds it.
    identity
        A hash of the code and the parameters. It does not change when files are moved.
    """

    name: str
    agent: str
    params: dict[str, Any]
    code_hash: str
    identity: str

    @classmethod
    def of(cls, spec: AgentSpec) -> Self:
        """Load the agent and check its parameters, so that a slip costs no run."""
        reference = absolute(spec.agent, spec.folder)
        with users_code(spec.agent), redirect_stdout(sys.stderr):
            agent = load_agent(reference)
        params = agent.Params.parse(spec.params)
        files = {k: (spec.folder / v).absolute() for k, v in params if isinstance(v, Path)}
        params = params.model_copy(update=files)
        label = ",".join(f"{key}={value}" for key, value in sorted(spec.params.items()))
        if len(label) > _LONGEST_LABEL:
            label = hashlib.sha256(label.encode()).hexdigest()[:8]
        name = spec.name or spec.agent + (f"[{label}]" if label else "")
        code = code_hash(agent, params)
        return cls(name, reference, params.model_dump(mode="json"), code, identity(code, params))
