"""`train-extractor`: distil the reference extractor into new weights for the fast one."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_builder.candidates.agreement import f1, rows_of
from ned_builder.candidates.database import database
from ned_builder.candidates.examples import tagged_examples, tokens_and_tags
from ned_builder.candidates.fast import FastExtractor
from ned_builder.candidates.mentions import written_mentions
from ned_builder.candidates.reference import load_reference
from ned_builder.candidates.spans import lengths
from ned_builder.candidates.spelling import LOWER_CASE_MAJORITY
from ned_builder.candidates.tags import decode
from ned_builder.candidates.titles import gazetteer_of, telling_titles
from ned_builder.candidates.tokens import Tokens
from ned_builder.candidates.weights import Weights
from ned_builder.corpus.stage import CORPUS
from ned_builder.errors import NedError, require_extra
from ned_builder.project.folder import Dataset
from ned_builder.runner.summary import Summary
from ned_builder.runner.workers import Workers
lazy from ned_builder.candidates.network import fit

LEAST_LINKS = 2
LEAST_CAPITALS = 20


def train_extractor(
    datasets: Sequence[Dataset], out: Path, *, pipeline: str, sentences: int, epochs: int, workers: Workers
) -> Summary:
    """Learn from up to so many sentences of each dataset's corpus, and write the weights to `out`."""
    require_extra("model", "torch")
    if out.suffix != ".npz" or out.is_dir():
        raise NedError(f"{out} is no name for weights. Give a file name that ends in .npz.")
    for dataset in datasets:
        CORPUS.require(dataset)
    load_reference(pipeline)
    examples = {dataset.name: tagged_examples(dataset, pipeline, sentences, workers) for dataset in datasets}
    training = pa.concat_tables(examples.values()).filter(~pc.field("left_out"))
    learn(training, _linked_titles(datasets, workers), epochs).write(out)

    weights = Weights.read(out)
    summary = Summary(read=Counter(sentences=len(training)))
    summary.wrote.update(
        {"word vectors": len(weights.vocabularies[0]), "known names": len(weights.known_names)}
    )
    for name, table in examples.items():
        if test := table.filter(pc.field("left_out")):
            summary.notes.append(
                f"{name}: F1 {_agreement(weights, test):.1f} against spaCy's mentions "
                f"in {len(test):,} sentences of documents left out."
            )
    summary.notes.append(f"Use them with {datasets[0].command(f'extract-candidates --weights {out}')}.")
    return summary


def learn(examples: pa.Table, titles: set[str], epochs: int) -> Weights:
    tokens, tags = tokens_and_tags(examples.take(np.random.default_rng(0).permutation(len(examples))))
    return fit(tokens, tags, pa.array(sorted(titles | _homographs(tokens, tags)), pa.string()), epochs)


def _linked_titles(datasets: Sequence[Dataset], workers: Workers) -> set[str]:
    titles = set()
    for dataset in datasets:
        with database(dataset.build, workers.count) as connection:
            titles.update(telling_titles(connection, dataset.build / "corpus", LEAST_LINKS).to_pylist())
    return titles


def _homographs(tokens: Tokens, tags: np.ndarray) -> set[str]:
    """Names such as "Turkey" and "China", which are far commoner than the noun that is spelt alike."""
    phrases = decode(tags, tokens).phrases
    opens = tokens.opening.take(phrases[:, 0])
    words = phrases[(lengths(phrases) == 1) & ~opens]
    counts = Counter(tokens.text(words).to_pylist())
    return {
        word
        for word, count in counts.items()
        if word.istitle()
        and count >= LEAST_CAPITALS
        and 0 < LOWER_CASE_MAJORITY * counts[word.lower()] < count
    }


def _agreement(weights: Weights, examples: pa.Table) -> float:
    tokens, tags = tokens_and_tags(examples)
    gazetteer = gazetteer_of(weights.known_names)
    fast, reference = (
        rows_of(written_mentions(tokens, layers, gazetteer).table.select(["sentence", "start", "end"]))
        for layers in (FastExtractor(weights)(tokens), decode(tags, tokens))
    )
    return f1(fast, reference)
