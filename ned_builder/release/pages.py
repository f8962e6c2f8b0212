"""The templates of the dataset card and the report."""

from collections.abc import Callable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(template: str, values: dict[str, Any], **filters: Callable[[Any], str]) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=template.endswith(".html"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"number": "{:,.0f}".format, **filters}
    return environment.get_template(template).render(values)
