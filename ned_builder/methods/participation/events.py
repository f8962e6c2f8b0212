"""The events of a run, as rows of the pool: from a user's file, or from documents kept out of training."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ned_builder.candidates.matching import loose_key
from ned_builder.errors import NedError
from ned_builder.methods.baselines.network import Sentences
from ned_builder.runner.summary import Summary

HELD_OUT_SHARE = 0.1
MOST_EVENTS = 2000
# A sentence with more entities is a list.
MOST_ENTITIES = 10
EXAMPLES = 5


@dataclass(frozen=True)
class Events:
    """`training` has every sentence that is not in a `held_out` document."""

    participants: list[list[int]]
    training: Sentences
    held_out: list[int]


def held_out_events(sentences: Sentences, named: np.ndarray, summary: Summary) -> Events:
    """A sentence that names two or more entities is an event. Which are taken depends on the text alone."""
    documents, firsts = np.unique(sentences.documents, return_index=True)
    if len(documents) < 2:
        raise NedError("The corpus is one document, so none can be kept out of training. Give --events FILE.")
    shuffled = documents[np.argsort(sentences.hashes[firsts], kind="stable")]
    held_out = shuffled[: math.ceil(HELD_OUT_SHARE * len(documents))]
    is_held_out = np.isin(sentences.documents, held_out)
    training, unseen = sentences.where(~is_held_out), sentences.where(is_held_out)

    rankable = np.flatnonzero(named & (training.frequencies > 0))
    mentions = unseen.mentions[:, rankable]
    sizes = np.diff(mentions.indptr)
    is_event = (sizes >= 2) & (sizes <= MOST_ENTITIES)
    is_new = ~np.isin(unseen.hashes, training.hashes)
    rows = np.flatnonzero(is_event & is_new)
    rows = rows[np.unique(unseen.hashes[rows], return_index=True)[1]]
    if not len(rows):
        raise NedError(
            f"No sentence of the {len(held_out):,} held-out documents names two entities of the others. "
            "Give --events FILE, or use a larger corpus or pool."
        )
    summary.read.update(
        {"training documents": len(documents) - len(held_out), "held-out documents": len(held_out)}
    )
    summary.dropped["events whose very sentence is also in training"] = int((is_event & ~is_new).sum())
    summary.dropped[f"events beyond a sample of {MOST_EVENTS:,}"] = len(rows[MOST_EVENTS:])
    participants = [sorted(rankable[own].tolist()) for own in mentions[rows[:MOST_EVENTS]].tolil().rows]
    return Events(participants, training, sorted(held_out.tolist()))


def listed_events(
    listed: list[list[str]], spellings: Mapping[str, int], sentences: Sentences, summary: Summary
) -> Events:
    """Match names exactly, or else but for letter case and an article, where the commonest entity wins."""
    frequencies = sentences.frequencies
    known = {spelling: row for spelling, row in spellings.items() if frequencies[row]}
    loose = {
        loose_key(spelling.casefold()): known[spelling]
        for spelling in sorted(known, key=lambda spelling: frequencies[known[spelling]])
    }
    names = list(dict.fromkeys(name for event in listed for name in event))
    # In a file that is all in one case, "china" says nothing about which entity is meant.
    exact = {} if all(map(str.islower, names)) or all(map(str.isupper, names)) else known
    rows = {name: exact.get(name, loose.get(loose_key(name.casefold()), -1)) for name in names}
    matched = [sorted({rows[name] for name in event} - {-1}) for event in listed]
    participants = [event for event in matched if len(event) > 1]

    strangers = [name for name in names if rows[name] < 0]
    examples = "Not candidates of the pool: " + ", ".join(f"{name!r:.60}" for name in strangers[:EXAMPLES])
    if not participants:
        cause = f"{examples}. " if strangers else ""
        raise NedError(
            f"No event has two different entities of the corpus. {cause}Spell names as the corpus does."
        )
    summary.read["events"] = len(listed)
    summary.dropped["names that match no candidate of the pool"] = len(strangers)
    summary.dropped["events with fewer than two known entities"] = len(listed) - len(participants)
    if strangers:
        summary.notes.append(examples + (", ..." if strangers[EXAMPLES:] else ""))
    return Events(participants, sentences, [])
