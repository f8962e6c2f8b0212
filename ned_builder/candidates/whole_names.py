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
BODIES = [
    "Academy",
    "Agency",
    "Alliance",
    "Association",
    "Board",
    "Bureau",
    "Campaign",
    "Center",
    "Centers",
    "Centre",
    "Coalition",
    "Commission",
    "Committee",
    "Conference",
    "Convention",
    "Council",
    "Department",
    "Federation",
    "Foundation",
    "Fund",
    "Institute",
    "League",
    "Ministry",
    "Movement",
    "Office",
    "Organisation",
    "Organization",
    "Party",
    "School",
    "Society",
    "Union",
]
HONORIFICS = [
    "Mr",
    "Mrs",
    "Ms",
    "Miss",
    "Dr",
    "Sir",
    "Dame",
    "Lord",
    "Lady",
    "Professor",
    "Prof",
    "Reverend",
    "Rev",
    "Father",
    "Aunt",
    "Uncle",
    "King",
    "Queen",
    "Prince",
    "Princess",
    "Emperor",
    "Empress",
    "Tsar",
    "Sultan",
    "Pope",
    "Cardinal",
    "Archbishop",
    "Bishop",
    "President",
    "Minister",
    "Chancellor",
    "Premier",
    "Senator",
    "Congressman",
    "Representative",
    "Governor",
    "Mayor",
    "Secretary",
    "Chairman",
    "CEO",
    "Director",
    "Judge",
    "Justice",
    "General",
    "Gen",
    "Admiral",
    "Marshal",
    "Colonel",
    "Col",
    "Major",
    "Captain",
    "Capt",
    "Commander",
    "Lieutenant",
    "Lt",
    "Sergeant",
]
SHORTEST_AT_OPENING = 3
"""In tokens. Shorter titles, such as "In May", are how ordinary sentences begin too."""


def with_whole_names(layers: Layers, tokens: Tokens, gazetteer: Gazetteer) -> tuple[Spans, Spans]:
    """Return the mentions that stand alone, and those that are only part of a longer name."""
    in_run = _gaps_within(layers.names, tokens)
    known = _with_article(gazetteer.find(tokens), in_run, tokens)
    known = known[~tokens.opening[known[:, 0]] | (_lengths(known) >= SHORTEST_AT_OPENING)]
    wholes = np.concatenate([_joined(layers.names, tokens), known[~_cuts(known, in_run)]])
    in_whole = _gaps_within(wholes, tokens)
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

    after_body = tokens.among(BODIES)[gaps[short, 0] - 1]
    pairs = short[is_one_of(JOINERS) | (after_body & is_one_of(JOINERS_OF_BODIES))]
    triples = pairs[:-1][np.diff(pairs) == 1]
    first, last = np.concatenate([pairs, triples]), np.concatenate([pairs + 1, triples + 2])
    return np.column_stack([names[first, 0], names[last, 1]])


def _after_honorifics(names: Spans, tokens: Tokens) -> Spans:
    """The "Dorothy" of "Princess Dorothy"."""
    honorific = tokens.among(HONORIFICS)
    follows = previous(honorific | (previous(honorific) & tokens.among(["."])))
    starts = np.flatnonzero(follows & tokens.capitalised & ~honorific)
    around = np.searchsorted(names[:, 0], starts) - 1
    starts, around = starts[around >= 0], around[around >= 0]
    people = np.column_stack([starts, names[around, 1]])
    return people[_lengths(people) > 0]
