"""Advice on a valid sheet: values that may be one, and attributes that add little."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import combinations

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ned_builder.sheets.problems import Problem
from ned_builder.sheets.validation import ParsedSheet, Values

NEARLY_ALWAYS = 0.95
FEWEST_ROWS = 20
# Every value is compared with this many of the commonest, which keeps the time linear.
COMPARED_VALUES = 300
COMPARED_ATTRIBUTES = 40
SHORTEST_WITH_TYPO = 5


def doubtful_values(parsed: ParsedSheet, entities: Sequence[Container[str]]) -> Iterator[Problem]:
    """Values of open vocabularies that may be slips. Two `entities`, such as Gambia and Zambia, are not."""
    for column, attribute in parsed.sheet.schema.attributes.items():
        if attribute.type == "category" and not attribute.values:
            yield from _doubtful_values(parsed, column, entities)


def weak_attributes(parsed: ParsedSheet) -> Iterator[Problem]:
    varied = []
    for column in parsed.values:
        counts = Counter(parsed.values[column])
        del counts[None]
        if counts.total() >= FEWEST_ROWS:
            values, count = counts.most_common(1)[0]
            if count < NEARLY_ALWAYS * counts.total():
                varied.append(column)
                continue
            message = (
                f"nearly constant: {count:,} of {counts.total():,} known cells hold "
                f"{' | '.join(values or ()) or 'n/a'!r}, so it will give few classes."
            )
            yield Problem(message, parsed.sheet.path, column=column, is_error=False)
    for one, other in combinations(varied[:COMPARED_ATTRIBUTES], 2):
        yield from _dependence(parsed, one, other)


def _doubtful_values(
    parsed: ParsedSheet, column: str, entities: Sequence[Container[str]]
) -> Iterator[Problem]:
    uses: Counter[str] = Counter()
    for values, count in Counter(parsed.values[column]).items():
        for value in values or ():
            uses[value] += count
    doubts = {
        value: f"{value!r} is nearly {twin!r}. If they are one value, spell them alike."
        for value, twin in _near_duplicates(uses)
        if not any(value in names and twin in names for names in entities)
    }
    mapped = parsed.sheet.schema.attributes[column].map
    for value in uses:
        parts = re.split(r"\s*[,;/]\s*", value)
        if mapped.get(value, value) != value:
            doubts[value] = f"the schema maps {value!r} to {mapped[value]!r}. Did you mean that?"
        elif len(parts) > 1 and all(part in uses for part in parts):
            doubts[value] = f"{value!r} counts as one value. Did you mean {' | '.join(parts)!r}?"
    for name, held in zip(parsed.names, parsed.values[column], strict=True) if doubts else ():
        for value in held or ():
            if value in doubts:
                yield parsed.sheet.problem(name, column, doubts.pop(value), is_error=False)


def _near_duplicates(uses: Counter[str]) -> Iterator[tuple[str, str]]:
    """Values that differ from a commoner one by accents, punctuation, an article or one letter."""
    earlier: dict[str, str] = {}
    compared: list[str] = []
    for value in sorted(uses, key=lambda value: (-uses[value], value)):
        plain = unicodedata.normalize("NFKD", value.casefold()).removeprefix("the ")
        key = re.sub(r"[^\w+#]", "", plain)
        twin = earlier.get(key)
        if twin is None and len(key) >= SHORTEST_WITH_TYPO and key.isalpha():
            near = process.extractOne(key, compared, scorer=OSA.distance, score_cutoff=1)
            twin = near and earlier[near[0]]
        if twin:
            yield value, twin
        elif key:
            earlier[key] = value
            if len(compared) < COMPARED_VALUES:
                compared.append(key)


def _dependence(parsed: ParsedSheet, one: str, other: str) -> Iterator[Problem]:
    pairs = Counter(zip(parsed.values[one], parsed.values[other], strict=True))
    known = {pair: count for pair, count in pairs.items() if None not in pair}
    forward = _determines(known)
    backward = _determines({(second, first): count for (first, second), count in known.items()})
    if forward or backward:
        cause, effect = (one, other) if forward else (other, one)
        relation = (
            f"it and {effect} nearly determine each other"
            if forward and backward
            else f"it nearly determines {effect}"
        )
        message = f"{relation}, so classes that combine the two will repeat others or be empty."
        yield Problem(message, parsed.sheet.path, column=cause, is_error=False)


def _determines(pairs: dict[tuple[Values, Values], int]) -> bool:
    """Whether the first value predicts the second. A group's first row proves nothing, and is left out."""
    groups, overall = defaultdict(list), Counter[Values]()
    for (cause, effect), count in pairs.items():
        groups[cause].append(count)
        overall[effect] += count
    tested = overall.total() - len(groups)
    if tested < FEWEST_ROWS:
        return False
    wrong = sum(sum(counts) - max(counts) for counts in groups.values()) / tested
    wrong_by_guessing = 1 - max(overall.values()) / overall.total()
    return wrong <= 1 - NEARLY_ALWAYS and wrong < wrong_by_guessing / 4
