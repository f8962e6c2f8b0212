"""A semantic class in words: "Companies, not in Japan"."""

from ned_builder.project.schema import NO
from ned_builder.samples.value_sets import Value, Values
from ned_builder.sheets.members import CoarseClass


def title_of(coarse: CoarseClass) -> str:
    return coarse.schema.title or coarse.name.replace("_", " ").capitalize()


def describe(coarse: CoarseClass, liked: Values, disliked: Values) -> str:
    parts = [title_of(coarse), *(_phrase(coarse, value) for value in liked)]
    dislikes = [_phrase(coarse, value) for value in disliked]
    if len(dislikes) == 1 and not dislikes[0].startswith("not "):
        parts.append(f"not {dislikes[0]}")
    elif dislikes:
        parts.append(f"except those {' and '.join(dislikes)}")
    return ", ".join(parts)


def _phrase(coarse: CoarseClass, value: Value) -> str:
    attribute = coarse.schema.attributes[value.attribute]
    words = value.attribute.removeprefix("is_").replace("_", " ")
    if attribute.type == "boolean":
        return ("not " if value.value == NO else "") + (attribute.phrase or words)
    template = attribute.phrase or f"with {words}"
    return template.replace("{}", value.value) if "{}" in template else f"{template} {value.value}"
