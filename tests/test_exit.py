import subprocess
import sys

HOLDS_A_CYCLE = """
import os
from ned_builder.cli import main

class Cycle:
    def __del__(self, write=os.write):
        write(2, b"collected")

cycle = Cycle()
cycle.itself = cycle
main()
"""


def test_cycles_are_collected_when_a_command_exits(project):
    """Otherwise PyTorch's libraries print pages of leak reports after the command's own output."""
    run = subprocess.run(
        [sys.executable, "-c", HOLDS_A_CYCLE, "-C", project.root, "status"], capture_output=True, text=True
    )
    assert (run.returncode, run.stderr) == (0, "collected")
