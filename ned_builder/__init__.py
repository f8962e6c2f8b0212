"""Build, release and score negative-aware entity set expansion datasets."""

from ned_builder.errors import NedError
from ned_builder.version import __version__
lazy from ned_builder.evaluation.scoring import evaluate
lazy from ned_builder.release.loading import load

__all__ = ["NedError", "__version__", "evaluate", "load"]
