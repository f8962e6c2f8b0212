import numpy as np
import pandas as pd
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from ned_builder.evaluation.intervals import intervals, means
from ned_builder.evaluation.metrics import MAP_CUTOFFS, MEANNEG_CUTOFFS, METRICS, score_ranking

NAMES = [f"n{number}" for number in range(260)]


def scores(ranking, liked, disliked=()):
    return dict(zip(METRICS, score_ranking(ranking, set(liked), set(disliked)), strict=True))


@given(st.randoms(use_true_random=True), st.integers(1, 120), st.integers(1, 8))
def test_metrics_equal_trec_evals_once_the_denominator_is_the_same(chance, likes, dislikes):
    ranking, gold = chance.sample(NAMES, 220), chance.sample(NAMES, likes + dislikes)
    run = {"q": {name: float(-rank) for rank, name in enumerate(ranking)}}

    def trec(names, measure, cutoffs):
        measures = {f"{measure}.{','.join(map(str, cutoffs))}"}
        return pytrec_eval.RelevanceEvaluator({"q": dict.fromkeys(names, 1)}, measures).evaluate(run)["q"]

    ours = scores(ranking, gold[:likes], gold[likes:])
    for k in MAP_CUTOFFS:
        for metric, names in (("map", gold[:likes]), ("negmap", gold[likes:])):
            theirs = trec(names, "map_cut", MAP_CUTOFFS)[f"map_cut_{k}"]
            assert ours[f"{metric}@{k}"] == pytest.approx(100 * theirs * len(names) / min(k, len(names)))
    for k in MEANNEG_CUTOFFS:
        assert ours[f"meanneg@{k}"] == 100 * trec(gold[likes:], "success", MEANNEG_CUTOFFS)[f"success_{k}"]


def test_a_case_worked_by_hand():
    ours = scores(["a", "x", "b"], "abcd", "xy")
    assert ours["map@10"] == ours["posmap@10"] == pytest.approx(100 * (1 + 2 / 3) / 4)
    assert ours["negmap@10"] == pytest.approx(100 * (1 / 2) / 2)
    assert ours["combmap@10"] == pytest.approx((41.6667 + 100 - 25) / 2, abs=1e-3)
    assert (ours["posp@10"], ours["negp@10"], ours["combp@10"]) == (50, 50, 50)


def test_ten_hits_are_a_perfect_top_ten_however_large_the_class():
    assert scores(NAMES[:10], NAMES)["map@10"] == 100
    assert scores(NAMES[:10], NAMES)["map@20"] == 50


def test_stopping_early_avoids_no_intrusion():
    ours = scores(NAMES[:50], NAMES[:5], ["absent"])
    assert [ours[f"meanneg@{k}"] for k in MEANNEG_CUTOFFS] == [0, 0, 100, 100]


def test_a_missing_ranking_gets_the_worst_of_every_metric():
    for metric, value in scores(None, "ab", "c").items():
        assert value == (100 if metric.startswith(("meanneg", "neg")) else 0), metric


def test_a_query_with_no_dislike_stays_out_of_meanneg():
    table = pd.DataFrame([scores(NAMES, "a"), scores(NAMES, "a", ["n0"]), scores(NAMES, "a", "b")])
    assert means(table)["meanneg@20"] == 50
    assert means(table[:1])["meanneg@20"] is None


def test_intervals_draw_classes_so_more_samples_of_a_class_do_not_narrow_them():
    values = np.random.default_rng(0).normal(50, 10, 100)
    once = intervals(pd.DataFrame({"m": values}), pd.Series(range(100)))["m"]
    repeated = intervals(pd.DataFrame({"m": values.repeat(9)}), pd.Series(np.arange(100).repeat(9)))["m"]
    assert once == repeated
    error = 1.96 * values.std() / 10
    assert once == pytest.approx([values.mean() - error, values.mean() + error], abs=0.25)
