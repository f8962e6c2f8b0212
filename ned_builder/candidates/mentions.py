"""The first pass over a shard: its mentions as they are written, and where each name stands how often."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ned_builder.candidates.extractor import Layers
from ned_builder.candidates.gazetteer import LONGEST_NAME, Gazetteer
from ned_builder.candidates.spans import Spans, lengths
from ned_builder.candidates.tokens import Tokens, previous
from ned_builder.candidates.whole_names import with_whole_names

ARTICLE = "The "
MOST_CHARACTERS = 150
TOO_LONG = f"phrases of over {LONGEST_NAME} tokens or {MOST_CHARACTERS} characters"


@dataclass(frozen=True)
class Written:
    """Columns: sentence (its row), start, end, name, and the flags opening, after_article and part."""

    table: pa.Table
    too_long: int


def written_mentions(tokens: Tokens, layers: Layers, gazetteer: Gazetteer | None) -> Written:
    """Without a gazetteer, these are the plain chunks."""
    if gazetteer is None:
        alone, parts = layers.chunks, layers.chunks[:0]
    else:
        alone, parts = with_whole_names(layers, tokens, gazetteer)
    spans, is_part = np.concatenate([alone, parts]), np.arange(len(alone) + len(parts)) >= len(alone)

    # Whether a sentence's first "The" belongs to a name is left to the second pass, which knows the corpus.
    article = tokens.opening & tokens.among([ARTICLE.strip()])
    spans[:, 0] += article[spans[:, 0]]
    filled = lengths(spans) > 0
    spans, is_part = _in_order_once(spans[filled], is_part[filled], len(tokens))

    first = spans[:, 0]
    starts, ends = tokens.characters(spans)
    fits = (lengths(spans) <= LONGEST_NAME) & (ends - starts <= MOST_CHARACTERS)
    adjoins = tokens.starts[first] - tokens.starts[first - 1] == len(ARTICLE)
    table = pa.table(
        {
            "sentence": tokens.sentences[first],
            "start": starts.astype(np.int32),
            "end": ends.astype(np.int32),
            "name": tokens.text(spans),
            "opening": tokens.opening[first],
            "after_article": previous(article)[first]
            & adjoins
            & ~tokens.first[first]
            & (gazetteer is not None),
            "part": is_part,
        }
    )
    return Written(table.filter(fits), int(np.count_nonzero(~fits)))


def _in_order_once(spans: Spans, is_part: np.ndarray, token_count: int) -> tuple[Spans, np.ndarray]:
    """A span that was found both ways stands alone."""
    base = token_count + 1
    keys, flags = np.divmod(np.sort((spans[:, 0] * base + spans[:, 1]) * 2 + is_part), 2)
    fresh = np.diff(keys, prepend=-1) > 0
    return np.column_stack(np.divmod(keys[fresh], base)), flags[fresh].astype(bool)
