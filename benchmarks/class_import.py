"""Time the list reader beside mwparserfromhell, and `import-classes` and `sheets prefill` as commands.

The coverage of each attribute is printed too. With --evidence, a seeded draw of list pages and of prefilled
cells is written beside its wikitext, for judging what was found and what is right.
"""

import argparse
import bz2
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import mwparserfromhell

from benchmarks.timing import NED_BUILD, machine, measure
from ned_builder.classes.corpus_pages import CorpusPages
from ned_builder.classes.listed import from_list
from ned_builder.project.folder import Project
from ned_builder.project.schema import MemberSource
from ned_builder.project.starter import init_project
from ned_builder.sheets.history import History
from ned_builder.wiki import dumps
from ned_builder.wiki.infobox_fields import infobox_fields
from ned_builder.wiki.list_page import parse_list_page
from ned_builder.wiki.lists import list_entries
from ned_builder.wiki.site import ENGLISH

CLASSES = ("books", "universities", "video_games")
DRAWN_PAGES, DRAWN_CELLS = 20, 100
CHARACTERS = """
members = [{ category = "Characters" }]
[attributes]
gender = { infobox = "gender", values = ["female", "male"] }
status = { infobox = "status" }
occupation = { infobox = "occupation", multiple = true }
loyalties = { infobox = "loyalties", multiple = true }
eye = { infobox = "eye" }
"""


def our_names(page: dumps.Page) -> list[str]:
    source = MemberSource.model_validate({"list": page.title})
    entries, _ = list_entries(parse_list_page(page.wikitext), page.title, source)
    return [member.name for member in from_list([(entry.name, entry.values) for entry in entries], {})]


def peer_names(page: dumps.Page) -> list[str]:
    """Less than the whole job: every link, with no grid and no choice of a column."""
    return [str(link.title) for link in mwparserfromhell.parse(page.wikitext).ifilter_wikilinks()]


def cpu_seconds(read: Callable[[dumps.Page], list[str]], pages: list[dumps.Page]) -> float:
    start = time.process_time()
    for page in pages:
        read(page)
    return time.process_time() - start


def prefilled(project: Project, dump: Path, classes: tuple[str, ...], rng: random.Random) -> list[str]:
    """Fill empty sheets, print times and coverage, and return a draw of the cells."""
    command = (*NED_BUILD, "-C", project.root)
    measure(*command, "ingest", dump.resolve())
    print(f"\n{dump.name}: import-classes {measure(*command, 'import-classes', *classes)}; ", end="")
    print(f"sheets prefill {measure(*command, 'sheets', 'prefill', *classes)}\n")
    print("| Class | Attribute | Members | Filled |\n|---|---|---|---|")
    drawn = []
    for name in classes:
        rows, attributes = History.read(project, name).rows, project.schema(name).attributes
        for key in (key for key, attribute in attributes.items() if attribute.infobox):
            filled = sum(key in row.cells for row in rows.values())
            print(f"| {name} | {key} | {len(rows)} | {filled} ({filled / len(rows):.0%}) |")
        infoboxes = CorpusPages(project.dataset()).infoboxes({row.page for row in rows.values()})
        cells = [(row, key) for row in rows.values() for key in row.cells]
        for row, key in rng.sample(cells, min(DRAWN_CELLS, len(cells))):
            fields = infobox_fields(infoboxes[row.page])
            written = [
                " ".join(fields[field].split()) for field in attributes[key].infobox if field in fields
            ]
            drawn.append("\t".join([name, row.page, key, row.cells[key].value, *written]))
    return drawn


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("list_pages", "sample_dump", "fandom_export"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--evidence", type=Path, metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    xml = bz2.decompress(options.list_pages.read_bytes())
    pages = [dumps.read_page(page, ENGLISH) for page in dumps.split_pages(xml)]
    ours, theirs = cpu_seconds(our_names, pages), cpu_seconds(peer_names, pages)
    print(f"{machine()}\n\n{len(pages)} list pages: {ours:.2f} CPU s; ", end="")
    print(f"mwparserfromhell, links only: {theirs:.2f} CPU s ({theirs / ours:.1f}x)")
    rng, evidence = random.Random(options.seed), {}
    for number, page in enumerate(rng.sample(pages, min(DRAWN_PAGES, len(pages))), 1):
        evidence[f"list-{number:02}.txt"] = [page.title, *our_names(page), "", page.wikitext]
    with tempfile.TemporaryDirectory() as folder:
        wiki, fandom = init_project(Path(folder, "wiki")), init_project(Path(folder, "fandom"), empty=True)
        for name in wiki.schema_names:
            wiki.sheet_path(name).unlink()
        fandom.schema_path("characters").write_text(CHARACTERS, encoding="utf-8")
        evidence["cells.tsv"] = prefilled(wiki, options.sample_dump, CLASSES, rng)
        evidence["cells.tsv"] += prefilled(fandom, options.fandom_export, ("characters",), rng)
    if options.evidence:
        options.evidence.mkdir(parents=True, exist_ok=True)
        for name, lines in evidence.items():
            (options.evidence / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
