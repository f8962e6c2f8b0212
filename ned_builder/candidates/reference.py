"""The reference extractor: a spaCy pipeline, and rules on its analysis."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ned_builder.candidates.extractor import Layers
from ned_builder.candidates.rules import Sentence
from ned_builder.candidates.spans import Spans
from ned_builder.candidates.stage import DEFAULT_PIPELINE, PIPELINE_VARIABLE
from ned_builder.candidates.tokens import Tokens
from ned_builder.errors import NedError

UNUSED_COMPONENTS = ("ner", "lemmatizer", "senter")
PIECES_A_ZONE = 2_000
PIECES_A_BATCH = 128


@dataclass(frozen=True)
class SpacyExtractor:
    nlp: Language

    def __call__(self, tokens: Tokens) -> Layers:
        return layers_from(self._analyse(tokens), tokens)

    def _analyse(self, tokens: Tokens) -> Iterable[Doc]:
        pieces = tokens.pieces
        for start in range(0, len(pieces), PIECES_A_ZONE):
            # spaCy forgets the words that it met in a zone, which keeps its memory flat.
            with self.nlp.memory_zone():
                texts = tokens.text(pieces[start : start + PIECES_A_ZONE]).to_pylist()
                yield from self.nlp.pipe(texts, batch_size=PIECES_A_BATCH)


def layers_from(docs: Iterable[Doc], tokens: Tokens) -> Layers:
    """Apply the rules to spaCy's analysis of each piece, and move what they find onto `tokens`."""
    starts, ends = tokens.character_at(tokens.starts), tokens.character_at(tokens.ends)
    found: tuple[list[tuple[int, int]], ...] = ([], [], [])
    for doc, (first, last) in zip(docs, tokens.pieces, strict=True):
        origin = int(starts[first])
        sentence = Sentence(doc, set((starts[first:last][tokens.opening[first:last]] - origin).tolist()))
        for layer, ranges in zip(
            found, (sentence.chunks(), sentence.phrases(), sentence.names()), strict=True
        ):
            layer += [(origin + doc[a].idx, origin + doc[b - 1].idx + len(doc[b - 1])) for a, b in ranges]
    return Layers(*(_token_spans(np.array(layer, int).reshape(-1, 2), starts, ends) for layer in found))


def _token_spans(characters: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Spans:
    """Widen ranges of characters to whole tokens. Of two that then overlap, the first stays."""
    first, last = np.searchsorted(ends, characters[:, 0], "right"), np.searchsorted(starts, characters[:, 1])
    kept = (first < last) & (first >= np.concatenate([[0], last])[:-1])
    return np.column_stack([first, last])[kept]


@lru_cache(maxsize=1)
def load_reference(pipeline: str) -> SpacyExtractor:
    try:
        nlp = spacy.load(pipeline, exclude=UNUSED_COMPONENTS)
    except (OSError, ValueError, ImportError, AttributeError) as error:
        cause = "is not installed" if "[E050]" in str(error) else f"cannot be loaded ({error})"
        package = pipeline if pipeline.isidentifier() else DEFAULT_PIPELINE
        raise NedError(
            f"The spaCy pipeline {pipeline!r} {cause}. Run `python -m spacy download {package}`, "
            f"or give its folder in --pipeline or {PIPELINE_VARIABLE}. `--extractor fast` needs none."
        ) from None
    if not nlp("A word.").has_annotation("POS"):
        raise NedError(
            f"The spaCy pipeline {pipeline!r} gives no parts of speech. Name one that has a tagger."
        )
    return SpacyExtractor(nlp)
