"""What the benchmarks share: timing a whole command, and saying where it ran."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

NED_BUILD = (sys.executable, "-m", "ned_builder")


@dataclass(frozen=True)
class Cost:
    """CPU time covers every process of the command; memory is that of its largest one."""

    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.1f} CPU s, {self.megabytes:,.0f} MB)"


def measure(*command: str | Path | int) -> Cost:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            output.seek(0)
            sys.exit(f"{process.args!r} failed:\n{output.read().decode()}")
    bytes_a_unit = 1 if sys.platform == "darwin" else 1024
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * bytes_a_unit / 1e6)


def machine() -> str:
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
