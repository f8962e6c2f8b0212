"""Train NegESE with equation 6, and keep the step that does best on the validation split."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch.nn.functional import binary_cross_entropy_with_logits

from ned_builder.errors import NedError
from ned_builder.evaluation.gold import depth_needed, gold_of
from ned_builder.evaluation.metrics import METRICS, score_ranking
from ned_builder.methods.interface import Materials, Query
from ned_builder.methods.negese import NegESE
from ned_builder.methods.search import nearest_rows
from ned_builder.methods.storage import VECTORS_FILE, write_vectors, write_weights
from ned_builder.project.parameters.methods import TrainParameters
from ned_builder.runner.progress import progress_bar
from ned_builder.runner.summary import Summary

BATCH_QUERIES = 64
DRAWN_ENTITIES, DRAWN_OTHERS = 512, 192
LEARNING_RATE = 1e-3
CHECK_EVERY, PATIENCE = 100, 4
# The validation split is ranked among the members and at most this many other candidates.
VALIDATION_OTHERS = 10_000
LIKED, DISLIKED, UNJUDGED = 1, 2, 3


def train(materials: Materials, parameters: TrainParameters, *, dislike: bool) -> Summary:
    torch.set_num_threads(1)
    torch.manual_seed(parameters.seed)
    batches, vectors = _Batches(materials, parameters), materials.vectors
    hidden = parameters.hidden or vectors.shape[1]
    model = NegESE(vectors.shape[1], hidden, parameters.dropout, dislike)
    seen = torch.tensor(vectors[np.r_[batches.entities, batches.others[:VALIDATION_OTHERS]]]).float()
    model.centre.copy_(seen.mean(0))
    model.spread.copy_(seen.std(0, correction=0).clamp(min=1e-6))
    optimiser = torch.optim.AdamW(model.parameters(), LEARNING_RATE, fused=True)
    validation = None if materials.validation.empty else _Validation(materials)

    best_score, best_step, best = -1.0, 0, model
    with progress_bar("Training", parameters.steps, "step") as bar:
        for step in range(1, parameters.steps + 1):
            optimiser.zero_grad()
            _loss(model.train(), vectors, batches.draw()).backward()
            optimiser.step()
            bar.update()
            if validation and (step % CHECK_EVERY == 0 or step == parameters.steps):
                if (score := validation.score(model.eval())) > best_score:
                    best_score, best_step, best = score, step, deepcopy(model)
                elif step - best_step >= PATIENCE * CHECK_EVERY:
                    break

    write_weights(materials.model, {name: tensor.numpy() for name, tensor in best.state_dict().items()})
    write_vectors(materials.model / VECTORS_FILE, (len(vectors), hidden), best.eval().index(vectors))
    summary = Summary()
    summary.read.update(samples=len(materials.train), entities=len(batches.entities))
    summary.wrote["checkpoint"] = 1
    summary.notes.append(
        f"seed {parameters.seed}; kept step {best_step} of {step} (validation MAP@20 {best_score:.1f})"
        if validation
        else f"seed {parameters.seed}; kept step {step}, the last, as the validation split is empty"
    )
    return summary


@dataclass(frozen=True)
class _Batch:
    queries: list[Query]
    rows: np.ndarray
    liked: np.ndarray
    weights: np.ndarray


def _loss(model: NegESE, vectors: np.ndarray, batch: _Batch) -> torch.Tensor:
    logits = model.logits(
        model.encode_queries(vectors, batch.queries), model.encode_candidates(vectors[batch.rows])
    )
    liked, weights = (torch.from_numpy(array).float() for array in (batch.liked, batch.weights))
    return binary_cross_entropy_with_logits(logits, liked, weights)


class _Batches:
    """A batch's queries share one draw of candidates, weighted so that the expected loss is equation 6's."""

    def __init__(self, materials: Materials, parameters: TrainParameters) -> None:
        samples = materials.train
        if samples.empty:
            raise NedError("The train split is empty. Annotate more entities, or choose the other protocol.")
        self.random = np.random.default_rng(parameters.seed)
        self.queries = materials.queries(samples)
        self.entities = np.unique(materials.rows(materials.training_entities["name"]))
        self.others = materials.other_rows
        self.chance_negative = min(1, parameters.random_negatives / (len(self.entities) + len(self.others)))
        _, first, self.class_of = np.unique(samples["class_id"], return_index=True, return_inverse=True)
        self.labels = sparse.lil_array((len(first), len(materials.names)), dtype=np.int8)
        for column, label in (("unjudged", UNJUDGED), ("negatives", DISLIKED), ("positives", LIKED)):
            sets = samples[column].iloc[first].tolist()
            classes = np.repeat(np.arange(len(sets)), [len(names) for names in sets])
            self.labels[classes, materials.rows(name for names in sets for name in names)] = label
        self.labels = self.labels.tocsr()

    def draw(self) -> _Batch:
        chosen = self.random.integers(len(self.queries), size=BATCH_QUERIES)
        rows, stands_for = [], []
        for group, most in ((self.entities, DRAWN_ENTITIES), (self.others, DRAWN_OTHERS)):
            rows.append(self.random.choice(group, min(most, len(group)), replace=False))
            stands_for.append(np.full(len(rows[-1]), max(len(group) / most, 1)))
        labels = self.labels[self.class_of[chosen]][:, np.concatenate(rows)].toarray()
        weights = np.where(labels == 0, self.chance_negative, labels != UNJUDGED) * np.concatenate(stands_for)
        return _Batch(
            [self.queries[place] for place in chosen], np.concatenate(rows), labels == LIKED, weights
        )


class _Validation:
    def __init__(self, materials: Materials) -> None:
        self.vectors = materials.vectors
        self.queries, self.golds = materials.queries(materials.validation), gold_of(materials.validation)
        self.rows = np.delete(np.arange(len(materials.names)), materials.other_rows[VALIDATION_OTHERS:])
        self.names = materials.names[self.rows].to_numpy(object)

    @torch.inference_mode()
    def score(self, model: NegESE) -> float:
        index = np.vstack(list(model.index(self.vectors[self.rows])))
        queries = model.encode_queries(self.vectors, self.queries).numpy()
        rankings = self.names[nearest_rows(index, queries, depth_needed(self.golds))]
        scores = [
            score_ranking([name for name in ranking if name not in gold.ignored], gold.liked, set())
            for ranking, gold in zip(rankings, self.golds, strict=True)
        ]
        return float(np.mean(scores, 0)[METRICS.index("map@20")])
