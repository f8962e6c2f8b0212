"""The one error that users see, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class NedError(Exception):
    """A fault that the user can mend. The message names the file, the place and the remedy."""


class MissingExtra(NedError):
    """The work needs an optional part of the package that is not installed."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return ' Did you mean ...?' for the nearest choice, or nothing when none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word.casefold(), by_folded, n=1)
    return f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""


def require_extra(extra: str, *modules: str) -> None:
    """Stop before any work starts unless the modules that come with `extra` are installed."""
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtra(
                f"This needs {module}, which comes with the extra '{extra}': "
                f'run `pip install ".[{extra}]"` in a clone of ned-builder.'
            )
