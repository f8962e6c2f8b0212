"""Progress bars with rate and time left."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tqdm import tqdm


def progress_bar(description: str, total: float | None, unit: str) -> "tqdm":
    """A bar on standard error. Quick work shows none, and a log file gets a line every half minute."""
    import sys

    from tqdm import tqdm

    on_screen = sys.stderr.isatty()
    pause = 0.2 if on_screen else 30
    return tqdm(
        desc=description, total=total, unit=unit, unit_scale=True, leave=False, delay=pause, mininterval=pause
    )
