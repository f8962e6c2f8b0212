"""A stage, the stamp that it leaves, and whether that stamp is still good."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ned_builder.errors import NedError
from ned_builder.files import files_under, fingerprint
from ned_builder.project.folder import Dataset
from ned_builder.project.toml_files import Table

NOT_BUILT = "not built"


@dataclass(frozen=True)
class Stamp:
    """What an output was made from. `configured` is what ned.toml said then, before any option."""

    fingerprint: str
    version: int
    parameters: dict[str, Any]
    configured: dict[str, Any]
    inputs: dict[str, str]
    sizes: dict[str, int]
    summary: dict[str, Any]


@dataclass(frozen=True)
class Stage[P: Table]:
    name: str
    command: str
    version: int
    """Raised whenever the same inputs and parameters would give another output."""
    outputs: tuple[str, ...]
    """Files and folders directly under build/<dataset>/."""
    configured: Callable[[Dataset], P]
    needs: Callable[[P], Sequence[Stage[Any]]] = lambda parameters: ()
    checksums: Callable[[Dataset, P], dict[str, str]] = lambda dataset, parameters: {}
    """Checksums of the inputs that no stage makes, by a name that a message can show."""
    ignores: tuple[str, ...] = ()
    """Parameters that leave this stage's output as it is."""

    def stamp_path(self, dataset: Dataset) -> Path:
        return dataset.build / "stamps" / f"{self.name}.json"

    def stamp(self, dataset: Dataset) -> Stamp | None:
        try:
            return Stamp(**json.loads(self.stamp_path(dataset).read_bytes()))
        except FileNotFoundError, ValueError, TypeError:
            return None

    def parameters(self, dataset: Dataset) -> P:
        """What `run` and later stages go by: the last build's options, unless ned.toml has changed since."""
        configured, stamp = self.configured(dataset), self.stamp(dataset)
        if stamp is None:
            return configured
        now = configured.model_dump(mode="json")
        kept = {key: stamp.parameters.get(key) for key in now if stamp.configured.get(key) == now[key]}
        return configured.changed(**kept)

    def inputs(self, dataset: Dataset, parameters: P) -> dict[str, str]:
        stamps = {stage.name: stage.stamp(dataset) for stage in self.needs(parameters)}
        earlier = {name: stamp.fingerprint for name, stamp in stamps.items() if stamp}
        return earlier | self.checksums(dataset, parameters)

    def fingerprint(self, inputs: dict[str, str], parameters: P) -> str:
        return fingerprint(self.name, self.version, inputs, self._relevant(parameters))

    def sizes(self, folder: Path) -> dict[str, int]:
        files = (file for output in self.outputs for file in files_under(folder / output))
        return {file.relative_to(folder).as_posix(): file.stat().st_size for file in files}

    def why_stale(self, dataset: Dataset, parameters: P) -> str | None:
        """Why this stage's own output would have to be made again; None when it is up to date."""
        stamp = self.stamp(dataset)
        if stamp is None:
            return NOT_BUILT
        if stamp.version != self.version:
            return "made by another version of ned-builder"
        changed = (
            _differing(stamp.sizes, self.sizes(dataset.build))
            or [
                key for key, value in self._relevant(parameters).items() if stamp.parameters.get(key) != value
            ]
            or _differing(stamp.inputs, self.inputs(dataset, parameters))
        )
        more = f" and {len(changed) - 3} more" if len(changed) > 3 else ""
        return f"{', '.join(changed[:3])}{more} changed" if changed else None

    def require(self, dataset: Dataset) -> Stamp:
        """Return the stamp of an output that is up to date, or name the command that makes one."""
        parameters = self.parameters(dataset)
        for stage in self.needs(parameters):
            stage.require(dataset)
        stamp, reason = self.stamp(dataset), self.why_stale(dataset, parameters)
        if stamp and not reason:
            return stamp
        fault = f"is out of date ({reason})" if stamp else "has not been built"
        raise NedError(
            f"{dataset.build / self.outputs[0]} {fault}. "
            f"Run {dataset.command(self.command)}, or {dataset.command('run')} for every stage."
        )

    def _relevant(self, parameters: P) -> dict[str, Any]:
        return parameters.model_dump(mode="json", exclude=set(self.ignores))


def _differing(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    return sorted(key for key in before.keys() | now.keys() if before.get(key) != now.get(key))
