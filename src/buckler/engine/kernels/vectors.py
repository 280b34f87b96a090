"""Vectors that a kernel keeps in registers. As in `pointers.py`, these are the meanings."""

from typing import Any

import numpy as np

from buckler.engine.kernels.pointers import Floats, Ints

WIDTH = 32
Vector = Any
"""It has `+`, `-`, `*` and `/`, with another or with a float on the right."""


def singles(entries: Ints) -> Floats:
    """32-bit entries, read as floats."""
    return entries.cast("B").cast("f")


def load(entries: Floats, at: int) -> Vector:
    return np.array(entries[at : at + WIDTH], np.float32)


def store(entries: Floats, at: int, vector: Vector) -> None:
    entries[at : at + WIDTH] = vector.data


def total(vector: Vector) -> float:
    """Halves are added until one number is left, so that every processor rounds alike."""
    while len(vector) > 1:
        vector = vector[: len(vector) // 2] + vector[len(vector) // 2 :]
    return float(vector[0])


def root(vector: Vector) -> Vector:
    return np.sqrt(vector)


def where_positive(test: Vector, then: Vector, otherwise: Vector) -> Vector:
    return np.where(test > 0, then, otherwise)
