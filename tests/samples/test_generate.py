from collections import Counter

import pyarrow.parquet as pq
import pytest

from benchmarks.generated_sheets import write_class
from ned_builder.candidates.matching import CandidateIndex
from ned_builder.project.schema import Schema
from ned_builder.project.tables import PROTOCOLS, SAMPLES, SPLITS
from ned_builder.samples.entities import match_entities, side_of
from ned_builder.sheets.members import CoarseClass, Member


@pytest.fixture
def generate(project, ned_build):
    for name in ("birds", "trees"):
        write_class(project, name, members=150)

    def run(*options, exit_code=0):
        return ned_build("generate-samples", "--no-corpus", "--workers", 1, *options, exit_code=exit_code)

    return run


def table(project, protocol, split):
    return pq.read_table(project.dataset().build / "samples" / protocol / f"{split}.parquet")


def ids_of(project, coarse_class):
    tables = (table(project, protocol, split).to_pydict() for protocol in PROTOCOLS for split in SPLITS)
    pairs = (pair for t in tables for pair in zip(t["sample_id"], t["coarse_class"], strict=True))
    return [sample_id for sample_id, coarse in pairs if coarse == coarse_class]


def test_quotas_hold_for_each_coarse_class_and_granularities_are_spread(project, generate):
    generate()
    for split, classes, each in (("train", 205, 24), ("validation", 15, 3), ("test", 30, 3)):
        rows = table(project, "paper", split)
        assert rows.schema == SAMPLES
        assert Counter(rows["coarse_class"].to_pylist()) == {"birds": classes * each, "trees": classes * each}
    test = table(project, "strict", "test").to_pylist()
    assert len({(len(row["positive_attributes"]), len(row["negative_attributes"])) for row in test}) >= 6


def test_a_training_file_holds_no_held_out_name_even_in_its_dictionaries(project, generate):
    generate()
    path = project.dataset().build / "samples" / "strict" / "train.parquet"
    columns = [f"{column}.list.element" for column in ("positives", "negatives", "unjudged")]
    stored = pq.read_table(path, read_dictionary=columns).select(["positives", "negatives", "unjudged"])
    names = {
        name for c in stored.columns for chunk in c.chunks for name in chunk.values.dictionary.to_pylist()
    }
    assert {side_of(name) for name in names} == {"train"}


def test_an_edit_changes_only_its_own_class_and_a_seed_changes_all(project, generate):
    generate("--max-classes", 40)
    birds, trees = ids_of(project, "birds"), ids_of(project, "trees")
    with project.sheet_path("birds").open("a") as sheet:
        sheet.write("Auk,v0,v0,v0,v0\n")
    generate("--max-classes", 40)
    assert ids_of(project, "trees") == trees and ids_of(project, "birds") != birds
    generate("--max-classes", 40, "--seed", 1)
    assert len(set(ids_of(project, "trees")) & set(trees)) < 5


def test_the_paper_preset_gives_the_sizes_of_ned_hp_to_one_class(project, generate):
    project.schema_path("trees").unlink()
    generate("--preset", "paper")
    sizes = [(len(t := table(project, "paper", split)), len(t["class_id"].unique())) for split in SPLITS]
    assert sizes == [(726, 20), (80, 5), (84, 10)]


def test_the_paper_preset_gives_the_sizes_of_ned_wiki_to_several(project, generate):
    generate("--preset", "paper")
    sizes = [(len(t := table(project, "paper", split)), len(t["class_id"].unique())) for split in SPLITS]
    assert sizes == [(34_429, 1_294), (128, 101), (164, 78)]


def test_options_set_the_sizes(project, generate):
    generate("--liked", "1", "--disliked", "1-1", "--positive-seeds", 4, "--negative-seeds", 2)
    columns = ("positive_attributes", "negative_attributes", "positive_seeds", "negative_seeds")
    rows = table(project, "paper", "train").select(columns).to_pylist()
    assert {tuple(map(len, row.values())) for row in rows} == {(1, 1, 4, 2)}


def test_with_no_class_left_it_says_why_and_keeps_the_last_samples(project, generate):
    generate("--max-classes", 8)
    output = generate("--min-positives", 151, exit_code=1)
    assert "too few members in P" in output and "lower --min-positives" in output
    assert len(table(project, "paper", "train"))


@pytest.mark.parametrize(
    ("shape", "limit"),
    [({"attributes": 12, "values": 12}, "25,000,000 pairs"), ({"attributes": 6, "values": 9_000}, "10,000")],
)
def test_too_many_combinations_are_refused(project, generate, shape, limit):
    write_class(project, "birds", members=8_000, **shape)
    assert limit in generate(exit_code=1)


def test_without_a_corpus_it_names_the_command_that_makes_one(project, ned_build):
    assert "ned-build ingest" in ned_build("generate-samples", exit_code=1)


def test_aliases_fold_into_a_member_and_a_candidate_has_one_owner():
    names = {"United States": ("USA",), "Turkey": (), "turkey": (), "Copper": (), "Atlantis": ()}
    coarse = CoarseClass(
        "things", Schema(), [Member(name, aliases, {}, {}) for name, aliases in names.items()]
    )
    index = CandidateIndex({"United States": 30, "USA": 12, "Turkey": 20, "copper": 11})
    rows = match_entities([coarse], index).table.to_pylist()
    assert {row["name"]: (row["candidate_names"], row["frequency"]) for row in rows} == {
        "United States": (["USA", "United States"], 42),
        "Turkey": (["Turkey"], 20),
        "Copper": (["copper"], 11),
    }


def test_sides_are_fixed_for_good():
    assert [side_of(name) for name in ("France", "Japan", "Dorothy", "copper")] == [
        "train",
        "held_out",
        "held_out",
        "train",
    ]
    assert 0.38 < sum(side_of(f"name {number}") == "held_out" for number in range(5_000)) / 5_000 < 0.42
