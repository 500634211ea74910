"""The seam between learners and engines."""

from abc import ABC, abstractmethod
from typing import Literal

from hyflex_agents.nets.architecture import Architecture, Matrix
from hyflex_bridge.search.state import Vector

Engine = Literal["numba", "torch"]


class Network(ABC):
    """An architecture with weights and an Adam optimiser. All arrays are float32.

    A learner calls `forward`, works out the slopes of its loss, and calls `backward` and `step`.

    Attributes
    ----------
    weights
        The live flat vector. Writing into it changes the network.
    """

    architecture: Architecture
    weights: Vector

    @abstractmethod
    def predict(self, state: Vector) -> Vector:
        """The outputs for one state. The next call may overwrite the array."""

    @abstractmethod
    def evaluate(self, states: Matrix) -> Matrix:
        """The outputs for a batch, with no `backward` to follow."""

    @abstractmethod
    def forward(self, states: Matrix) -> Matrix:
        """The outputs for a batch. Call `backward` next, with the states unchanged."""

    @abstractmethod
    def backward(self, slopes: Matrix) -> None:
        """Add to the gradient, given the loss's derivative for each output of `forward`."""

    @abstractmethod
    def step(self, learning_rate: float) -> None:
        """Take one Adam step down the gradient, and clear the gradient."""

    @abstractmethod
    def copy(self) -> Network:
        """A network with the same weights and a new optimiser."""
