"""What the two extractors have in common."""

from typing import NamedTuple, Protocol

from ned_builder.candidates.spans import Spans
from ned_builder.candidates.tokens import Tokens


class Layers(NamedTuple):
    """What an extractor finds. Within a layer the spans are in order and do not overlap."""

    chunks: Spans
    """Noun chunks without pronouns and determiners."""
    phrases: Spans
    """Noun chunks cut at possessives and punctuation, and without quantities."""
    names: Spans
    """Unbroken runs of the words of a name."""


class Extractor(Protocol):
    def __call__(self, tokens: Tokens) -> Layers: ...
