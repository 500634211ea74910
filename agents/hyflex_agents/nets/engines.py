"""Choosing the engine of a network."""

from hyflex_agents.nets.architecture import Architecture
from hyflex_agents.nets.network import Engine, Network
from hyflex_agents.nets.numba_network import NumbaNetwork
from hyflex_bridge.errors import import_extra
from hyflex_bridge.search.state import Vector
lazy from hyflex_agents.nets.torch_network import TorchNetwork


def make_network(architecture: Architecture, weights: Vector, engine: Engine = "numba") -> Network:
    """A network with a copy of the weights, compiled or imported and ready to run."""
    if weights.shape != (architecture.size,):
        raise ValueError(f"The network has {architecture.size} weights, not {weights.shape}.")
    if engine == "numba":
        return NumbaNetwork(architecture, weights)
    import_extra("torch", "torch")
    return TorchNetwork(architecture, weights)
