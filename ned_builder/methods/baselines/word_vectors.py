"""Entity vectors that are trained on the corpus: skip-gram, CBOW and GloVe."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from gensim.models.word2vec import MAX_WORDS_IN_BATCH, Word2Vec
from threadpoolctl import threadpool_limits

from ned_builder.methods.baselines.corpus import Arrays, Corpus
from ned_builder.methods.baselines.glove import train_glove
from ned_builder.methods.baselines.stream import Stream, read_stream
from ned_builder.methods.interface import Materials
from ned_builder.project.parameters.methods import RankParameters
from ned_builder.runner.progress import progress_bar

NEGATIVES = 5
SUBSAMPLING = 1e-4


def corpus_vectors(
    corpus: Corpus, kind: str, parameters: RankParameters, held_out: Collection[int] = ()
) -> np.ndarray:
    """A row for each of the corpus's entities. One that only `held_out` documents mention gets zeros."""

    def train() -> Arrays:
        stream = read_stream(corpus, held_out)
        vectors = np.zeros((len(corpus.entities), parameters.dimensions), np.float32)
        if len(stream.entities):
            with threadpool_limits(1):
                vectors[stream.entities] = _TRAINERS[kind](stream, parameters)[: len(stream.entities)]
        return {"vectors": vectors}

    settings = parameters.model_dump(include={"window", "dimensions", "epochs", "seed"})
    return corpus.cached(kind, train, settings, sorted(held_out))["vectors"]


def _of_pool(kind: str, materials: Materials) -> np.ndarray:
    corpus = Corpus.of(materials)
    return corpus.places(materials.names) @ corpus_vectors(corpus, kind, materials.parameters)


@dataclass(frozen=True)
class _Texts:
    """The documents in a new order each epoch, cut where gensim would otherwise drop the rest."""

    pieces: list[np.ndarray]
    chance: np.random.Generator
    advance: Callable[[float], object]

    def __iter__(self) -> Iterator[list[int]]:
        for number in self.chance.permutation(len(self.pieces)):
            yield self.pieces[number].tolist()
            self.advance(len(self.pieces[number]))


def _train_word2vec(stream: Stream, parameters: RankParameters, *, skip_gram: bool) -> np.ndarray:
    # One worker: threads would race for the weights, and no seed could repeat the result.
    model = Word2Vec(
        vector_size=parameters.dimensions,
        window=parameters.window,
        sg=skip_gram,
        alpha=0.025 if skip_gram else 0.05,
        negative=NEGATIVES,
        sample=SUBSAMPLING,
        min_count=1,
        seed=parameters.seed,
        workers=1,
    )
    model.build_vocab_from_freq(dict(enumerate(stream.counts.tolist())))
    pieces = [
        tokens[start : start + MAX_WORDS_IN_BATCH]
        for tokens in stream.documents
        for start in range(0, len(tokens), MAX_WORDS_IN_BATCH)
    ]
    total = int(stream.counts.sum())
    with progress_bar(
        "Training skip-gram" if skip_gram else "Training CBOW", total * parameters.epochs, "word"
    ) as bar:
        texts = _Texts(pieces, np.random.default_rng(parameters.seed), bar.update)
        model.train(texts, total_words=total, epochs=parameters.epochs)
    return model.wv.vectors[np.argsort(model.wv.index_to_key)]


_TRAINERS: dict[str, Callable[[Stream, RankParameters], np.ndarray]] = {
    "skipgram": partial(_train_word2vec, skip_gram=True),
    "cbow": partial(_train_word2vec, skip_gram=False),
    "glove": train_glove,
}

skipgram = partial(_of_pool, "skipgram")
cbow = partial(_of_pool, "cbow")
glove = partial(_of_pool, "glove")
