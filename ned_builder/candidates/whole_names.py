"""From an extractor's layers to mentions: names are joined into whole ones, and fragments go."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_builder.candidates.extractor import Layers
from ned_builder.candidates.gazetteer import Gazetteer
from ned_builder.candidates.tokens import Spans, Tokens, previous

JOINERS = ("of", "of the", "upon", "'s", "’s")
# These join only after a word for a body: "Centre for Policy Studies", but not "left Paris for London".
JOINERS_OF_BODIES = ("for", "for the", "on", "on the")
BODY = (
    "Academy|Agency|Alliance|Association|Board|Bureau|Campaign|Centers?|Centre|Coalition|Commission|Committee|"
    "Conference|Convention|Council|Department|Federation|Foundation|Fund|Institute|League|Ministry|Movement|"
    "Office|Organi[sz]ation|Party|School|Society|Union"
)
HONORIFIC = (
    "Mrs?|Ms|Miss|Dr|Sir|Dame|Lord|Lady|Prof(essor)?|Rev(erend)?|Father|Aunt|Uncle|King|Queen|Prince(ss)?|"
    "Emperor|Empress|Tsar|Sultan|Pope|Cardinal|Archbishop|Bishop|President|Minister|Chancellor|Premier|"
    "Senator|Congressman|Representative|Governor|Mayor|Secretary|Chairman|CEO|Director|Judge|Justice|"
    "Gen(eral)?|Admiral|Marshal|Col(onel)?|Major|Capt(ain)?|Commander|Lieutenant|Lt|Sergeant"
)
SHORTEST_AT_OPENING = 3
"""In tokens. Shorter titles, such as "In May", are how ordinary sentences begin too."""


def with_whole_names(layers: Layers, tokens: Tokens, gazetteer: Gazetteer) -> tuple[Spans, Spans]:
    """Return the mentions that stand alone, and those that are only part of a longer name."""
    in_run = _gaps_within(layers.names, tokens)
    known = _with_article(gazetteer.find(tokens), in_run, tokens)
    known = known[~tokens.opening[known[:, 0]] | (_lengths(known) >= SHORTEST_AT_OPENING)]
    in_word = _gaps_within_words(tokens)
    hyphenated = _to_whole_words(layers.names[_cuts(layers.names, in_word)], in_word)
    is_modifier = _gaps_within(layers.phrases, tokens)[hyphenated[:, 1]]
    wholes = np.concatenate(
        [_joined(layers.names, tokens), known[~_cuts(known, in_run)], hyphenated[~is_modifier]]
    )
    in_whole = _gaps_within(wholes, tokens) | in_word
    phrases = layers.phrases[~_cuts(layers.phrases, in_run | in_whole)]

    ends = layers.names[:, 1]
    bare_head = (_lengths(layers.names) == 1) & in_whole[ends] & np.append(tokens.among(["of"]), False)[ends]
    names = np.concatenate([layers.names[~bare_head], wholes])
    is_part = _cuts(names, in_whole)
    people = _after_honorifics(layers.names, tokens)
    one_word = _lengths(people) == 1
    alone = np.concatenate([phrases, names[~is_part], people[~one_word]])
    return alone, np.concatenate([names[is_part], people[one_word]])


def _gaps_within(spans: Spans, tokens: Tokens) -> np.ndarray:
    """For the gap before each token, and the one after the last, whether a span covers it."""
    opened, closed = (np.bincount(gaps, minlength=len(tokens) + 1) for gaps in (spans[:, 0] + 1, spans[:, 1]))
    return np.cumsum(opened - closed) > 0


def _gaps_within_words(tokens: Tokens) -> np.ndarray:
    """The gaps on both sides of a hyphen that joins two words."""
    hyphens = np.flatnonzero(tokens.among(["-"])[1:-1]) + 1
    is_word = tokens.where(pc.utf8_is_alnum(tokens.words))
    touch = tokens.ends[hyphens - 1] + 1 == tokens.starts[hyphens + 1]
    hyphens = hyphens[touch & is_word[hyphens - 1] & is_word[hyphens + 1]]
    covered = np.zeros(len(tokens) + 1, bool)
    covered[hyphens] = covered[hyphens + 1] = True
    return covered


def _to_whole_words(spans: Spans, in_word: np.ndarray) -> Spans:
    """From "Ban Ki" to "Ban Ki-moon", and from "Qaeda" to "al-Qaeda"."""
    edges = np.flatnonzero(~in_word)
    return edges[
        np.column_stack(
            [np.searchsorted(edges, spans[:, 0], "right") - 1, np.searchsorted(edges, spans[:, 1])]
        )
    ]


def _cuts(spans: Spans, covered_gaps: np.ndarray) -> np.ndarray:
    return covered_gaps[spans[:, 0]] | covered_gaps[spans[:, 1]]


def _lengths(spans: Spans) -> np.ndarray:
    return spans[:, 1] - spans[:, 0]


def _with_article(known: Spans, in_run: np.ndarray, tokens: Tokens) -> Spans:
    """Titles are known without their "The", which belongs to them where the text gives it a capital."""
    starts = known[:, 0]
    return np.column_stack([starts - (previous(tokens.among(["The"]))[starts] & in_run[starts]), known[:, 1]])


def _joined(names: Spans, tokens: Tokens) -> Spans:
    """Two or three names in a row with a joiner between them."""
    gaps = np.column_stack([names[:-1, 1], names[1:, 0]])
    same_sentence = tokens.sentences[gaps[:, 0] - 1] == tokens.sentences[gaps[:, 1]]
    short = np.flatnonzero(same_sentence & (_lengths(gaps) > 0) & (_lengths(gaps) <= 2))
    between = tokens.text(gaps[short])

    def is_one_of(joiners: tuple[str, ...]) -> np.ndarray:
        return pc.is_in(between, pa.array(joiners)).to_numpy(zero_copy_only=False)

    after_body = tokens.matching(BODY)[gaps[short, 0] - 1]
    pairs = short[is_one_of(JOINERS) | (after_body & is_one_of(JOINERS_OF_BODIES))]
    triples = pairs[:-1][np.diff(pairs) == 1]
    first, last = np.concatenate([pairs, triples]), np.concatenate([pairs + 1, triples + 2])
    return np.column_stack([names[first, 0], names[last, 1]])


def _after_honorifics(names: Spans, tokens: Tokens) -> Spans:
    """The "Dorothy" of "Princess Dorothy"."""
    honorific = tokens.matching(HONORIFIC)
    follows = previous(honorific | (previous(honorific) & tokens.among(["."])))
    starts = np.flatnonzero(follows & tokens.capitalised & ~honorific)
    around = np.searchsorted(names[:, 0], starts) - 1
    starts, around = starts[around >= 0], around[around >= 0]
    people = np.column_stack([starts, names[around, 1]])
    return people[_lengths(people) > 0]
