"""From an extractor's layers to mentions: names are joined into whole ones, and fragments go."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_builder.candidates.extractor import Layers
from ned_builder.candidates.gazetteer import Gazetteer
from ned_builder.candidates.spans import Spans, covered_gaps, cuts, lengths
from ned_builder.candidates.tokens import Tokens, previous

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
AFTER_A_NAME = "[.,;:!?)]|and|or|is|was|has|had|in|at|on|for|to|with"
SHORTEST_AT_OPENING = 3
"""In tokens. Shorter titles, such as "In May", are how ordinary sentences begin too."""


def with_whole_names(layers: Layers, tokens: Tokens, gazetteer: Gazetteer) -> tuple[Spans, Spans]:
    """Return the mentions that stand alone, and those that are only part of a longer name."""
    in_run, in_word = covered_gaps(layers.names, len(tokens)), _gaps_at_hyphens(tokens)
    hyphenated = _hyphenated(layers, in_word, tokens)
    wholes = np.concatenate(
        [_joined(layers.names, tokens), _known(gazetteer.find(tokens), in_run, tokens), hyphenated]
    )
    in_whole = covered_gaps(wholes, len(tokens)) | in_word
    phrases = layers.phrases[~cuts(layers.phrases, in_run | in_whole)]

    # The "Bank" of "Bank of England" is not even a part.
    before_of = (in_whole & np.append(tokens.among(["of"]), False))[layers.names[:, 1]]
    names = np.concatenate([layers.names[~before_of | (lengths(layers.names) > 1)], wholes])
    is_part = cuts(names, in_whole)
    unbroken = np.concatenate([layers.names[~cuts(layers.names, in_word)], hyphenated])
    people = _after_honorifics(unbroken[np.argsort(unbroken[:, 0], kind="stable")], tokens)
    one_word = lengths(people) == 1
    alone = np.concatenate([phrases, names[~is_part], people[~one_word]])
    return alone, np.concatenate([names[is_part], people[one_word]])


def _known(titles: Spans, in_run: np.ndarray, tokens: Tokens) -> Spans:
    """The titles in the text that are meant as such."""
    starts, ends = titles.T
    ordinary_start = tokens.opening[starts] & (lengths(titles) < SHORTEST_AT_OPENING)
    # "McDonald's" is a name in "ate at McDonald's", but not in "McDonald's farm" or "McDonald's not here".
    ends_in_s = (tokens.among(["s"]) & previous(tokens.among(["'", "’"])))[ends - 1]
    possessive = ends_in_s & ~np.append(tokens.matching(AFTER_A_NAME) | tokens.first, True)[ends]
    # Titles are known without their "The", which belongs to them where the text gives it a capital.
    has_article = previous(tokens.among(["The"]))[starts] & in_run[starts]
    titles = np.column_stack([starts - has_article, ends])
    return titles[~ordinary_start & ~possessive & ~cuts(titles, in_run)]


def _gaps_at_hyphens(tokens: Tokens) -> np.ndarray:
    """The gaps on both sides of a hyphen that joins two words."""
    hyphens = np.flatnonzero(tokens.among(["-"])[1:-1]) + 1
    is_word = tokens.where(pc.utf8_is_alnum(tokens.words))
    touch = tokens.ends[hyphens - 1] + 1 == tokens.starts[hyphens + 1]
    hyphens = hyphens[touch & is_word[hyphens - 1] & is_word[hyphens + 1]]
    covered = np.zeros(len(tokens) + 1, bool)
    covered[hyphens] = covered[hyphens + 1] = True
    return covered


def _hyphenated(layers: Layers, in_word: np.ndarray, tokens: Tokens) -> Spans:
    """From "Ban Ki" to "Ban Ki-moon", but not to the "London-based" of "London-based firm"."""
    starts, ends = layers.names[cuts(layers.names, in_word)].T
    edges = np.flatnonzero(~in_word)
    words = edges[
        np.column_stack([np.searchsorted(edges, starts, "right") - 1, np.searchsorted(edges, ends)])
    ]
    goes_on = covered_gaps(layers.phrases, len(tokens)).take(words[:, 1])
    return words[~goes_on]


def _joined(names: Spans, tokens: Tokens) -> Spans:
    """Two or three names in a row with a joiner between them."""
    gaps = np.column_stack([names[:-1, 1], names[1:, 0]])
    same_sentence = tokens.sentences[gaps[:, 0] - 1] == tokens.sentences[gaps[:, 1]]
    short = np.flatnonzero(same_sentence & (lengths(gaps) > 0) & (lengths(gaps) <= 2))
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
    return people[lengths(people) > 0]
