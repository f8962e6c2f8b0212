"""NegESE: equations 1 to 5 of "Negative-aware Entity Set Expansion"."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ned_builder.errors import NedError
from ned_builder.methods.interface import Materials, Query
from ned_builder.methods.search import blocks, nearest_rows
from ned_builder.methods.storage import VECTORS_FILE, read_array, read_weights


def _perceptron(inputs: int, hidden: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden, hidden))


class _Residual(nn.Module):
    """Equation 1."""

    def __init__(self, hidden: int, dropout: float) -> None:
        super().__init__()
        self.perceptron = _perceptron(hidden, hidden, dropout)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.perceptron(vectors) + vectors


class NegESE(nn.Module):
    def __init__(self, size: int, hidden: int, dropout: float, dislike: bool) -> None:
        super().__init__()
        self.dislike = dislike
        # An encoder's raw vectors are too alike to train on, so they are standardised first.
        self.centre, self.spread = (
            nn.Parameter(start, requires_grad=False) for start in (torch.zeros(size), torch.ones(size))
        )
        self.element = nn.Sequential(nn.Linear(size, hidden), _Residual(hidden, dropout))
        self.set = nn.Sequential(_Residual(hidden, dropout), nn.LayerNorm(hidden))
        self.query = _perceptron(2 * hidden, hidden, dropout)
        projection = nn.Identity() if size == hidden else nn.Linear(size, hidden)
        self.candidate = nn.Sequential(projection, _Residual(hidden, dropout))
        # The loss takes a logarithm, so the cosine goes through a sigmoid with this scale and bias.
        self.log_scale, self.bias = nn.Parameter(torch.tensor(2.5)), nn.Parameter(torch.tensor(-5.0))

    def encode_queries(self, vectors: np.ndarray, queries: Sequence[Query]) -> Tensor:
        """Equations 2 and 3. A seed that several queries name is encoded once."""
        sets = [query.liked for query in queries] + [query.disliked * self.dislike for query in queries]
        distinct, places = np.unique([row for rows in sets for row in rows], return_inverse=True)
        sizes = torch.tensor([len(rows) for rows in sets])
        elements = self.element(self._standardised(vectors[distinct]))
        sums = nn.functional.embedding_bag(
            torch.from_numpy(places), elements, sizes.cumsum(0) - sizes, mode="sum"
        )
        liked, disliked = (self.set(sums) * (sizes > 0)[:, None]).chunk(2)
        return normalize(self.query(torch.cat([liked, disliked], 1)))

    def encode_candidates(self, vectors: np.ndarray) -> Tensor:
        """Equation 4."""
        return normalize(self.candidate(self._standardised(vectors)))

    def logits(self, queries: Tensor, candidates: Tensor) -> Tensor:
        return queries @ candidates.T * self.log_scale.exp() + self.bias

    def index(self, vectors: np.ndarray) -> Iterator[np.ndarray]:
        """Every candidate's encoding, in blocks. Kept with the checkpoint, it makes ranking one product."""
        for block in blocks(vectors):
            yield self.encode_candidates(block).detach().numpy()

    def _standardised(self, vectors: np.ndarray) -> Tensor:
        return (torch.tensor(np.asarray(vectors, np.float32)) - self.centre) / self.spread


@torch.inference_mode()
def rank(materials: Materials, queries: Sequence[Query], depth: int, *, dislike: bool) -> np.ndarray:
    weights = {name: torch.from_numpy(array) for name, array in read_weights(materials.model).items()}
    try:
        hidden, size = weights["element.0.weight"].shape
        model = NegESE(size, hidden, 0, dislike).eval()
        model.load_state_dict(weights)
    except KeyError, ValueError, RuntimeError:
        raise NedError(f"{materials.model} holds no NegESE checkpoint. Delete it and train again.") from None
    index = materials.of_pool(read_array(materials.model / VECTORS_FILE))
    return nearest_rows(index, model.encode_queries(materials.vectors, queries).numpy(), depth)
