"""TOML files as typed objects, with errors that name the file, the key and the nearest valid key."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from ned_builder.errors import NedError, did_you_mean
from ned_builder.text_files import read_text

MAX_TOML_BYTES = 4_000_000


class Table(BaseModel):
    """A TOML table. It is frozen, and an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, data: Any) -> Any:
        if isinstance(data, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in data:
                if key not in known:
                    remedy = did_you_mean(key, known) or f" The keys here are: {', '.join(known)}."
                    raise ValueError(f"unknown key {key!r}.{remedy}")
        return data

    def changed(self, **options: Any) -> Self:
        """Return a checked copy with the options that were given; None keeps the present value."""
        given = {key: value for key, value in options.items() if value is not None}
        return checked(type(self), self.model_dump(by_alias=True) | given, "Options")


def read_toml[T: Table](path: Path, layout: type[T]) -> T:
    if path.stat().st_size > MAX_TOML_BYTES:
        raise NedError(f"{path} is over the limit of {MAX_TOML_BYTES:,} bytes for a TOML file. Shorten it.")
    try:
        data = tomllib.loads(read_text(path))
    except ValueError as error:
        raise NedError(f"{path} is not valid TOML: {error}. Mend that line.") from None
    except RecursionError:
        raise NedError(f"{path} nests its values too deeply. Flatten them.") from None
    return checked(layout, data, str(path))


def checked[T: Table](layout: type[T], data: Mapping[str, Any], origin: str) -> T:
    try:
        return layout.model_validate(data)
    except ValidationError as error:
        raise NedError("\n".join(_describe(origin, fault) for fault in error.errors())) from None


def _describe(origin: str, fault: Mapping[str, Any]) -> str:
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in fault["loc"])
    place = f"{origin}, at {key.lstrip('.')}" if key else origin
    if fault["type"] == "value_error":
        return f"{place}: {fault['ctx']['error']}"
    if fault["type"] == "missing":
        return f"{place}: this key is missing. Add it."
    expected = fault["msg"].replace("Input should", "it should").replace("a valid tuple", "a list in [ ]")
    return f"{place}: {expected}, not {fault['input']!r:.80}."
