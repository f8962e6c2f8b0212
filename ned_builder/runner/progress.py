"""Progress bars with rate and time left."""

import sys
import threading

lazy from tqdm import tqdm

# tqdm's own lock would start a helper process, which warns of a leak when a command is killed.
_LOCK = threading.RLock()


def progress_bar(description: str, total: float | None, unit: str) -> tqdm:
    """A bar on standard error. Quick work shows none, and a log file gets a line every half minute."""
    tqdm.set_lock(_LOCK)
    on_screen = sys.stderr.isatty()
    pause = 0.2 if on_screen else 30
    return tqdm(
        desc=description, total=total, unit=unit, unit_scale=True, leave=False, delay=pause, mininterval=pause
    )
