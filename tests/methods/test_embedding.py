import os
import socket
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from huggingface_hub import constants

from ned_builder.methods import embedding, embedding_shards, embedding_time
from ned_builder.methods.encoder import Encoder
from ned_builder.methods.hub import EncoderUnavailable
from ned_builder.methods.search import unit
from ned_builder.methods.stage import VECTORS
from ned_builder.release.loading import load
from ned_builder.runner.workers import Workers
from tests.methods.world import UNLISTED, copy_of, run_in
from tests.wiki.loopback import Reply, serving


def vectors(dataset):
    folder = dataset.build / "vectors"
    return pd.DataFrame(np.load(folder / "vectors.npy"), pd.read_parquet(folder / "names.parquet")["name"])


def embed(dataset, workers=None, **options):
    return embedding.embed(dataset, VECTORS.configured(dataset).changed(**options), workers or Workers(1))


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(embedding_shards, "SHARD_SENTENCES", 300)


def test_a_vector_is_the_normalised_mean_of_its_mentions(
    released, encoder, tmp_path, small_shards, monkeypatch
):
    monkeypatch.setattr(embedding, "ROUND_ENTITIES", 300)
    dataset, plain = copy_of(released, tmp_path), Encoder(str(encoder), "fp32")
    embed(dataset, margin=100, contexts=3)
    found = vectors(dataset)
    for name in found.index[::100]:
        contexts = load(dataset.build / "release").read_contexts([name], 3)
        mentions = np.c_[range(len(contexts)), contexts.start, contexts.end]
        expected = unit(plain.encode(contexts.text.tolist(), mentions, 100).mean(0))
        np.testing.assert_allclose(found.loc[name], expected, atol=1e-3)


def test_processes_and_a_dask_cluster_give_the_same_vectors(released, tmp_path, small_shards):
    from distributed import LocalCluster

    results = []
    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
    ) as cluster:
        for number, workers in enumerate((Workers(1), Workers(2), Workers(1, cluster.scheduler_address))):
            embed(dataset := copy_of(released, tmp_path / str(number)), workers, precision="int8")
            results.append(vectors(dataset))
    assert results[0].equals(results[1]) and results[0].equals(results[2])


def test_an_interrupted_run_keeps_its_finished_shards(released, tmp_path, small_shards, monkeypatch):
    dataset, encode, done = copy_of(released, tmp_path), embedding_shards._encode, []

    def stop_at_the_second(task):
        done.append(task.output.name)
        if len(done) == 2:
            raise KeyboardInterrupt
        return encode(task)

    monkeypatch.setattr(embedding_shards, "_encode", stop_at_the_second)
    with pytest.raises(KeyboardInterrupt):
        embed(dataset)
    assert not (dataset.build / "vectors").exists()
    embed(dataset)
    assert done == ["0.npz", "300.npz", "300.npz", "600.npz"]


def test_after_an_edit_to_a_sheet_nothing_is_encoded_again(trained, tmp_path):
    dataset = copy_of(trained, tmp_path)
    sheet = dataset.project.sheet_path("birds")
    sheet.write_text(sheet.read_text().replace("finch 1,Red", "finch 1,Blue"))
    assert "out of date" in run_in(dataset, "embed", exit_code=1)
    run_in(dataset, "generate-samples", "--workers", 1)
    run_in(dataset, "release", "--workers", 1)
    summary = embed(dataset)
    assert (summary.up_to_date, summary.read) == (False, {"cached vectors": 401})
    assert vectors(dataset).equals(vectors(trained))
    assert embed(dataset).up_to_date


def test_a_pool_keeps_the_members_and_is_part_of_a_larger_one(trained, tmp_path):
    dataset, pools = copy_of(trained, tmp_path), []
    for size in ("members", 5, 20):
        embed(dataset, pool=size)
        pools.append(set(vectors(dataset).index))
    assert [len(pool) for pool in pools] == [360, 365, 380]
    assert pools[0] < pools[1] < pools[2] and UNLISTED not in pools[0]
    assert "the members and up to 20 other candidates" in run_in(dataset, "evaluate", "--method", "sum")
    assert "embed --pool all" in run_in(dataset, "evaluate", "--method", "sum", "--pool", "all", exit_code=1)


def test_hours_of_work_are_announced_with_the_options_that_shorten_them():
    bert = {"hidden_size": 768, "num_hidden_layers": 12}
    assert "--pool" in embedding_time.long_run_notice(2_000_000, bert, Workers(2))
    assert embedding_time.long_run_notice(2_000, bert, Workers(2)) is None


def test_no_route_to_the_hub_is_an_error_of_its_own(released, tmp_path, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setattr("ned_builder.methods.hub.hf_hub_url", lambda *names: address)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with pytest.raises(EncoderUnavailable, match="no route"):
            embed(copy_of(released, tmp_path), encoder="nobody/nothing")


def test_a_mirror_may_ask_for_endless_timeouts(tmp_path):
    script = "from ned_builder.methods.hub import find_config; print(find_config('some/model').read_text())"
    reply = Reply({"hidden_size": 8}, headers={"ETag": '"1"', "X-Repo-Commit": "1" * 40})
    settings = dict.fromkeys(("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"), "1500000000")
    settings |= {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "0"}
    settings["HF_HUB_DISABLE_TELEMETRY"] = "1"
    with serving(lambda request: reply) as server:
        settings["HF_ENDPOINT"] = server.url
        printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | settings)
    assert b'"hidden_size": 8' in printed


@pytest.mark.parametrize(
    ("config", "message"), [(None, "does not exist"), ("{", "not a model's"), ("{}", "cannot be")]
)
def test_a_folder_that_holds_no_encoder_is_refused(released, tmp_path, config, message):
    (tmp_path / "model").mkdir()
    if config:
        (tmp_path / "model" / "config.json").write_text(config)
    assert message in run_in(
        copy_of(released, tmp_path), "embed", "--encoder", tmp_path / "model", exit_code=1
    )
