"""Entity vectors that are trained on the corpus: skip-gram, CBOW and GloVe."""

from collections.abc import Callable, Collection
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from ned_builder.methods.baselines.corpus import Arrays, Corpus
from ned_builder.methods.baselines.glove import train_glove
from ned_builder.methods.baselines.stream import Stream, read_stream
from ned_builder.methods.baselines.word2vec import train_word2vec
from ned_builder.methods.interface import Materials
from ned_builder.project.parameters.methods import RankParameters


def corpus_vectors(
    corpus: Corpus, kind: str, parameters: RankParameters, held_out: Collection[int] = ()
) -> np.ndarray:
    """A row for each of the corpus's entities. One that only `held_out` documents mention gets zeros."""

    def train() -> Arrays:
        stream = read_stream(corpus, held_out)
        vectors = np.zeros((len(corpus.entities), parameters.dimensions), np.float32)
        if len(stream.entities):
            with threadpool_limits(1):
                vectors[stream.entities] = TRAINERS[kind](stream, parameters)[: len(stream.entities)]
        return {"vectors": vectors}

    settings = parameters.model_dump(include={"window", "dimensions", "epochs", "seed"})
    return corpus.cached(kind, train, settings, sorted(held_out))["vectors"]


def _of_pool(kind: str, materials: Materials) -> np.ndarray:
    corpus = Corpus.of(materials)
    return corpus.places(materials.names) @ corpus_vectors(corpus, kind, materials.parameters)


TRAINERS: dict[str, Callable[[Stream, RankParameters], np.ndarray]] = {
    "skipgram": partial(train_word2vec, skip_gram=True),
    "cbow": partial(train_word2vec, skip_gram=False),
    "glove": train_glove,
}

skipgram = partial(_of_pool, "skipgram")
cbow = partial(_of_pool, "cbow")
glove = partial(_of_pool, "glove")
