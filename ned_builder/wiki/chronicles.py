"""Lists whose bullets are dated sentences, such as "May 1950 – Rain from [[Storm Ada]] floods the coast"."""

from collections import Counter
from collections.abc import Sequence

from ned_builder.wiki.cells import read_items
from ned_builder.wiki.entry_names import LEADING_DATE, Name, linked_name

FEWEST_WORDS = 10


def chronicle_names(bullets: Sequence[str]) -> list[list[Name]] | None:
    """The name in each bullet, which only a link can mark. None if the list is no chronicle."""
    told: list[list[Name]] = []
    openers: set[Name] = set()
    opened, sentences = [], 0
    for wikitext in bullets:
        names, opener = [], []
        for item in read_items(wikitext)[:1]:
            if date := LEADING_DATE.match(item.text):
                sentences += item.text.count(" ", date.end()) >= FEWEST_WORDS
            start = date.end() if date else 0
            links = [link for link in item.links if link.start >= start]
            names = [linked_name(item.text, link) for link in links]
            opener = names[:1] if links and not item.text[start : links[0].start].strip('"“') else []
        told.append(names)
        opened.append(opener)
        openers.update(opener)
    if sentences * 2 <= len(bullets):
        return None
    # Where names start alike, they are known in the middle of a sentence too.
    counts = Counter(map(_kind, openers))
    kinds = {kind for kind, count in counts.items() if count > max(1, len(openers) / 10)}
    if sum(counts[kind] for kind in kinds) * 2 <= len(openers):
        return opened
    return [[name for name in names if _kind(name) in kinds][:1] for names in told]


def _kind(name: Name) -> str:
    return name.label.partition(" ")[0]
