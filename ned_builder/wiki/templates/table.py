"""Which rule renders a template: a pattern of table.toml, or a function."""

import fnmatch
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from importlib.resources import files

from ned_builder.wiki.templates import convert, dates, logic, words
from ned_builder.wiki.templates.call import Call, Rule

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def silent(call: Call) -> str:
    """The rule of footnotes, banners, icons and whatever else adds no words to a sentence."""
    return ""


@lru_cache(maxsize=20_000)
def find_rule(name: str) -> Rule | None:
    by_name, by_wildcard = _rules()
    return by_name.get(name) or next((rule for matches, rule in by_wildcard if matches.match(name)), None)


@cache
def _rules() -> tuple[dict[str, Rule], list[tuple[re.Pattern[str], Rule]]]:
    by_name: dict[str, Rule] = {}
    by_wildcard = []
    for listed, rule in _listed_rules():
        names = re.split(r",\s+", listed.strip())
        by_name |= dict.fromkeys(names, rule)
        if wildcards := [fnmatch.translate(name) for name in names if "*" in name and name != "*"]:
            by_wildcard.append((re.compile("|".join(wildcards)), rule))
    return by_name, by_wildcard


def _listed_rules() -> Iterator[tuple[str, Rule]]:
    table = tomllib.loads(files(__package__).joinpath("table.toml").read_text(encoding="utf-8"))
    for names in table["silent"].values():
        yield names, silent
    for names, patterns in table["shown"].items():
        choices = [patterns] if isinstance(patterns, str) else patterns
        yield names, partial(_first_filled, [_PLACEHOLDER.split(pattern) for pattern in choices])
    for module in (convert, dates, logic, words):
        yield from module.RULES.items()


def _first_filled(patterns: Sequence[list[str]], call: Call) -> str | None:
    """The first pattern whose arguments are all given. A pattern is text and argument names in turn."""
    for pattern in patterns:
        parts = pattern.copy()
        for position in range(1, len(parts), 2):
            values = (call.arguments.get(name, "") for name in parts[position].split("|"))
            parts[position] = next((value for value in values if value.strip()), "")
        if all(parts[1::2]):
            return "".join(parts)
    return None
