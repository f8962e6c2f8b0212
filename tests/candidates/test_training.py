import re
from itertools import product

import pytest

from ned_builder.candidates.agreement import is_left_out
from ned_builder.candidates.weights import Weights

pytest.importorskip("torch")


def sentences(people, things):
    return [f"Then {person} sold the {thing} to a farmer." for person, thing in product(people, things)]


def test_retrained_weights_learn_from_spacy_and_serve(spacy_pipeline, ingest, ned_build, rows, tmp_path):
    left_out = next(title for title in map(str, range(100)) if is_left_out(title))
    people = ["Anna", "Boris Lind", "Carla", "David Moor"]
    ingest(
        {
            "Market": sentences(people, ["old cart", "horse", "red barn"]),
            left_out: sentences(people, ["lantern"]),
        }
    )
    out = tmp_path / "mine.npz"
    printed = ned_build("train-extractor", out, "--workers", 1)
    assert float(re.search(r"F1 ([\d.]+)", printed)[1]) > 90
    words = Weights.read(out).vocabularies[0].to_pylist()
    assert "horse" in words
    assert "lantern" not in words

    ned_build("extract-candidates", "--weights", out, "--min-frequency", 4, "--workers", 1)
    assert {"Boris Lind", "old cart", "farmer"} <= {row["name"] for row in rows("candidates.parquet")}


def test_weights_are_not_written_over_another_kind_of_file(project, ned_build):
    assert ".npz" in ned_build("train-extractor", project.root / "ned.toml", exit_code=1)
