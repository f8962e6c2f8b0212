import json
import shutil
from collections import Counter

import pytest

from ned_builder import NedError, load
from ned_builder.files import files_under
from ned_builder.release import contexts, layout
from ned_builder.release.licences import open_licence
from ned_builder.release.stage import RELEASE
from ned_builder.release.verifying import verify
from ned_builder.release.writing import write_release
from ned_builder.runner.workers import Workers
from ned_builder.samples.entities import side_of
from tests.release.builds import ONE_WORKER, OTHERS, SECRET, TOWNS, make_dataset, make_release, rows_of


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files_under(folder)}


def all_text(release):
    tables = [rows_of(release, name) for name in layout.SCHEMAS if (release / name).exists()]
    others = [file.read_text(encoding="utf-8") for file in files_under(release) if file.suffix != ".parquet"]
    return repr(tables) + "".join(others)


def test_the_same_inputs_give_the_same_bytes_in_any_folder_with_any_workers(built, tmp_path):
    elsewhere = make_dataset(tmp_path / "elsewhere", ("CC BY-SA 4.0", "public domain"))
    again = make_release(elsewhere, Workers(2, start_method="spawn"))
    assert contents(again) == contents(built.build / "release")
    assert "elsewhere" not in all_text(again)


def test_contexts_do_not_depend_on_how_many_rows_fit_in_memory(built, tmp_path, monkeypatch):
    monkeypatch.setattr(contexts, "ROWS_IN_MEMORY", 50)
    in_parts = make_release(make_dataset(tmp_path, ("CC BY-SA 4.0", "public domain")))
    assert rows_of(in_parts, layout.CONTEXTS) == rows_of(built.build / "release", layout.CONTEXTS)


def test_every_candidate_has_its_share_of_undamaged_contexts(built):
    found = load(built.build / "release").contexts
    whole = {row["sentence_id"] for row in rows_of(built.build, "corpus/sentences") if not row["damaged"]}
    usable = {
        (row["name"].replace("Oldport", "Town 000"), row["sentence_id"])
        for row in rows_of(built.build, "mentions")
        if row["sentence_id"] in whole
    }
    assert set(zip(found["name"], found["sentence_id"], strict=True)) < usable
    offered = Counter(name for name, _ in usable)
    assert Counter(found["name"]) == {name: min(offered[name], 6) for name in [*TOWNS, *OTHERS]}
    shown = {(row.name, row.text[row.start : row.end]) for row in found.itertuples()}
    assert {pair for pair in shown if pair[0] != pair[1]} == {("Town 000", "Oldport")}


def test_an_alias_is_folded_into_its_member(built):
    frequencies = {row["name"]: row["frequency"] for row in rows_of(built.build, "candidates.parquet")}
    released = {row["name"]: row["frequency"] for row in rows_of(built.build / "release", layout.CANDIDATES)}
    frequencies["Town 000"] += frequencies.pop("Oldport")
    assert released == frequencies


def test_fewer_contexts_are_the_first_of_more(built, tmp_path):
    dataset = make_dataset(tmp_path, ("CC BY-SA 4.0", "public domain"))
    first = [row for row in rows_of(built.build / "release", layout.CONTEXTS) if row["rank"] < 2]
    assert rows_of(make_release(dataset, contexts=2), layout.CONTEXTS) == first


def test_contexts_are_the_same_whether_or_not_a_name_is_a_held_out_member(built, tmp_path):
    held_out = [name for name in OTHERS if side_of(name) == "held_out"]
    assert held_out
    listed = make_release(make_dataset(tmp_path, ("CC BY-SA 4.0", "public domain"), extra_towns=held_out))
    assert set(held_out) < {row["name"] for row in rows_of(listed, layout.ENTITIES)}
    assert rows_of(listed, layout.CONTEXTS) == rows_of(built.build / "release", layout.CONTEXTS)


