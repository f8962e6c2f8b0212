"""A column of sentences cut into tokens, with no step in Python for each token.

A token is a run of letters and digits, or one other character. The tokens of all the sentences are
numbered in one sequence.
"""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_builder.candidates.spans import Spans, ranges

LONGEST_PIECE = 1_000

SPACE, SINGLE, CONTINUATION, LETTER, DIGIT = range(5)
UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")

QUOTES = tuple("\"'“‘«„")
LEAD_INS = (*QUOTES, *"([_*•-–—")
BEFORE_SENTENCE = tuple(":!?")
BEFORE_QUOTED_SENTENCE = tuple(",.;—")


@dataclass(frozen=True)
class Tokens:
    content: np.ndarray
    """The sentences' UTF-8 bytes, end to end."""
    sentence_starts: np.ndarray
    starts: np.ndarray
    """Each sentence's and each token's first byte."""
    types: np.ndarray
    """Each token's place in `words` and `spaced`, so that work on a word is done once."""
    words: pa.Array
    spaced: np.ndarray

    def __len__(self) -> int:
        return len(self.types)

    @cached_property
    def ends(self) -> np.ndarray:
        return self.starts + pc.binary_length(self.words).to_numpy().take(self.types)

    @cached_property
    def sentence_edges(self) -> np.ndarray:
        """Each sentence's first token, and then the number of tokens."""
        return np.append(np.searchsorted(self.starts, self.sentence_starts), len(self))

    @cached_property
    def sentences(self) -> np.ndarray:
        """Each token's sentence."""
        return np.repeat(np.arange(len(self.sentence_starts)), np.diff(self.sentence_edges))

    @cached_property
    def first(self) -> np.ndarray:
        """Where a piece starts: a sentence, or a stretch of one that is too long to take in at once."""
        edges, first = self.sentence_edges, np.zeros(len(self) + 1, bool)
        first[edges] = True
        for long in np.flatnonzero(np.diff(edges) > LONGEST_PIECE):
            first[edges[long] : edges[long + 1] : LONGEST_PIECE] = True
        return first[:-1]

    @property
    def pieces(self) -> Spans:
        edges = np.append(np.flatnonzero(self.first), len(self))
        return np.column_stack([edges[:-1], edges[1:]])

    @cached_property
    def capitalised(self) -> np.ndarray:
        return self.where(pc.utf8_is_upper(pc.utf8_slice_codeunits(self.words, 0, 1)))

    @cached_property
    def opening(self) -> np.ndarray:
        """Where any word would take a capital: at the start of a sentence or of quoted speech."""
        speech = self.among(QUOTES) & previous(self.among(BEFORE_QUOTED_SENTENCE))
        opening = self.first | previous(self.among(BEFORE_SENTENCE) | speech)
        lead_in = self.among(LEAD_INS)
        for _ in range(2):
            opening |= previous(opening & lead_in)
        return opening

    def where(self, of_words: pa.Array) -> np.ndarray:
        """Spread a value for each word over the tokens."""
        return of_words.to_numpy(zero_copy_only=False).take(self.types)

    def among(self, words: Collection[str]) -> np.ndarray:
        return self.where(pc.is_in(self.words, pa.array(words, pa.string())))

    def matching(self, pattern: str) -> np.ndarray:
        return self.where(pc.match_substring_regex(self.words, f"^({pattern})$"))

    def text(self, spans: Spans) -> pa.Array:
        starts = self.starts[spans[:, 0]]
        lengths = self.ends[spans[:, 1] - 1] - starts
        return _strings(self.content.take(ranges(starts, lengths)), np.append(0, np.cumsum(lengths)))

    def characters(self, spans: Spans) -> tuple[np.ndarray, np.ndarray]:
        """Where spans start and end in their sentences, in characters."""
        first, after = spans.T
        origins = self.character_at(self.sentence_starts).take(self.sentences[first])
        starts, ends = self.starts[first], self.ends[after - 1]
        return self.character_at(starts) - origins, self.character_at(ends) - origins

    def character_at(self, byte_offsets: np.ndarray) -> np.ndarray:
        return byte_offsets - np.searchsorted(self._continuation_bytes, byte_offsets)

    @cached_property
    def _continuation_bytes(self) -> np.ndarray:
        return np.flatnonzero(self.content.view(np.int8) < -0x40)


def previous(flags: np.ndarray) -> np.ndarray:
    """For each token, the flag of the one before it."""
    return np.concatenate([[False], flags])[:-1]


def tokenize(sentences: pa.Array) -> Tokens:
    sentences = sentences.cast(pa.string()).fill_null("")
    lengths = pc.binary_length(sentences).to_numpy()
    whole = pc.binary_join(pa.ListArray.from_arrays([0, len(sentences)], sentences), " ")[0]
    # A space on either side, so that every byte of text has two neighbours.
    raw = b" " + whole.as_buffer().to_pybytes() + b" "
    content, kinds = np.frombuffer(raw, np.uint8), _byte_kinds(raw)

    in_word = kinds >= LETTER
    periods, commas = np.flatnonzero(content == ord(".")), np.flatnonzero(content == ord(","))
    in_word[periods] = in_word[periods - 1] & in_word[periods + 1]
    in_word[commas] = (kinds[commas - 1] == DIGIT) & (kinds[commas + 1] == DIGIT)
    starts = np.flatnonzero(np.where(in_word, ~previous(in_word), kinds == SINGLE))

    # With the space that follows them, the tokens tile the text, which makes them a string column as it is.
    encoded = _strings(content, np.append(starts, len(content))).dictionary_encode()
    words = pc.utf8_rtrim_whitespace(encoded.dictionary)
    spaced = pc.binary_length(words).to_numpy() < pc.binary_length(encoded.dictionary).to_numpy()
    types = encoded.indices.to_numpy().astype(np.intp)  # Or NumPy would convert them at every look-up.
    return Tokens(content, np.cumsum(lengths + 1) - lengths, starts, types, words, spaced)


def _strings(content: np.ndarray, offsets: np.ndarray) -> pa.Array:
    return pa.StringArray.from_buffers(
        len(offsets) - 1, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(content)
    )


@cache
def _kind(character: str) -> int:
    if character.isspace():
        return SPACE
    if character.isdecimal():
        return DIGIT
    in_word = character.isalnum() or unicodedata.category(character).startswith("M")
    return LETTER if in_word and not unicodedata.name(character, "").startswith(UNSPACED_SCRIPTS) else SINGLE


ASCII_KINDS = bytes(_kind(chr(code)) for code in range(128)).ljust(256)


def _byte_kinds(raw: bytes) -> np.ndarray:
    content = np.frombuffer(raw, np.uint8)
    kinds = np.frombuffer(bytearray(raw).translate(ASCII_KINDS), np.uint8)
    places = np.flatnonzero(content >= 0x80)
    wide = content[places]
    codes, code_of = np.unique(
        np.frombuffer(wide.tobytes().decode().encode("utf-32-le"), "<u4"), return_inverse=True
    )
    leads = wide >= 0xC0
    wide_kinds = np.array([_kind(chr(code)) for code in codes], np.uint8)[code_of][np.cumsum(leads) - 1]
    kinds[places] = np.where(~leads & (wide_kinds == SINGLE), CONTINUATION, wide_kinds)
    return kinds
