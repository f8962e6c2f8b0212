"""Each export is read back the way that its tool reads it."""

import json

import pytest

from ned_builder import load
from ned_builder.release import layout
from ned_builder.release.exports.trec import docno, name_of
from tests.release.builds import SECRET, rows_of


@pytest.fixture
def exported(release, ned_build, tmp_path):
    def run(format_name, *options):
        ned_build(
            "export", "--release", release, "--format", format_name, "--out", tmp_path / "out", *options
        )
        return tmp_path / "out"

    return run


@pytest.fixture
def samples(release):
    return {row["sample_id"]: row for row in rows_of(release, layout.split_file("strict", "test"))}


def lines(path):
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def test_setexpan(exported, release, samples):
    out = exported("setexpan", "--positive-seeds", 3)
    names = {
        int(number): name for name, number in (line.split("\t") for line in lines(out / "entity2id.txt"))
    }
    assert list(names.values()) == list(load(release).candidates["name"])
    index = [line.split("\t") for line in lines(out / "samples.tsv")[1:]]
    assert [sample_id for _, _, sample_id, _ in index] == list(samples)
    for class_id, number, sample_id, _ in index:
        *queries, last = lines(out / "query" / f"{class_id}.txt")
        assert last == "EXIT"
        assert [names[int(seed)] for seed in queries[int(number)].split(" ")] == samples[sample_id][
            "positive_seeds"
        ][:3]
        gold = (line.split("\t") for line in lines(out / "gt" / f"{class_id}.txt"))
        assert [names[int(row[0])] for row in gold if int(row[2]) >= 1] == samples[sample_id]["positives"]
    found = []
    for sentence in map(json.loads, lines(out / "sentences.json")):
        for mention in sentence["entityMentions"]:
            tokens = sentence["tokens"][mention["start"] : mention["end"] + 1]
            assert "".join(tokens) == mention["text"].replace(" ", "")
            found.append((names[mention["entityId"]], sentence["sentId"]))
    assert sorted(found) == sorted(
        (row["name"], row["sentence_id"]) for row in rows_of(release, layout.CONTEXTS)
    )


def test_ultrawiki(exported, samples):
    out = exported("ultrawiki")
    sentences = json.loads((out / "ent2sents.json").read_bytes())
    assert list(sentences) == lines(out / "entities.txt")
    assert all(texts and all(name in text for text in texts) for name, texts in sentences.items())
    queries = json.loads((out / "query" / "towns.json").read_bytes())
    assert len({query["group_id"] for query in queries}) == len({row["class_id"] for row in samples.values()})
    for query, sample in zip(queries, samples.values(), strict=True):
        assert sorted(query["pos_seeds"] + query["pos_gt"]) == sample["positives"]
        assert sorted(query["neg_seeds"] + query["neg_gt"]) == sample["negatives"]


def test_trec(exported, samples):
    pytrec_eval = pytest.importorskip("pytrec_eval")
    out = exported("trec")
    judged = pytrec_eval.parse_qrel(lines(out / "test.qrels"))
    ignored = pytrec_eval.parse_qrel(lines(out / "test.ignored.qrels"))
    run = {
        query: {docno(name): 1.0 for name in row["positives"] if docno(name) not in ignored[query]}
        for query, row in samples.items()
    }
    scores = pytrec_eval.RelevanceEvaluator(judged, {"map", "set_P"}).evaluate(run)
    assert scores == {query: {"map": 1, "set_P": 1} for query in samples}
    assert all(
        name_of(word) == name for word, name in (line.split("\t") for line in lines(out / "docnos.tsv"))
    )


def test_jsonl(exported, release):
    out = exported("jsonl", "--protocol", "paper")
    for name, file in (("train", layout.split_file("paper", "train")), ("entities", layout.ENTITIES)):
        assert list(map(json.loads, lines(out / f"{name}.jsonl"))) == rows_of(release, file)


def test_queries_hold_no_answer(exported, samples):
    out = exported("queries")
    assert {path.name for path in out.iterdir()} == {"test.jsonl", "candidates.txt"}
    columns = ("sample_id", "positive_seeds", "negative_seeds")
    expected = [{column: samples[key][column] for column in columns} for key in sorted(samples)]
    assert list(map(json.loads, lines(out / "test.jsonl"))) == expected


def test_withheld_text_leaves_the_build_folder_only_when_asked(books, ned_build, tmp_path):
    command = (
        "export",
        "--release",
        books.build / "release",
        "--format",
        "ultrawiki",
        "--out",
        tmp_path / "out",
    )
    assert "--local-text" in ned_build(*command, exit_code=1)
    assert not (tmp_path / "out").exists()
    assert "keep it to yourself" in ned_build(*command, "--local-text")
    assert SECRET in (tmp_path / "out" / "ent2sents.json").read_text()


def test_an_export_is_written_over_nothing(exported, release, ned_build):
    out = exported("queries")
    command = ("export", "--release", release, "--format", "jsonl", "--out")
    assert "never written over" in ned_build(*command, out, exit_code=1)
    assert "inside the release" in ned_build(*command, release / "jsonl", exit_code=1)
    assert "positives" not in (out / "test.jsonl").read_text(encoding="utf-8")
