import pickle
import shutil

import pandas as pd
import pytest

from ned_builder import NedError, load
from ned_builder.files import files_under
from ned_builder.project.tables import PROTOCOLS, SPLITS
from ned_builder.release import layout
from tests.release.builds import SECRET, make_dataset, rows_of


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_frames_hold_the_files_rows(release, protocol):
    ned = load(release, protocol)
    for split in SPLITS:
        rows = rows_of(release, layout.split_file(protocol, split))
        assert rows
        assert ned.split(split).to_dict("records") == ned.table(split).to_pylist() == rows
    assert ned.entities.to_dict("records") == rows_of(release, layout.ENTITIES)
    assert "NA" in set(ned.candidates["name"])
    assert ned.hash == ned.under("paper").hash


def test_cells_are_lists_and_one_sample_cannot_change_another(release):
    test = load(release).test
    row = test.iloc[0]
    assert row.positive_seeds + row.negative_seeds == [*row.positive_seeds, *row.negative_seeds]
    with pytest.raises(TypeError, match="Change a copy"):
        row.positives.remove(row.positive_seeds[0])
    assert pickle.loads(pickle.dumps(test)).equals(test)


def test_contexts_are_read_only_when_asked_for(release):
    (release / layout.CONTEXTS).unlink()
    ned = load(release)
    assert len(ned.train)
    with pytest.raises(NedError, match=r"contexts\.parquet is missing"):
        ned.read_contexts()


def test_contexts_can_be_read_for_some_names(release):
    ned = load(release)
    some = ned.read_contexts({"NA", "market", "nobody"}, limit=2)
    expected = ned.contexts.query("name in ('NA', 'market') and rank < 2").reset_index(drop=True)
    assert len(some) == 4
    assert some.equals(expected)
    assert set(ned.read_sentences(some["sentence_id"])["text"]) == set(some["text"])
    assert "text" not in ned.read_contexts(text=False)


def test_withheld_text_comes_from_the_matching_corpus_only(books, tmp_path, monkeypatch):
    beside = load(books.build / "release").contexts
    assert beside["text"].str.contains(SECRET).all()
    moved = shutil.copytree(books.build / "release", tmp_path / "moved")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(NedError, match=r"book0\.txt.*No local corpus"):
        load(moved).read_contexts()
    assert load(moved, corpus=books.project.root).contexts.equals(beside)
    other_edition = make_dataset(tmp_path / "other", (None,), verb="whimpered")
    with pytest.raises(NedError, match="has other text"):
        load(moved, corpus=other_edition.project.root).read_contexts()
    monkeypatch.chdir(books.project.root)
    assert load(moved).contexts.equals(beside)


def test_with_no_path_it_is_built_from_the_shipped_sheets():
    ned = load(dataset="hp")
    assert (ned.path, ned.has_contexts) == (None, False)
    assert "Harry Potter" in set(ned.candidates["name"])
    assert ned.test.to_dict("records") == ned.table("test").to_pylist() != []
    assert len(ned.under("paper").train) > 890
    assert "house" in ned.classes["harry_potter_characters"]["attributes"]


def test_mistakes_are_named(release, built):
    for arguments, message in (
        ((release, "strikt"), "Did you mean 'strict'"),
        ((release / "none",), "does not exist"),
        ((release / layout.ENTITIES,), "is a file"),
        ((built.project.root,), "is a project folder"),
    ):
        with pytest.raises(NedError, match=message):
            load(*arguments)


def test_it_loads_from_a_hub_cache_whose_files_are_links(release, tmp_path):
    (tmp_path / "blobs").mkdir()
    for number, file in enumerate(files_under(release)):
        file.symlink_to(file.rename(tmp_path / "blobs" / str(number)))
    assert len(load(release).test)


def test_pandas_reads_it(release):
    frame = pd.read_parquet(release / "samples" / "strict" / "test.parquet")
    assert list(map(list, frame["positives"])) == list(load(release).test["positives"])


def test_the_datasets_library_loads_every_config_and_strict_by_default(release, tmp_path, monkeypatch):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    for config in (None, *list(layout.CONFIGS)[1:]):
        loaded = datasets.load_dataset(str(release), config, cache_dir=tmp_path / "cache")
        expected = {
            split: rows_of(release, name) for split, name in layout.CONFIGS[config or "strict"].items()
        }
        assert {split: rows.to_list() for split, rows in loaded.items()} == expected


def test_mlcroissant_reads_its_records(release):
    mlcroissant = pytest.importorskip("mlcroissant")
    described = mlcroissant.Dataset(release / layout.CROISSANT)
    assert not described.metadata.ctx.issues.errors
    assert described.metadata.date_published.year == 2024
    records = list(described.records("strict_test"))
    rows = rows_of(release, "samples/strict/test.parquet")
    for record, row in zip(records, rows, strict=True):
        assert [name.decode() for name in record["strict_test/positives"]] == row["positives"]
        values = [
            part["strict_test/negative_attributes/value"]
            for part in record["strict_test/negative_attributes"]
        ]
        assert [value.decode() for value in values] == [
            value["value"] for value in row["negative_attributes"]
        ]
    assert len(list(described.records("entities"))) == len(rows_of(release, layout.ENTITIES))
