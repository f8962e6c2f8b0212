"""Three jobs as the manual describes them, each from an empty folder and through commands alone."""

import gzip
import json
import random
from pathlib import Path

import openpyxl
import pandas
import pytest
from click.testing import CliRunner

import ned_builder
from ned_builder.cli import main
from tests.pipeline.towns import SENTENCES, TOWNS
from tests.sheets.helpers import read_rows, write_rows

SHIRES = {town: random.Random(town).choice(["North", "South", "West"]) for town in TOWNS}
EXPORT = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.6/" version="0.6" xml:lang="en">
<siteinfo><sitename>Shire Wiki</sitename><namespaces><namespace key="0" /></namespaces></siteinfo>
{}</mediawiki>"""
PAGE = "<page><title>{}</title><ns>0</ns><id>{}</id><revision><text>{}</text></revision></page>\n"


@pytest.fixture
def typed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, exit_code=0):
        result = CliRunner().invoke(main, line, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result.output

    return run


def prose_about(town):
    chance = random.Random(town)
    return "\n\n".join(chance.choice(SENTENCES).format(town, chance.choice(TOWNS)) for _ in range(14))


def values_of(release, name):
    entities = ned_builder.load(release).entities.set_index("name")
    return {each["attribute"]: (each["value"], each["provenance"]) for each in entities.at[name, "values"]}


def assert_answers_follow_the_shires(release):
    ned = ned_builder.load(release)
    liked = [
        (s, v["value"])
        for s in ned.test.itertuples()
        for v in s.positive_attributes
        if v["attribute"] == "shire"
    ]
    assert liked and all({SHIRES[town] for town in sample.positives} == {shire} for sample, shire in liked)


def test_a_dataset_from_a_fan_wiki_with_a_new_class(typed):
    texts = {town: f"{{{{Infobox town\n|shire = {SHIRES[town]}\n}}}}\n{prose_about(town)}" for town in TOWNS}
    pages = (PAGE.format(town, number, text) for number, (town, text) in enumerate(texts.items(), 1))
    Path("shire.xml.gz").write_bytes(gzip.compress(EXPORT.format("".join(pages)).encode()))

    typed("init --empty")
    typed("ingest shire.xml.gz --licence 'CC BY-SA 3.0'")
    typed("extract-candidates")
    typed("sheets new towns --infobox town")
    typed("import-classes towns")
    typed("sheets prefill towns")
    typed("sheets check")
    typed("run --workers 1")
    typed("release --out towns-1")

    assert "passes every check" in typed("verify towns-1")
    assert values_of("towns-1", "Oakton") == {"shire": (SHIRES["Oakton"], "infobox")}
    assert_answers_follow_the_shires("towns-1")
    assert all("Oakton" in text for text in ned_builder.load("towns-1").read_contexts(["Oakton"])["text"])


def test_a_dataset_from_a_novel_with_a_new_class(typed):
    Path("novel.txt").write_text("\n\n".join(map(prose_about, TOWNS)))

    typed("init --empty")
    typed("ingest novel.txt")
    typed("extract-candidates")
    typed("sheets new towns")
    with Path("schemas/towns.toml").open("a") as schema:
        schema.write('\n[attributes.shire]\nvalues = ["North", "South", "West"]\n')
    typed("import-classes towns --offer 300")
    ticks, sheet = Path("lists/towns.csv"), Path("annotations/towns.csv")
    write_rows(ticks, [row | {"tick": "x" * (row["entity"] in SHIRES)} for row in read_rows(ticks)])
    typed("import-classes towns")
    write_rows(sheet, [row | {"shire": SHIRES[row["entity"]]} for row in read_rows(sheet)])
    typed("run --workers 1")

    assert "passes every check" in typed("verify")
    assert_answers_follow_the_shires("build/wiki/release")
    assert pandas.read_parquet("build/wiki/release/sentences.parquet")["text"].isna().all()


def type_into(path, entity, heading, text):
    workbook = openpyxl.load_workbook(path)
    header, *rows = workbook.active.iter_rows()
    column = {cell.value: position for position, cell in enumerate(header)}
    (row,) = [row for row in rows if row[column["entity"]].value == entity]
    row[column[heading]].value = text
    workbook.save(path)


def test_two_peoples_sheets_merged_into_a_new_release(typed):
    typed("init")
    typed("-d hp release --no-corpus --workers 1 --out hp-1")
    typed("-d hp sheets export --annotators ann,ben --overlap 100%")
    ann, ben = (f"handouts/harry_potter_characters.{person}.xlsx" for person in ("ann", "ben"))
    type_into(ann, "Harry Potter", "house", "Ravenclaw")
    type_into(ben, "Draco Malfoy", "house", "Hufflepuff")
    type_into(ann, "Luna Lovegood", "house", "Slytherin")
    type_into(ben, "Luna Lovegood", "house", "Gryffindor")

    assert "kappa" in typed(f"-d hp sheets merge {ann} {ben}").lower()
    conflicts = Path("annotations/harry_potter_characters.conflicts.csv")
    (conflict,) = read_rows(conflicts)
    write_rows(conflicts, [conflict | {"decision": "ben"}])
    typed("-d hp sheets resolve")
    typed("-d hp run --workers 1")
    typed("-d hp release --out hp-1", exit_code=1)
    typed("-d hp release --out hp-2")

    assert "passes every check" in typed("verify hp-2")
    assert values_of("hp-1", "Harry Potter")["house"] == ("Gryffindor", "model-labelled")
    houses = {"Harry Potter": "Ravenclaw", "Draco Malfoy": "Hufflepuff", "Luna Lovegood": "Gryffindor"}
    for name, house in houses.items():
        assert values_of("hp-2", name)["house"] == (house, "edited")


def test_your_own_method_scored_on_a_release(typed):
    typed("init maker")
    typed("-C maker -d oz release --no-corpus --workers 1 --out oz-1")
    typed("export --release oz-1 --format queries --out queries")
    queries = [json.loads(line) for line in Path("queries/test.jsonl").read_text().splitlines()]
    names = Path("queries/candidates.txt").read_text(encoding="utf-8").splitlines()
    ned = ned_builder.load("oz-1")

    def score(rankings):
        Path("mine.json").write_text(json.dumps(rankings))
        scores = json.loads(typed("evaluate --release oz-1 --predictions mine.json --json"))
        assert scores["map@10"] == ned_builder.evaluate(ned, rankings)["map@10"]
        return scores["map@10"]

    assert 0 < score({query["sample_id"]: names for query in queries}) < 80
    assert score({sample.sample_id: list(sample.positives) for sample in ned.test.itertuples()}) == 100
