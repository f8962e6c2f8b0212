"""Build, release and score negative-aware entity set expansion datasets."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ned_builder.errors import NedError
from ned_builder.version import __version__

if TYPE_CHECKING:
    from ned_builder.evaluation.scoring import evaluate
    from ned_builder.release.loading import load

__all__ = ["NedError", "__version__", "evaluate", "load"]

# Imported on first use, so that the command line starts without pandas.
_HOMES = {"evaluate": "ned_builder.evaluation.scoring", "load": "ned_builder.release.loading"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ned_builder' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
