"""Vectors of 32-bit floats, which a kernel keeps in the processor's registers.

A `Vector` has `+`, `-`, `*` and `/`, with another or with a float on the right. These are the
meanings of its other operations, and `lowering.py` gives numba the code for them.
"""

import numpy as np

from buckler.engine.kernels.tables import VECTOR_WIDTH, Vector


def zeros() -> Vector:
    return np.zeros(VECTOR_WIDTH, np.float32)


def total(vector: Vector) -> float:
    """Halves are added until one number is left, so that every processor rounds alike."""
    while len(vector) > 1:
        vector = vector[: len(vector) // 2] + vector[len(vector) // 2 :]
    return float(vector[0])


def square_root(vector: Vector) -> Vector:
    return np.sqrt(vector)


def where_positive(test: Vector, then: Vector, otherwise: Vector) -> Vector:
    return np.where(test > 0, then, otherwise)
