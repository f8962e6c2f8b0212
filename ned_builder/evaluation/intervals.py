"""Means over samples, and bootstrap intervals over semantic classes."""

import numpy as np
import pandas as pd

RESAMPLES = 2000
DIGITS = 2


def means(scores: pd.DataFrame) -> dict[str, float | None]:
    """Each column's mean; None where no sample has that score."""
    return {str(metric): _rounded(mean) for metric, mean in scores.mean().items()}


def intervals(scores: pd.DataFrame, classes: pd.Series) -> dict[str, list[float | None]]:
    """Each mean's 95% interval. Samples of one class share their answer, so whole classes are drawn."""
    by_class = scores.groupby(classes.to_numpy())
    sums, counts = by_class.sum().to_numpy(), by_class.count().to_numpy(float)
    size = len(sums)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES).astype(float)
    resampled = pd.DataFrame(draws @ sums, columns=scores.columns) / (draws @ counts)
    bounds = resampled.quantile([0.025, 0.975])
    return {metric: [_rounded(bound) for bound in bounds[metric]] for metric in scores.columns}


def _rounded(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), DIGITS)
