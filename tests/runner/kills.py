"""What a kill would leave on the disk, at each moment at which that can differ."""

import os
import shutil
from unittest.mock import patch


def states_left_by_a_kill(root, copies, work):
    """Run `work`, and return a copy of `root` from just before each rename and each deletion."""
    states = []

    def after_a_copy(change):
        def changed(*arguments, **options):
            states.append(shutil.copytree(root, copies / str(len(states))))
            return change(*arguments, **options)

        return changed

    changes = {name: after_a_copy(getattr(os, name)) for name in ("rename", "replace", "unlink", "rmdir")}
    with patch.multiple(os, **changes):
        work()
    return states
