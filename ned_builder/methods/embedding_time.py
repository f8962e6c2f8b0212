"""Say before it starts that `embed` will take hours."""

from typing import Any

from ned_builder.runner.workers import Workers

# Rough figures for one core in int8, with sentences shared as they are in Wikipedia.
PIECES_A_CONTEXT = 13
OPERATIONS_A_SECOND = 1.3e11
LONG_HOURS = 1


def long_run_notice(contexts: int, config: dict[str, Any], workers: Workers) -> str | None:
    size, layers = config.get("hidden_size", 768), config.get("num_hidden_layers", 12)
    operations = contexts * PIECES_A_CONTEXT * 24 * layers * size**2
    hours = operations / OPERATIONS_A_SECOND / workers.count / 3600
    if hours < LONG_HOURS or workers.scheduler:
        return None
    return (
        f"Encoding up to {contexts:,} contexts will take about {hours:,.1f} hours on {workers.count} "
        f"{'core' if workers.count == 1 else 'cores'}. To shorten it: --pool 5000, --contexts 10, "
        "--encoder sentence-transformers/all-MiniLM-L6-v2, --scheduler ADDRESS, or a GPU. "
        "Ctrl-C keeps the finished shards."
    )
