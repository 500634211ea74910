"""What an engine needs to know of a network."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, Literal

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from hyflex_bridge.search.state import Vector

Activation = Literal["tanh", "relu"]
type Matrix = NDArray[np.float32]
type Tensor = Any


class Architecture(ABC):
    """A function of a flat weight vector, written for both engines.

    Attributes
    ----------
    inputs, outputs
        The lengths of a state and of its result.
    layers
        The inputs and outputs of each dense layer, in the order of the weights.
    factors
        The number of single weights that follow the layers.
    plan
        The numbers that the kernels read.
    buffers
        The rows of ``memory`` that the kernels use. Each holds a batch of the widest layer.
    forward
        A kernel ``(plan, weights, states, memory, out)``. Its batches are flat.
    backward
        A kernel ``(plan, weights, states, memory, slopes, gradient)``, which adds to ``gradient``.
    """

    inputs: int
    outputs: int
    activation: Activation
    layers: Sequence[tuple[int, int]]
    factors = 0
    plan: NDArray[np.int64]
    buffers: int
    forward: Callable[..., None]
    backward: Callable[..., None]

    @abstractmethod
    def reference(self, pieces: Sequence[Tensor], states: Tensor) -> Tensor:
        """The same function on torch tensors, given the `pieces` of the weights."""

    @property
    def size(self) -> int:
        return sum((inputs + 1) * outputs for inputs, outputs in self.layers) + self.factors

    def pieces(self, weights: Vector) -> list[Matrix]:
        """Views of each layer's matrix and biases, and then of the factors if there are any."""
        shapes = [shape for layer in self.layers for shape in (layer, layer[1:])]
        shapes += [(self.factors,)] * bool(self.factors)
        parts = np.split(weights, list(accumulate(map(math.prod, shapes[:-1]))))
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

    def initial_weights(self, rng: Generator) -> Vector:
        """Uniform Xavier matrices, and zeros elsewhere."""
        weights = np.zeros(self.size, np.float32)
        for matrix in self.pieces(weights)[: 2 * len(self.layers) : 2]:
            matrix[:] = rng.uniform(-1, 1, matrix.shape) * math.sqrt(6 / sum(matrix.shape))
        return weights

    def _activated(self, values: Tensor) -> Tensor:
        return values.relu() if self.activation == "relu" else values.tanh()
