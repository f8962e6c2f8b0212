from pydantic import PositiveInt

from ned_builder.project.toml_files import Table


class ReleaseParameters(Table):
    contexts: PositiveInt = 50
