"""A project of four short books about invented towns, and a sheet of those towns."""

import random
from itertools import product

from ned_builder.files import file_sha256, files_under
from ned_builder.project.starter import init_project

STEMS = ["Ash", "Birch", "Elm", "Oak", "Thorn", "Wil", "Hart", "Lang"]
TOWNS = ["".join(parts) for parts in product(STEMS, ["", "en", "ing"], ["ford", "ton", "bury", "wick"])]
SENTENCES = [
    "The mayor of {} was born in {}.",
    "They walked from {} to {}.",
    "She left {} for {} in the spring.",
]
OUTPUTS = ("corpus", "mentions", "candidates.parquet", "samples", "release")


def towns_project(folder, settings=""):
    """Each book is a source of its own, and so a shard."""
    rng = random.Random(0)
    books = [f"book{number}.txt" for number in range(4)]
    header = f"[datasets.wiki]\nsources = {books}\nlicence = 'public domain'\nsamples.max_classes = 12\n"
    project = init_project(folder, empty=True, settings=header + settings)
    for book in books:
        pairs = ((town, rng.choice(TOWNS)) for town in TOWNS * 3)
        (folder / book).write_text("\n\n".join(rng.choice(SENTENCES).format(*pair) for pair in pairs))
    project.schema_path("towns").write_text("[attributes]\nshire = {}\nis_walled = { type = 'boolean' }\n")
    rows = (f"{town},{rng.choice(['North', 'South'])},{rng.choice(['yes', 'no'])}\n" for town in TOWNS)
    project.sheet_path("towns").write_text("entity,shire,is_walled\n" + "".join(rows))
    return project.dataset()


def output_checksums(root, outputs=OUTPUTS):
    build = root / "build" / "wiki"
    return {str(f.relative_to(build)): file_sha256(f) for name in outputs for f in files_under(build / name)}
