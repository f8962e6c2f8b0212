"""The names that are ranked: the members, and all or some of the other candidates."""

import numpy as np
import pandas as pd

from ned_builder.project.parameters.methods import ALL, Pool
from ned_builder.release.loading import Release


def pool_names(ned: Release, size: Pool) -> pd.Index:
    """The names in the order of their hashes.

    So a smaller pool is part of a larger one, an edit to a sheet moves few names in or out, and a tie
    that a method breaks by position does not favour the members.
    """
    names = pd.Index(ned.candidates["name"])
    names = names[np.argsort(pd.util.hash_array(names.to_numpy(object), categorize=False), kind="stable")]
    if size == ALL:
        return names
    is_member = names.isin(ned.entities["name"])
    return names[is_member | (np.cumsum(~is_member) <= min(size, len(names)))]


def describe_pool(size: Pool) -> str:
    if size == ALL:
        return "all candidates"
    return f"the members and up to {size:,} other candidates" if size else "the members only"
