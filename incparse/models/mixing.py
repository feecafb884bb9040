"""Mixing the word probabilities of two models. Every value is a natural logarithm."""

import numpy as np
from numpy.typing import ArrayLike


def mixed(first: ArrayLike, second: ArrayLike, weight: float) -> np.ndarray:
    """log(weight · P_first + (1 - weight) · P_second)"""
    with np.errstate(divide="ignore"):  # a weight may be 0 or 1
        return np.asarray(np.logaddexp(np.add(np.log(weight), first), np.log1p(-weight) + second))


def best_weight(first: np.ndarray, second: np.ndarray, most: float = 0.99) -> float:
    """The weight from 0.01 to `most`, in hundredths, under which the tokens are most probable."""
    weights = [hundredths / 100 for hundredths in range(1, round(100 * most) + 1)]
    return max(weights, key=lambda weight: mixed(first, second, weight).sum())
