"""The reference's rules: from spaCy's analysis of a sentence to its chunks, phrases and names."""

import re
from calendar import month_name
from collections.abc import Container, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Token

Range = tuple[int, int]

NOUNS = {"NOUN", "PROPN"}
FUNCTION_WORDS = {"ADP", "AUX", "CCONJ", "DET", "INTJ", "PART", "PRON", "SCONJ"}
BREAKS = FUNCTION_WORDS | {"PUNCT", "SPACE", "SYM"}
LANGUAGES_THAT_CAPITALISE_NOUNS = {"de", "lb"}

POSSESSIVES = {"'s", "’s", "'S", "’S", "'", "’"}
QUANTITIES = re.compile(
    r"many|much|more|most|few|fewer|less|least|several|other|such|own|same|only|enough|various|numerous", re.I
)
PARTICLES = re.compile(r"&|v[ao]n|de[lnrs]?|della|d[aiou]|dos|l[ae]|y|bin|ibn|[ae]l|ben|te[nr]|zu")
NOUN_ROLES = {"nsubj", "nsubjpass", "dobj", "pobj"}
NEVER_A_NOUN = re.compile(
    rf"{QUANTITIES.pattern}|first|second|third|\w+[fnrx]th|last|latter|former|little|"
    r"particular|general|common|short|early|late|etc|\w+(ing|ed|est)|\w?\w",
    re.I,
)
MONTHS = set(month_name)
MODEL_NUMBER = re.compile(r"\d{1,3}|\d\.\d")


class Word(NamedTuple):
    text: str
    pos: str
    head: int
    spaced: bool
    capital: bool
    """It has a capital that its place in the sentence does not explain."""


