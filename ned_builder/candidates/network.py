"""Fit the fast extractor's network to the reference's layers. Only this needs PyTorch."""

import numpy as np
import pyarrow as pa
import torch
from torch.nn import functional

from ned_builder.candidates.features import (
    SHAPES,
    WINDOW,
    blocks,
    embedding_rows,
    separated,
    spellings,
    windows,
)
from ned_builder.candidates.tags import TAGS
from ned_builder.candidates.tokens import Tokens
from ned_builder.candidates.weights import KERNEL, Weights
from ned_builder.runner.progress import progress_bar

VOCABULARY_SIZES = (50_000, 5_000, 1_000)
LEAST_COUNT = 3
EMBEDDING_SIZE = 32
WIDTH = 24
DEPTH = 2

BATCH = 6_000
LEAST_STEPS = 300
LEARNING_RATE = 1e-2
WEIGHT_DECAY = 0.05
WORD_DROPOUT = 0.05
# Plain chunks are the noisiest layer and the least used, so they get less of the network.
LAYER_WEIGHTS = {"chunks": 0.15, "phrases": 1.0, "names": 1.0}


class Network(torch.nn.Module):
    def __init__(self, embedding_rows: int) -> None:
        super().__init__()

        def matrix(*shape: int) -> torch.nn.Parameter:
            return torch.nn.Parameter(torch.randn(shape) / shape[-2] ** 0.5)

        self.embeddings = torch.nn.Parameter(torch.randn(embedding_rows, EMBEDDING_SIZE) * 0.03)
        self.window = matrix(EMBEDDING_SIZE, WINDOW * WIDTH)
        self.convolutions = matrix(DEPTH, KERNEL * WIDTH, WIDTH)
        self.output = matrix(WIDTH, len(TAGS))

    def forward(self, word_rows: np.ndarray, types: np.ndarray) -> torch.Tensor:
        """FastExtractor.scores for one block, whose `types` are numbered by `word_rows`."""
        separator = len(word_rows)
        vectors = functional.embedding_bag(torch.as_tensor(word_rows), self.embeddings, mode="sum")
        products = (functional.pad(vectors, (0, 0, 0, 1)) @ self.window).reshape(-1, WIDTH)
        hidden = functional.embedding_bag(
            torch.as_tensor(windows(types, separator).T), products, mode="sum"
        ).relu()
        is_word = torch.as_tensor(types != separator, dtype=torch.float32)[:, None]
        for convolution in self.convolutions:
            neighbourhoods = torch.cat([hidden.roll(1, 0), hidden, hidden.roll(-1, 0)], dim=1)
            hidden = torch.addcmul(hidden, (neighbourhoods @ convolution).relu(), is_word)
        return hidden @ self.output


def fit(tokens: Tokens, tags: np.ndarray, known_names: pa.Array, epochs: int, seed: int = 0) -> Weights:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    vocabularies = _vocabularies(tokens)
    word_rows = embedding_rows(tokens, vocabularies)
    types, places = separated(tokens)
    targets = np.zeros((len(types), len(TAGS)), bool)
    targets[places] = tags.T
    batches = blocks(types, len(tokens.words), BATCH)
    passes = max(epochs, -(-LEAST_STEPS // len(batches)))
    order = np.concatenate([random.permutation(len(batches)) for _ in range(passes)])

    network = Network(SHAPES + sum(1 + len(vocabulary) for vocabulary in vocabularies))
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 30, 1 - step / len(order))
    )
    importance = torch.tensor([LAYER_WEIGHTS[layer] for layer, _ in TAGS])
    with progress_bar("Training", len(order), "step") as bar:
        for batch in (batches[number] for number in order):
            present, local_types = np.unique(types[batch], return_inverse=True)
            rows = word_rows[present[:-1]]
            rows[random.random(len(rows)) < WORD_DROPOUT, 1] = SHAPES
            wanted = torch.as_tensor(targets[batch], dtype=torch.float32)
            functional.binary_cross_entropy_with_logits(
                network(rows, local_types), wanted, importance
            ).backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            bar.update()
    return Weights(
        vocabularies, known_names, **{name: value.numpy() for name, value in network.state_dict().items()}
    )


def _vocabularies(tokens: Tokens) -> list[pa.Array]:
    counts = np.bincount(tokens.types)
    vocabularies = []
    for spelling, size in zip(spellings(tokens), VOCABULARY_SIZES, strict=True):
        encoded = spelling.dictionary_encode()
        totals = np.bincount(encoded.indices.to_numpy(), counts)
        commonest = np.argsort(-totals, kind="stable")[:size]
        vocabularies.append(encoded.dictionary.take(commonest[totals[commonest] >= LEAST_COUNT]))
    return vocabularies
