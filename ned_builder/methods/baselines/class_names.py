"""CGExpan's probes: from entities to names for their class, and from a class's name to vectors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax
from spacy.lang.en.stop_words import STOP_WORDS

from ned_builder.methods.baselines.language_model import LanguageModel
from ned_builder.methods.baselines.ranking import chance_for
from ned_builder.methods.search import unit

HEARST_PATTERNS = (
    "{kind} such as {items}.",
    "such {kind} as {items}.",
    "{items} or other {kind}.",
    "{items} and other {kind}.",
    "{kind} including {items}.",
    "{kind}, especially {items}.",
)
PROBES_A_QUERY, SEEDS_A_PROBE, WORDS_A_PROBE = 3, 3, 3


@dataclass(frozen=True)
class ClassNames:
    """`likely` may be chosen as the class's name. `nouns` are all the one-word names, likely or not."""

    likely: list[str]
    nouns: list[str]


def generate_names(model: LanguageModel, names: pd.Index, seed_sets: Sequence[list[int]]) -> list[ClassNames]:
    """Probe for nouns ("countries"), then for words to go before the commonest ("european countries")."""
    is_word = np.array([piece[:1] == " " and _can_name(piece[1:]) for piece in model.pieces])

    def best_words(probes: list[str]) -> list[list[str]]:
        def best(logits: np.ndarray) -> np.ndarray:
            logits[:, ~is_word] = -np.inf
            pieces = np.argpartition(-logits, WORDS_A_PROBE)[:, :WORDS_A_PROBE]
            return np.take_along_axis(pieces, np.argsort(-np.take_along_axis(logits, pieces, 1)), 1)

        return [[model.pieces[piece].strip() for piece in row] for row in model.fill(probes, best)]

    frames = [_frames(model, names, seeds) for seeds in seed_sets]
    answers = iter(best_words([model.blank.join(frame) for own in frames for frame in own]))
    counts = [Counter(noun for _ in own for noun in next(answers)) for own in frames]
    heads = [own.most_common(1)[0][0] for own in counts]
    modifiers = best_words(
        [f"{model.blank} {head}".join(own[0]) for own, head in zip(frames, heads, strict=True)]
    )
    return [
        ClassNames(
            [noun for noun in own if own[noun] == own[head]]
            + [f"{word} {head}" for word in words if word != head],
            list(own),
        )
        for own, head, words in zip(counts, heads, modifiers, strict=True)
    ]


def class_vectors(
    model: LanguageModel, kinds: Sequence[str], pieces: np.ndarray, vectors: np.ndarray
) -> dict[str, np.ndarray]:
    """For each class name, a row for each pattern: the expected vector of "countries such as [MASK]".

    The blank is filled by the entities that are one piece long. `pieces` and `vectors` are theirs.
    """
    if not len(pieces):
        return dict.fromkeys(kinds, np.zeros((len(HEARST_PATTERNS), vectors.shape[1]), np.float32))
    probes = [pattern.format(kind=kind, items=model.blank) for kind in kinds for pattern in HEARST_PATTERNS]
    expected = unit(model.fill(probes, lambda logits: softmax(logits[:, pieces], axis=1) @ vectors))
    return dict(zip(kinds, expected.reshape(len(kinds), len(HEARST_PATTERNS), -1), strict=True))


def _frames(model: LanguageModel, names: pd.Index, seeds: list[int]) -> list[list[str]]:
    """Random patterns around random seeds, each as the text before and after the class's name."""
    chance, frames = chance_for(seeds), []
    for pattern in chance.permutation(HEARST_PATTERNS)[:PROBES_A_QUERY]:
        items = [
            name.replace(model.blank, "") for name in names[chance.permutation(sorted(seeds))[:SEEDS_A_PROBE]]
        ]
        if len(items) > 1 and pattern.endswith("{items}."):
            items[-1] = f"and {items[-1]}"
        frames.append([part.format(items=", ".join(items)) for part in pattern.split("{kind}")])
    return frames


def _can_name(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word.lower() not in STOP_WORDS