def test_a_frequent_name_takes_sentences_of_moderate_length_from_varied_documents(built):
    found = load(built.build / "release").read_contexts("harbour")
    assert found["text"].str.len().between(60, 160).all()
    assert len(set(found["sentence_id"] // 50)) >= 4


def test_a_release_of_books_holds_none_of_their_text(books):
    release = books.build / "release"
    assert SECRET not in all_text(release)
    assert "Chapter" not in all_text(release)
    assert len(rows_of(release, layout.SENTENCES)) > 100
    verify(release)


def test_each_source_is_judged_by_its_own_licence(tmp_path):
    dataset = make_dataset(tmp_path, ("CC BY-NC 4.0", "GFDL"))
    summary = write_release(dataset, RELEASE.configured(dataset), ONE_WORKER)
    assert "'CC BY-NC 4.0' is not a known open licence" in summary.notes[0]
    release = dataset.build / "release"
    has_text = {
        (row["sentence_id"] // 10**10, bool(row["text"])) for row in rows_of(release, layout.SENTENCES)
    }
    assert has_text == {(0, False), (1, True)}
    assert load(release).contexts["text"].str.contains(SECRET).all()
    verify(release)


@pytest.mark.parametrize(
    ("declared", "hub_id"),
    [
        ("CC-BY-SA-4.0", "cc-by-sa-4.0"),
        ("Creative Commons Attribution-ShareAlike 3.0 Unported License", "cc-by-sa-3.0"),
        ("https://creativecommons.org/licenses/by/4.0/", "cc-by-4.0"),
        ("cc by-sa", "cc"),
        ("Public_Domain", "other"),
        ("CC0-1.0", "cc0-1.0"),
        ("GFDL-1.3-or-later", "gfdl"),
        ("CC BY-NC-SA 4.0", None),
        ("CC BY-ND", None),
        ("not public domain", None),
        ("public domain in the US only", None),
        ("All rights reserved", None),
        ("", None),
    ],
)
def test_only_a_whole_known_name_is_an_open_licence(declared, hub_id):
    assert getattr(open_licence(declared), "hub_id", None) == hub_id


def test_the_card_and_the_manifest_say_where_everything_came_from(release):
    card = (release / layout.CARD).read_text(encoding="utf-8")
    assert "license: [cc0-1.0, cc-by-sa-4.0, other]" in card
    assert "not checked by any person" in card
    assert "Its authors" in card
    assert "135 distinct phrases, of which 125 occur at least 2 times" in card
    assert "| Towns &lt;b>\\|\\* |" in card
    manifest = json.loads((release / layout.MANIFEST).read_bytes())
    assert manifest["format_version"] == 1
    assert manifest["parameters"]["candidates"]["min_frequency"] == 2
    assert set(manifest["sheets"]) == {"schemas/towns.toml", "annotations/towns.csv"}
    assert {"ned-builder", "pyarrow"} < set(manifest["tools"])


def test_out_keeps_a_copy_and_is_never_written_over(tmp_path):
    dataset, out = make_dataset(tmp_path / "project"), tmp_path / "clone"
    (out / ".git").mkdir(parents=True)
    parameters = RELEASE.configured(dataset)
    for _ in range(2):
        write_release(dataset, parameters, ONE_WORKER, out)
    kept = contents(out)
    assert kept == contents(dataset.build / "release")
    with pytest.raises(NedError, match="holds another release"):
        write_release(dataset, parameters.changed(contexts=1), ONE_WORKER, out)
    with pytest.raises(NedError, match="holds other files"):
        write_release(dataset, parameters, ONE_WORKER, dataset.project.root / "schemas")
    with pytest.raises(NedError, match="any build may replace"):
        write_release(dataset, parameters, ONE_WORKER, dataset.build / "release")
    assert contents(out) == kept
    assert [path.name for path in out.glob(".*")] == [".git"]


def test_without_a_corpus_a_release_is_made_from_the_sheets(built, project, ned_build):
    for folder in ("schemas", "annotations"):
        shutil.copytree(built.project.root / folder, project.root / folder, dirs_exist_ok=True)
    assert "Run `ned-build ingest`" in ned_build("release", exit_code=1)
    ned_build(
        "generate-samples", "--no-corpus", "--max-classes", 3, "--validation-classes", 0, "--workers", 1
    )
    assert "120 candidates" in ned_build("release", "--no-corpus")
    assert "passes every check" in ned_build("verify")
    ned = load(project.dataset().build / "release")
    assert not (ned.path / layout.split_file("strict", "validation")).exists()
    assert list(ned.validation.columns) == list(ned.test.columns)
    assert (len(ned.validation), len(ned.contexts), ned.has_contexts) == (0, 0, False)
