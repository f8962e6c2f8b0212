"""AdaGrad with one sum of squares for each token, so that a rare entity's few updates are large ones."""

import numpy as np

LEAST_SQUARES = 1e-4


def adagrad(gradient: np.ndarray, squares: np.ndarray, rate: float) -> tuple[np.ndarray, np.ndarray]:
    """The step, which overwrites `gradient`, and the new sums."""
    squares = squares + np.vecdot(gradient, gradient) / gradient.shape[1]
    gradient *= (rate / np.sqrt(squares + LEAST_SQUARES))[:, None]
    return gradient, squares
