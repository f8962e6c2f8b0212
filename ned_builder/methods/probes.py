"""Train `veto`: linear probes for a vector's coarse class, and for its values within that class."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax

from ned_builder.errors import NedError
from ned_builder.methods.interface import Materials
from ned_builder.methods.storage import write_weights
from ned_builder.project.parameters.methods import TrainParameters
from ned_builder.project.schema import NOT_APPLICABLE
from ned_builder.runner.summary import Summary

MOST_OTHERS = 10_000
CLASS_PENALTY = 30.0
# Multiples of the mean squared length of a class's centred vectors.
RIDGE_PENALTIES = (0.03, 0.1, 0.3, 1, 3, 10)
LEAST_EXAMPLES = 3
MOST_VALUES = 40

Values = Sequence[dict[str, str]]


def train(materials: Materials, parameters: TrainParameters) -> Summary:
    """Nothing is drawn at random, so every seed gives the same probes. A probe's last row is its bias."""
    entities = materials.training_entities
    if entities.empty:
        raise NedError("No annotated entity is on the training side. Annotate more, or use --protocol paper.")
    rows = materials.rows(entities["name"])
    vectors = materials.vectors[np.r_[rows, materials.other_rows[:MOST_OTHERS]]].astype(np.float32)
    centre, spread = vectors.mean(0), np.maximum(vectors.std(0), 1e-6)
    vectors = (vectors - centre) / spread
    classes, class_of = np.unique(entities["coarse_class"], return_inverse=True)
    labels = np.r_[class_of, np.full(len(vectors) - len(rows), len(classes))]
    weights = {"centre": centre, "spread": spread, "classes": _class_probe(vectors, labels, len(classes) + 1)}

    summary, values = Summary(), entities["values"].tolist()
    for number in range(len(classes)):
        own = np.flatnonzero(class_of == number)
        probes = _value_probes(vectors[own].astype(float), [values[place] for place in own])
        weights |= {f"{number}.{name}": array for name, array in probes.items()}
        summary.wrote["value probes"] += len(probes["attributes"])
    write_weights(materials.model, {name: array.astype(np.float32) for name, array in weights.items()})
    summary.read.update({"entities": len(rows), "other candidates": len(vectors) - len(rows)})
    return summary


def _class_probe(vectors: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Multinomial logistic regression. The last class is "no sheet lists it"."""
    truth = np.eye(count, dtype=np.float32)[labels]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        probe = flat.reshape(-1, count).astype(np.float32)
        logs = log_softmax(vectors @ probe[:-1] + probe[-1], 1)
        errors = np.exp(logs) - truth
        slope = np.vstack([vectors.T @ errors + CLASS_PENALTY * probe[:-1], errors.sum(0)])
        penalty = CLASS_PENALTY * np.square(probe[:-1]).sum(dtype=float) / 2
        return penalty - (logs * truth).sum(dtype=float), slope.ravel().astype(float)

    start = np.zeros((vectors.shape[1] + 1, count))
    start[-1] = np.log(truth.sum(0) + 1)
    return minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 150}).x.reshape(
        -1, count
    )


def _value_probes(vectors: np.ndarray, entities: Sequence[Values]) -> dict[str, np.ndarray]:
    """A column for each common value: its probe, its attribute, who has it, and who the probe says has it."""
    cells: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for entity, values in enumerate(entities):
        for value in values:
            cells[value["attribute"]][entity].add(value["value"])
    probes, attributes = [np.empty((vectors.shape[1] + 1, 0))], []
    has: list[np.ndarray] = [np.empty((len(vectors), 0))]
    chances = [np.empty((len(vectors), 0))]
    for number, (_, cell_of) in enumerate(sorted(cells.items())):
        counts = Counter(value for cell in cell_of.values() for value in sorted(cell - {NOT_APPLICABLE}))
        common = [value for value, count in counts.most_common(MOST_VALUES) if count >= LEAST_EXAMPLES]
        if not common:
            continue
        known = list(cell_of)
        truth = np.array(
            [[value in cell_of.get(entity, ()) for value in common] for entity in range(len(vectors))]
        )
        probe, left_out = _calibrated_ridge(vectors[known], truth[known].astype(float))
        chance = expit(vectors @ probe[:-1] + probe[-1])
        chance[known] = left_out
        probes.append(probe)
        has.append(truth)
        chances.append(chance)
        attributes += [number] * len(common)
    columns = {"probes": probes, "has": has, "chances": chances}
    return {name: np.hstack(parts) for name, parts in columns.items()} | {"attributes": np.array(attributes)}


def _calibrated_ridge(vectors: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A probe that gives logits, and each example's probabilities with that example left out.

    Ridge regression has leave-one-out predictions in closed form. They choose the penalty, and show how far
    to trust the probe on a vector that it has not seen.
    """
    centre, targets = vectors.mean(0), truth - truth.mean(0)
    left, singular, right = np.linalg.svd(vectors - centre, full_matrices=False)
    squares, projected = np.square(singular), left.T @ targets

    def left_out(penalty: float) -> np.ndarray:
        kept = squares / (squares + penalty)
        leverage = (np.square(left) @ kept + 1 / len(vectors))[:, None]
        return targets - (targets - (left * kept) @ projected) / (1 - leverage)

    penalties = np.multiply(RIDGE_PENALTIES, squares.sum() / len(vectors) + 1e-6)
    penalty = min(penalties, key=lambda penalty: np.square(left_out(penalty) - targets).sum())
    scores = left_out(penalty)
    slopes, biases = np.array([_sigmoid_fit(*column) for column in zip(scores.T, truth.T, strict=True)]).T
    weights = right.T * (singular / (squares + penalty)) @ projected * slopes
    return np.vstack([weights, biases - centre @ weights]), expit(scores * slopes + biases)


def _sigmoid_fit(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Platt's slope and bias, with his softened targets, which keep a perfect probe from certainty."""
    soft = np.where(truth, 1 - 1 / (truth.sum() + 2), 1 / (len(truth) - truth.sum() + 2))

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        logits = line[0] * scores + line[1]
        errors = expit(logits) - soft
        return ((1 - soft) * logits - log_expit(logits)).sum(), np.array([errors @ scores, errors.sum()])

    return minimize(loss, [1, 0], jac=True, bounds=[(0, None), (None, None)]).x
