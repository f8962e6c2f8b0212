"""A coarse class's schema: where its members come from, and its attributes."""

from bisect import bisect_right
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ned_builder.project.toml_files import Table

ENTITY_COLUMN = "entity"
OPTIONAL_COLUMNS = ("aliases", "page", "exclude", "source", "notes")
UNSURE = "?"
NOT_APPLICABLE = "n/a"
SEPARATOR = "|"
YES, NO = "yes", "no"
# Each kind of member source, and the other keys that it takes.
SOURCE_KEYS = {
    "list": ("column", "section", "skip_section", "level", "headings"),
    "category": ("depth",),
    "infobox": (),
    "file": ("column",),
    "setexpan": (),
}

OneOrMore = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]


class MemberSource(Table):
    """One place that lists members."""

    list_page: str | None = Field(default=None, alias="list")
    category: str | None = None
    infobox: str | None = None
    file: str | None = None
    setexpan: str | None = None
    column: OneOrMore = ()
    section: OneOrMore = ()
    skip_section: OneOrMore = ()
    level: int | None = Field(default=None, ge=1, le=9)
    headings: bool = False
    depth: int = Field(default=0, ge=0, le=10)

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if len(self._origins) != 1:
            raise ValueError("give exactly one of list, category, infobox, file and setexpan.")
        for key in sorted(self.model_dump(exclude_defaults=True, by_alias=True).keys() - {self.kind}):
            if key not in SOURCE_KEYS[self.kind]:
                raise ValueError(f"`{key}` means nothing beside `{self.kind}`. Remove it.")
        if sum(map(bool, (self.column, self.level, self.headings))) > 1:
            raise ValueError("`column` takes a table, `level` bullets and `headings` headings. Keep one.")
        return self

    @property
    def _origins(self) -> list[tuple[str, str]]:
        given = (self.list_page, self.category, self.infobox, self.file, self.setexpan)
        return [(kind, name) for kind, name in zip(SOURCE_KEYS, given, strict=True) if name and name.strip()]

    @property
    def kind(self) -> str:
        return self._origins[0][0]

    @property
    def name(self) -> str:
        return self._origins[0][1].strip()

    def __str__(self) -> str:
        return f"{self.kind} {self.name!r}"


class Attribute(Table):
    type: Literal["category", "boolean", "year"] = "category"
    description: str = ""
    phrase: str = ""
    values: tuple[str, ...] = ()
    definitions: dict[str, str] = Field(default_factory=dict)
    multiple: bool = False
    bins: tuple[int, ...] = ()
    infobox: OneOrMore = ()
    columns: OneOrMore = ()
    wikidata: str | None = Field(default=None, pattern=r"^P\d+$")
    map: dict[str, str] = Field(default_factory=dict)
    take: Literal["first", "last"] | None = None

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.type != "category" and (self.values or self.multiple):
            raise ValueError(f"a {self.type} attribute takes neither `values` nor `multiple`. Remove them.")
        if (self.type == "year") != bool(self.bins):
            raise ValueError('`type = "year"` and `bins` go together, as in bins = [1900, 1950].')
        if list(self.bins) != sorted(set(self.bins)):
            raise ValueError("`bins` must ascend. List the first year of each era once, in order.")
        if len({value.casefold() for value in self.values}) < len(self.values):
            raise ValueError("`values` holds one value twice. Remove the repeat.")
        for value in self.values:
            if value.strip().casefold() in ("", UNSURE, NOT_APPLICABLE) or SEPARATOR in value:
                raise ValueError(f"{value!r} has a meaning of its own in a sheet. Rename this value.")
        return self

    @property
    def vocabulary(self) -> tuple[str, ...]:
        """The values that a cell may hold; empty for years and open vocabularies."""
        return (YES, NO) if self.type == "boolean" else self.values

    @property
    def has_sources(self) -> bool:
        return bool(self.columns or self.infobox or self.wikidata)

    def era(self, year: int) -> str:
        """The value that samples use for a year."""
        position = bisect_right(self.bins, year)
        if position == 0:
            return f"before {self.bins[0]}"
        if position == len(self.bins):
            return f"{self.bins[-1]} or later"
        return f"{self.bins[position - 1]} to {self.bins[position] - 1}"


class Schema(Table):
    title: str = ""
    description: str = ""
    members: tuple[MemberSource, ...] = ()
    attributes: dict[str, Attribute] = Field(default_factory=dict)

    @field_validator("attributes")
    @classmethod
    def _distinct_columns(cls, attributes: dict[str, Attribute]) -> dict[str, Attribute]:
        taken = {ENTITY_COLUMN, *OPTIONAL_COLUMNS}
        for name in attributes:
            if name.casefold() in taken:
                raise ValueError(f"a sheet already has a column {name!r}. Rename this attribute.")
            taken.add(name.casefold())
        return attributes
