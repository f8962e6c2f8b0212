import json
import pickle

import numpy as np
import pytest

import ned_builder
from ned_builder import errors
from ned_builder.methods.negese_training import _Batches
from ned_builder.methods.stage import MODELS, RESULTS, default_ranking
from ned_builder.methods.testing import evaluate_methods, materials_for, ranking_folder
from ned_builder.project.parameters.methods import TrainParameters
from tests.methods.world import UNLISTED, copy_of, run_in

BRIEFLY = ("--steps", 5, "--workers", 1)


def results(dataset, protocol="strict"):
    return json.loads((dataset.build / "results" / f"{protocol}.json").read_bytes())


def weights(dataset, name):
    return (dataset.build / "models" / "strict" / name / "weights.safetensors").read_bytes()


def test_methods_rank_as_expected_on_held_out_entities(trained):
    found = results(trained)
    order = [found[name]["map@10"] for name in ("lookup", "class-prior", "sum", "negese", "veto")]
    assert order == sorted(order) and order[0] == 0
    assert found["negese"]["negmap@20"] < found["negese-no-neg"]["negmap@20"]
    assert found["veto"]["meanneg@20"] <= found["negese"]["meanneg@20"] / 2
    assert {row["release"] for row in found.values()} == {ned_builder.load(trained.build / "release").hash}


def test_a_higher_intrusion_cost_trades_liked_names_for_fewer_intrusions(trained, tmp_path):
    dataset = copy_of(trained, tmp_path)
    bold, wary = (
        json.loads(run_in(dataset, "evaluate", "--method", "veto", "--intrusion-cost", cost, "--json"))[
            "veto"
        ]
        for cost in (0, 1000)
    )
    assert bold["meanneg@100"] > wary["meanneg@100"] and bold["map@20"] > wary["map@20"]


def test_lookup_does_well_where_entities_are_shared(released, tmp_path):
    scored = evaluate_methods(copy_of(released, tmp_path), ["lookup", "class-prior"], "paper").results
    assert scored["lookup"]["map@10"] > scored["class-prior"]["map@10"] + 20


def test_a_methods_own_predictions_file_scores_the_same(trained):
    file = ranking_folder(trained, "negese", "strict") / "predictions.jsonl"
    scores = json.loads(run_in(trained, "evaluate", "--predictions", file, "--json"))
    assert scores.items() <= results(trained)["negese"].items()
    assert scores["short_rankings"] == scores["unmatched_names"] == 0


def test_held_out_vectors_play_no_part_in_training(trained, tmp_path):
    plain, spoilt = copy_of(trained, tmp_path / "plain"), copy_of(trained, tmp_path / "spoilt")
    ned = ned_builder.load(spoilt.build / "release")
    materials = materials_for(spoilt, ned, "negese", default_ranking(spoilt))
    stored = np.load(spoilt.build / "vectors" / "vectors.npy", mmap_mode="r+")
    stored[materials.rows(ned.entities.name[ned.entities.side == "held_out"])] = 0.5
    stored.flush()
    for dataset in (plain, spoilt):
        run_in(dataset, "train", "--method", "negese,veto", *BRIEFLY)
    for name in ("negese", "veto"):
        assert weights(plain, name) == weights(spoilt, name)
    assert all(query.coarse_class is None for query in materials.queries(ned.test))


def test_sampled_batches_weigh_each_candidate_as_equation_6_does(trained, monkeypatch):
    monkeypatch.setattr("ned_builder.methods.negese_training.DRAWN_OTHERS", 10)
    ned = ned_builder.load(trained.build / "release")
    materials = materials_for(trained, ned, "negese", default_ranking(trained))
    batch = _Batches(materials, TrainParameters(random_negatives=27)).draw()
    pool = len(materials.training_entities) + len(materials.other_rows)
    sample = ned.train.set_index("sample_id").loc[batch.queries[0].id]
    named = len(sample.positives) + len(sample.negatives)
    assert set(materials.names[batch.rows[batch.liked[0]]]) == set(sample.positives)
    assert batch.weights[0].sum() == pytest.approx(named + (pool - named) * 27 / pool)


