import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from ned_builder.runner.shards import Shard, run_shards
from ned_builder.runner.workers import Workers


def blas_threads():
    np.eye(2) @ np.eye(2)
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_every_shard_has_one_thread_and_the_caller_keeps_its_own(tmp_path):
    shards = [Shard(str(number), number) for number in range(3)]
    with threadpool_limits(2):
        counts = run_shards(
            lambda _: max(blas_threads()), shards, tmp_path, Workers(1), description="", total=3, unit=""
        )
        assert (counts, blas_threads()) == ([1, 1, 1], {2})
