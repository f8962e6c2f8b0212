"""The dataset card: README.md, with the configs that `datasets.load_dataset` reads."""

import re
from collections import Counter

from ned_builder.project.tables import PROTOCOLS, SPLITS
from ned_builder.release import layout
from ned_builder.release.catalogue import MODEL_LABELLED, cells_by_provenance, read_catalogue, split_sizes
from ned_builder.release.folder import ReleaseFolder
from ned_builder.release.licences import open_licence, release_licences
from ned_builder.release.manifest import Manifest
from ned_builder.release.pages import render


def card(folder: ReleaseFolder) -> str:
    manifest, entities = folder.manifest, folder.table(layout.ENTITIES)
    cells = cells_by_provenance(entities)
    hub_ids = [
        known.hub_id if (known := open_licence(name)) else "other" for name in release_licences(manifest)
    ]
    values = {
        "manifest": manifest,
        "configs": configs(manifest),
        "hub_licences": list(dict.fromkeys(hub_ids)) or ["unknown"],
        "sizes": {
            (protocol, split): split_sizes(folder, protocol, split)
            for protocol in PROTOCOLS
            for split in SPLITS
        },
        "catalogue": read_catalogue(folder),
        "members": Counter(entities["coarse_class"].to_pylist()),
        "model_labelled": {name: origins[MODEL_LABELLED] for name, origins in cells.items()},
        "provenance": sum(cells.values(), Counter()),
        "open_licence": open_licence,
    }
    return render("card.md", values, text=_plain_text)


def configs(manifest: Manifest) -> str:
    """The card's YAML for each config that has a file. The first is the default."""
    lines = ["configs:"]
    for config, files in layout.CONFIGS.items():
        if present := {split: name for split, name in files.items() if name in manifest.files}:
            lines += [f"- config_name: {config}", *["  default: true"] * (len(lines) == 1), "  data_files:"]
            lines += [f"  - split: {split}\n    path: {name}" for split, name in present.items()]
    return "\n".join(lines)


def _plain_text(text: str) -> str:
    """People's text stays text in Markdown, and in one table cell."""
    escaped = re.sub(r"[\\`*\[\]|#~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;")