def test_training_follows_its_seed_and_not_the_workers(trained, tmp_path):
    found = []
    for number, (seed, workers) in enumerate([(1, 1), (1, 2), (2, 1)]):
        dataset = copy_of(trained, tmp_path / str(number))
        options = ("--method", "negese,negese-no-neg", "--hidden", 16, "--steps", 5)
        run_in(dataset, "train", *options, "--seed", seed, "--workers", workers)
        found.append(weights(dataset, "negese"))
    assert found[0] == found[1] != found[2]


def test_only_stale_work_is_redone_and_stale_rows_leave_the_results(trained, tmp_path):
    dataset = copy_of(trained, tmp_path)
    assert all(stage.require(dataset) for stage in (*MODELS, *RESULTS))
    assert run_in(dataset, "train").count("up to date") == 3
    run_in(dataset, "train", "--method", "negese", *BRIEFLY)
    run_in(dataset, "evaluate", "--method", "avg", "--pool", "members")
    assert results(dataset).keys() == results(trained).keys() - {"negese"} | {"avg"}
    assert (results(dataset)["avg"]["candidates"], results(dataset)["sum"]) == (360, results(trained)["sum"])


def test_the_pool_of_members_is_the_full_ranking_without_the_others(trained, tmp_path):
    dataset = copy_of(trained, tmp_path)
    file = ranking_folder(trained, "negese", "strict") / "predictions.jsonl"
    narrowed = json.loads(run_in(dataset, "evaluate", "--predictions", file, "--pool", "members", "--json"))
    ranked = json.loads(run_in(dataset, "evaluate", "--method", "negese", "--pool", "members", "--json"))
    assert ranked["negese"]["map@50"] == narrowed["map@50"]


def test_without_pytorch_the_reference_rows_are_still_scored(released, tmp_path, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    dataset = copy_of(released, tmp_path)
    assert "extra 'model'" in run_in(dataset, "embed", exit_code=1)
    assert "Skipped sum" in run_in(dataset, "evaluate")
    assert list(results(dataset)) == ["lookup", "class-prior"]


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        ("train", "ned-build embed"),
        ("evaluate --method sum", "ned-build embed"),
        ("evaluate --method negse", "Did you mean 'negese'"),
        ("train --method sum", "needs no training"),
        ("embed --pool some", "is not a pool"),
        ("sheets suggest birds", "ned-build embed"),
    ],
)
def test_a_missing_input_or_a_wrong_name_gets_its_remedy(released, words, remedy):
    assert remedy in run_in(released, *words.split(), exit_code=1)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.mark.parametrize("file", ["weights.safetensors", "vectors.npy"])
def test_a_pickle_in_place_of_a_checkpoint_is_refused_and_never_run(trained, tmp_path, file):
    dataset = copy_of(trained, tmp_path)
    path = dataset.build / "models" / "strict" / "negese" / file
    path.write_bytes(pickle.dumps(Trap(tmp_path / "sprung")).ljust(path.stat().st_size))
    assert "is damaged" in run_in(dataset, "evaluate", "--method", "negese", "--pool", 1, exit_code=1)
    assert not (tmp_path / "sprung").exists()


def test_expand_follows_the_dislike(trained):
    likes = [
        "Red big hill finch 1",
        "blue small shore finch 1",
        "Red small shore finch 2",
        "Blue big hill finch 2",
    ]
    dislikes = ["Green big hill finch 3", "Green small shore finch 4"]
    words = [*(f"--like={name}" for name in likes), *(f"--dislike={name}" for name in dislikes)]
    shown = run_in(trained, "expand", *words, "--top", 60)
    assert shown.count("birds") >= 59 and "Green" not in shown and "Red big hill finch 1 " not in shown
    assert "'Plain thing 3'" in run_in(trained, "expand", "--like", "Plain thng 3", exit_code=1)
    assert "both liked" in run_in(trained, "expand", "--like", likes[0], "--dislike", likes[0], exit_code=1)


def test_suggest_offers_what_a_sheet_lacks_but_not_what_was_excluded(trained, tmp_path):
    dataset = copy_of(trained, tmp_path)
    assert UNLISTED in run_in(dataset, "sheets", "suggest", "birds", "--top", 1)
    sheet = dataset.project.sheet_path("birds")
    sheet.write_text(sheet.read_text().replace("home\n", f"home,exclude\n{UNLISTED},,,,yes\n", 1))
    assert "finch" not in run_in(dataset, "sheets", "suggest", "birds")
