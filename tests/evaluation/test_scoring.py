import json
import random

import numpy as np
import pytest

import ned_builder
from ned_builder import NedError
from ned_builder.evaluation.names import NameMatcher

JUNK = [f"junk {number}" for number in range(200)]


def changed(predictions, change):
    return {sample_id: change(names) for sample_id, names in predictions.items()}


def test_the_answer_scores_100_with_seeds_and_unjudged_names_in_front(ned):
    predictions = {
        row.sample_id: [*row.negative_seeds, *row.unjudged, *row.positives, *JUNK]
        for row in ned.test.itertuples()
    }
    scores = ned_builder.evaluate(ned, predictions)
    assert (scores["map@10"], scores["map@100"], scores["meanneg@200"]) == (100, 100, 0)
    assert scores["intervals"]["map@10"] == [100, 100]
    assert scores["release"] == ned.hash
    assert sum(group["samples"] for group in scores["by_granularity"].values()) == len(ned.test)
    json.dumps(scores, allow_nan=False)


def test_seeds_alone_earn_nothing(ned):
    predictions = dict(zip(ned.test.sample_id, ned.test.positive_seeds.tolist(), strict=True))
    assert ned_builder.evaluate(ned, predictions)["map@10"] == 0


@pytest.mark.parametrize(
    "respell",
    [str.lower, str.upper, "the {}".format, " {} ".format, lambda name: name.replace("Town 000", "Oldport")],
)
def test_names_match_through_aliases_case_and_articles(ned, perfect, respell):
    scores = ned_builder.evaluate(ned, changed(perfect, lambda names: [*map(respell, names)]))
    assert (scores["map@100"], scores["unmatched_names"]) == (100, 0)


def test_a_candidate_of_its_own_is_not_taken_for_a_member_unless_the_run_has_no_capitals(ned):
    matcher = NameMatcher(ned)
    matcher._candidates.add("town 001")
    assert matcher.match("town 001", cased=True) == "town 001"
    assert matcher.match("town 001", cased=False) == "Town 001"


def test_curly_and_straight_punctuation_are_alike(ned):
    matcher = NameMatcher(ned)
    matcher._candidates.update(["O'Neill", "Iran–Iraq War"])
    assert matcher.match("O’Neill", cased=True) == "O'Neill"
    assert matcher.match("Iran-Iraq War", cased=True) == "Iran–Iraq War"


def test_repeats_earn_nothing_and_do_not_pad_a_ranking(ned):
    first = {
        row.sample_id: [min(set(row.positives) - set(row.positive_seeds))] for row in ned.test.itertuples()
    }
    once, often = (ned_builder.evaluate(ned, changed(first, lambda names, n=n: names * n)) for n in (1, 300))
    assert often["map@10"] == once["map@10"] < 25
    assert (often["meanneg@20"], often["repeated_names"]) == (100, 299 * len(first))


def test_unmatched_names_are_counted_misses_but_leave_the_pool_of_members(ned, perfect):
    predictions = changed(perfect, lambda names: [*JUNK[:9], "harbour", *names])
    scores = ned_builder.evaluate(ned, predictions)
    assert (scores["map@10"], scores["unmatched_names"]) == (0, 9 * len(perfect))
    assert ned_builder.evaluate(ned, predictions, pool="members")["map@10"] == 100


def test_leaving_out_hard_samples_lowers_the_score(ned, perfect):
    scores = ned_builder.evaluate(ned, dict(list(perfect.items())[1:], stray=["x"]))
    assert scores["map@10"] == pytest.approx(100 - 100 / len(perfect), abs=0.01)
    assert (scores["missing_rankings"], scores["unknown_samples"]) == (1, 1)
    assert ned_builder.evaluate(ned, {})["meanneg@20"] == 100


@pytest.mark.parametrize(
    "shape",
    [
        np.array,
        iter,
        lambda names: [(name, 1.0) for name in names],
        lambda names: dict(reversed([(name, -rank) for rank, name in enumerate(names)])),
    ],
)
def test_every_shape_of_ranking_gives_the_same_scores(ned, perfect, shape):
    names = ned.entities.name.tolist()
    shuffled = {key: random.Random(key).sample(names, len(names)) for key in perfect}
    assert ned_builder.evaluate(ned, changed(shuffled, shape)) == ned_builder.evaluate(ned, shuffled)


@pytest.mark.parametrize("ranking", ["Town 001", {"Town 001"}, 3, [1, 2], {"Town 001": float("nan")}])
def test_what_is_no_ranking_is_refused_by_its_sample(ned, perfect, ranking):
    with pytest.raises(NedError, match=min(perfect)):
        ned_builder.evaluate(ned, {min(perfect): ranking})


def test_predictions_for_another_split_or_protocol_are_named_as_such(ned, perfect):
    with pytest.raises(NedError, match="test split under `paper`"):
        ned_builder.evaluate(ned.under("strict"), perfect)
    with pytest.raises(NedError, match="no sample_id of this release"):
        ned_builder.evaluate(ned, {"q1": []})
