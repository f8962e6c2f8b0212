"""SetExpan's sentences.json: a tokenised sentence a line, with its entity mentions."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, groupby
from typing import Any

from ned_builder.corpus.batch import Batch, Document, Piece
from ned_builder.corpus.readers.extracted import json_records
from ned_builder.corpus.streams import Stream, after_last_line
from ned_builder.wiki.linked_text import LinkedText

SHARD_BYTES = 8_000_000
_ARTICLE_ID = re.compile(rb'"articleId"\s*+:\s*+([^,}]*+)')
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def pieces(stream: Stream) -> Iterator[Piece]:
    for first_line, lines in stream.lines(SHARD_BYTES, _before_last_article):
        yield Piece(partial(_read, stream.path.name, first_line, lines), len(lines) / SHARD_BYTES)


def _before_last_article(held: bytearray) -> int:
    """Where the last article starts, so that none is parted between shards unless it fills one."""
    last_line_end = end = after_last_line(held)
    articles = set()
    while end:
        start = held.rfind(b"\n", 0, end - 1) + 1
        if article := _ARTICLE_ID.search(held, start, end):
            articles.add(bytes(article[1]))
        if len(articles) > 1:
            return end
        end = start
    return last_line_end


def _read(file: str, first_line: int, lines: bytes, batch: Batch) -> None:
    records = json_records(file, first_line, lines, batch)
    for article, group in groupby(
        records, lambda placed: isinstance(placed[1], dict) and placed[1].get("articleId")
    ):
        texts, links, offset = [], [], 0
        for place, record in group:
            try:
                text, mentions = _sentence(record, offset)
            except TypeError, LookupError, AttributeError:
                batch.skip(place, "its `tokens` or `entityMentions` are not as SetExpan writes them")
                continue
            texts.append(text)
            links += mentions
            offset += len(text) + 1
        if texts:
            batch.summary.read["articles"] += 1
            starts, ends, targets = zip(*links, strict=True) if links else ((), (), ())
            title = file if article is None else f"Article {article}"
            batch.add(Document(title, LinkedText("\n".join(texts), starts, ends, targets), is_split=True))


def _sentence(record: dict[str, Any], offset: int) -> tuple[str, list[tuple[int, int, str]]]:
    """The tokens with spaces between them, and each mention as a link to its own words."""
    tokens = record["tokens"] + []
    text = " ".join(tokens)
    if "B-" in text:
        tokens = [_BRACKETS.get(token, token) for token in tokens]
        text = " ".join(tokens)
    mentions = []
    if given := record.get("entityMentions"):
        letters = [0, *accumulate(map(len, tokens))]
        for mention in given:
            first, last = mention["start"], mention["end"]
            if not 0 <= first <= last:
                raise IndexError(first)
            start, end = letters[first] + first, letters[last + 1] + last
            mentions.append((offset + start, offset + end, text[start:end]))
    return text.replace("\n", " "), sorted(mentions)
