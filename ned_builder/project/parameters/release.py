from datetime import date

from pydantic import Field

from ned_builder.project.toml_files import Table


class ReleaseParameters(Table):
    contexts: int = Field(default=50, ge=1, le=10_000)
    # For the dataset card and Croissant. `licence` covers the labels and samples; each source has its own.
    licence: str | None = None
    creator: str | None = None
    url: str | None = None
    published: date | None = None