class Sentence:
    """Each method gives ranges of spaCy's tokens."""

    def __init__(self, doc: Doc, openings: Container[int]) -> None:
        """`openings` are the character offsets at which any word would take a capital."""
        self.words: list[Word] = []
        after_stop = False
        for token in doc:
            text = token.text
            telling = text[1:] if after_stop or token.idx in openings else text
            capital = telling != telling.lower()
            self.words.append(
                Word(text, _part_of_speech(token), token.head.i, bool(token.whitespace_), capital)
            )
            after_stop = text == "." or (after_stop and not text[0].isalnum())
        self.capitals_mark_names = doc.lang_ not in LANGUAGES_THAT_CAPITALISE_NOUNS
        parsed = doc.vocab.get_noun_chunks is not None and doc.has_annotation("DEP")
        self.noun_chunks = [(chunk.start, chunk.end) for chunk in doc.noun_chunks] if parsed else None

    def chunks(self) -> Iterator[Range]:
        for start, end in self._stray_nouns([]) if self.noun_chunks is None else self.noun_chunks:
            kept = [i for i in range(start, end) if self.words[i].pos not in BREAKS]
            if kept and self.words[end - 1].pos != "PRON":
                yield kept[0], kept[-1] + 1

    def phrases(self) -> Iterator[Range]:
        chunks = self.noun_chunks or []
        for chunk in sorted([*chunks, *self._stray_nouns(chunks)]):
            for start, end in _runs([not self._breaks_phrase(i) for i in range(*chunk)], chunk[0]):
                while end > start and not self._ends_phrase(end - 1):
                    end -= 1
                while start < end and not self._starts_phrase(start):
                    start += 1
                if start < end:
                    yield start, end

    def names(self) -> Iterator[Range]:
        in_name = [self._is_name_word(i) for i in range(len(self.words))]
        for (_, start), (end, _) in pairwise(list(_runs(in_name))):
            if self._links_name(start, end):
                in_name[start:end] = [True] * (end - start)
        for start, end in _runs(in_name):
            run = self.words[start:end]
            is_adjective = run[-1].pos == "ADJ" and not any(word.pos == "PROPN" for word in run)
            if not is_adjective and not all(word.pos in FUNCTION_WORDS for word in run):
                yield start, end + self._is_model_number(end)

    def _stray_nouns(self, chunks: list[Range]) -> Iterator[Range]:
        """Nouns outside every chunk, with the adjectives before them."""
        free = [
            word.pos in NOUNS or word.pos == "ADJ" or self._is_joined(i) for i, word in enumerate(self.words)
        ]
        for start, end in chunks:
            free[start:end] = [False] * (end - start)
        return (run for run in _runs(free) if any(word.pos in NOUNS for word in self.words[slice(*run)]))

    def _is_hyphen(self, i: int) -> bool:
        inside = 0 < i < len(self.words) - 1 and self.words[i].text == "-"
        return inside and not self.words[i - 1].spaced and not self.words[i].spaced

    def _is_joined(self, i: int) -> bool:
        """It is part of a hyphenated word."""
        return self._is_hyphen(i) or self._is_hyphen(i - 1) or self._is_hyphen(i + 1)

    def _breaks_phrase(self, i: int) -> bool:
        word = self.words[i]
        if self._is_hyphen(i) or word.text == "&":
            return False
        if word.text in POSSESSIVES or not any(map(str.isalnum, word.text)):
            return True
        return word.pos in BREAKS and not self._is_joined(i) and not self._is_name_word(i)

    def _ends_phrase(self, i: int) -> bool:
        word = self.words[i]
        is_noun = word.pos in NOUNS and any(map(str.isalpha, word.text))
        return is_noun or (word.pos not in {"ADJ", *BREAKS} and word.capital) or self._is_model_number(i)

    def _starts_phrase(self, i: int) -> bool:
        word = self.words[i]
        if not any(map(str.isalnum, word.text)):
            return False
        is_quantity = word.pos in {"NUM", "ADV"} or QUANTITIES.fullmatch(word.text)
        return not is_quantity or word.capital or self._is_hyphen(i + 1)

    def _is_name_word(self, i: int) -> bool:
        word = self.words[i]
        if word.text in POSSESSIVES or (word.text == "I" and word.pos == "PRON"):
            return False
        if word.pos == "PROPN" and word.text[0].isalpha() and not word.text.islower():
            return True
        return self.capitals_mark_names and (word.capital or self._opens_name(i))

    def _opens_name(self, i: int) -> bool:
        """It is the first word of "Northern Ireland is ...", whose capital proves nothing."""
        word = self.words[i]
        if not (word.text[0].isupper() and word.pos in {"ADJ", "NOUN"}) or QUANTITIES.fullmatch(word.text):
            return False
        return any(after.capital and after.pos == "PROPN" for after in self.words[i + 1 : i + 2])

    def _links_name(self, start: int, end: int) -> bool:
        """These words lie within one name, as in Tik-Tok, Port-au-Prince and Ludwig van Beethoven."""
        if not any(word.spaced for word in self.words[start - 1 : end]):
            return self._is_hyphen(start) and self._is_hyphen(end - 1)
        return all(PARTICLES.fullmatch(self.words[i].text) or self._is_hyphen(i) for i in range(start, end))

    def _is_model_number(self, i: int) -> bool:
        """It is the number in Apollo 11 or Xbox 360."""
        if not (0 < i < len(self.words) and MODEL_NUMBER.fullmatch(self.words[i].text)):
            return False
        attached = self.words[i].head == i - 1 and not self._is_hyphen(i + 1)
        return attached and self._is_name_word(i - 1) and self.words[i - 1].text not in MONTHS


def _part_of_speech(token: Token) -> str:
    """Taggers go by the ending of a word that they do not know: "arsenic" an adjective, "tungsten" a verb."""
    pos = token.pos_
    if pos not in {"ADJ", "VERB", "X"} or not token.is_alpha or NEVER_A_NOUN.fullmatch(token.text):
        return pos
    before, after = token.doc[max(token.i - 1, 0) : token.i], token.doc[token.i + 1 : token.i + 2]
    if "-" in (before.text, after.text) or any(word.pos_ in {"ADJ", *NOUNS} for word in after):
        return pos
    in_list = token.dep_ == "conj" and token.head.pos_ in NOUNS and before.text in {",", "and", "or"}
    after_preposition = any(word.pos_ == "ADP" and word.lower_ not in {"to", "as"} for word in before)
    modifies_later_word = token.head.i > token.i and token.head.pos_ in NOUNS
    has_object = any(child.dep_ in NOUN_ROLES for child in token.children)
    is_noun = token.dep_ in NOUN_ROLES or in_list or (after_preposition and not modifies_later_word)
    return "NOUN" if is_noun and not has_object else pos


def _runs(flags: list[bool], start: int = 0) -> Iterator[Range]:
    for flag, run in groupby(flags):
        end = start + len(list(run))
        if flag:
            yield start, end
        start = end
