"""The `report` command."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from ned_builder.errors import NedError
from ned_builder.files import write_text
from ned_builder.project.tables import PROTOCOLS, SPLITS
from ned_builder.release import layout
from ned_builder.release.catalogue import MODEL_LABELLED, cells_by_provenance, read_catalogue
from ned_builder.release.destination import require_outside
from ned_builder.release.folder import ReleaseFolder
from ned_builder.release.pages import render
from ned_builder.release.report import paper, statistics
from ned_builder.release.report.classes import ClassSamples, read_classes
from ned_builder.release.report.results import read_results
from ned_builder.runner.collector import paused_collector
from ned_builder.runner.summary import Summary


@paused_collector()
def write_report(release: Path, out: Path, results: Path | None = None) -> Summary:
    """`results` is a folder of <protocol>.json; by default, the one beside the release."""
    folder = ReleaseFolder(release)
    require_outside(folder.path, out)
    if out.is_dir():
        out /= "report.html"
    if out.exists() and out.suffix.lower() not in (".html", ".htm"):
        raise NedError(f"{out} is not a web page, and is not written over. Name a file that ends in .html.")
    if results and not results.is_dir():
        raise NedError(
            f"{results} is not a folder. Name the one with strict.json, such as build/wiki/results."
        )
    manifest, catalogue, entities = folder.manifest, read_catalogue(folder), folder.table(layout.ENTITIES)
    classes = {protocol: read_classes(folder, protocol) for protocol in PROTOCOLS}
    provenance = sum(cells_by_provenance(entities).values(), Counter[str]())
    corpus = manifest.stages.get("corpus")
    shared = {
        "Annotated entities": len(entities),
        "Attribute values": provenance.total(),
        "Candidates": manifest.counts.get(layout.CANDIDATES),
        "Corpus sentences": corpus and corpus.wrote.get("sentences"),
    }
    scores = {
        protocol: read_results(
            (results or folder.path.parent / "results") / f"{protocol}.json", manifest.hash
        )
        for protocol in PROTOCOLS
    }
    granularity = {protocol: statistics.granularity(listed) for protocol, listed in classes.items()}
    values = {
        "manifest": manifest,
        "protocols": PROTOCOLS,
        "splits": SPLITS,
        "paper_sizes": paper.SIZES,
        "sizes": {protocol: shared | statistics.sizes(listed) for protocol, listed in classes.items()},
        "granularity": granularity,
        "tallest": max((bar.total() for bars in granularity.values() for bar in bars.values()), default=1),
        "grains": sorted({found.granularity for listed in classes.values() for found in listed}),
        "leakage": {protocol: statistics.leakage(listed) for protocol, listed in classes.items()},
        "twin_similarity": statistics.TWIN_SIMILARITY,
        "coverage": statistics.coverage(catalogue, entities, classes),
        "provenance": provenance,
        "model_labelled": provenance[MODEL_LABELLED],
        "results": scores,
        "titles": {name: coarse.title for name, coarse in catalogue.items()},
        "browser_data": _browser_data(classes),
    }
    write_text(out, render("report.html", values))
    summary = Summary(notes=[f"The report is {out}."])
    for protocol, listed in classes.items():
        summary.read[f"{protocol} samples"] = sum(found.samples for found in listed)
        summary.dropped["results of another release"] += len(scores[protocol].outdated)
    summary.read["results"] = sum(len(table.scores) for table in scores.values())
    return summary


def _browser_data(classes: dict[str, list[ClassSamples]]) -> str:
    """JSON for a script element, with each name stored once. With no "<", no text can end that element."""
    numbers: dict[str, int] = {}

    def numbered(names: list[str]) -> list[int]:
        return [numbers.setdefault(name, len(numbers)) for name in names]

    def entry(found: ClassSamples) -> dict[str, Any]:
        return vars(found) | {
            "positives": numbered(found.positives),
            "negatives": numbered(found.negatives),
            "queries": [
                (sample_id, numbered(liked), numbered(disliked), int(ambiguous))
                for sample_id, liked, disliked, ambiguous in found.queries
            ],
        }

    entries = {protocol: list(map(entry, listed)) for protocol, listed in classes.items()}
    return json.dumps({"classes": entries, "names": list(numbers)}, separators=(",", ":")).replace(
        "<", r"\u003c"
    )
