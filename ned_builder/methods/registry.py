"""Every method, and what it needs. Nothing heavy is imported until one runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import Any

from ned_builder.errors import NedError, did_you_mean

ENCODER = "encoder"
TORCH = ("torch", "safetensors")


@dataclass(frozen=True)
class Method:
    """Functions are named "module:function" within this package; interface.py gives their signatures."""

    rank: str
    train: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    """Keyword arguments for both functions."""
    vectors: str | None = None
    """ENCODER, or a key of CORPUS_VECTORS."""
    modules: tuple[str, ...] = ()
    """What it imports from the extra `model`."""
    needs_corpus: bool = False
    told_coarse_class: bool = False
    heeds: tuple[str, ...] = ()
    """The keys of RankParameters that it reads, beside the pool and those of its vectors."""
    version: int = 1
    """Raised whenever the same inputs would give another model or ranking."""

    def function(self, name: str) -> Callable[..., Any]:
        return partial(imported(name), **self.options)


# Vectors that are trained on the corpus: name -> "module:function".
CORPUS_VECTORS = {kind: f"baselines.word_vectors:{kind}" for kind in ("skipgram", "cbow", "glove")}

MODES = ("sum", "avg", "minmax", "cwmin", "cwmax", "cwmult")


def mode_name(mode: str, vectors: str) -> str:
    return mode if vectors == ENCODER else f"{mode}-{vectors}"


def _negese(*, dislike: bool) -> Method:
    return Method("negese:rank", "negese_training:train", {"dislike": dislike}, ENCODER, TORCH)


METHODS: dict[str, Method] = {
    "veto": Method(
        "veto:rank", "probes:train", vectors=ENCODER, modules=("safetensors",), heeds=("intrusion_cost",)
    ),
    "negese": _negese(dislike=True),
    "negese-no-neg": _negese(dislike=False),
    "setexpan": Method("baselines.setexpan:rank", needs_corpus=True),
    "case": Method("baselines.case:rank", vectors=ENCODER, needs_corpus=True),
    "cgexpan": Method(
        "baselines.cgexpan:rank",
        vectors=ENCODER,
        modules=("torch", "transformers"),
        heeds=("language_model",),
    ),
    "implicit-network": Method("baselines.network:rank", needs_corpus=True),
    **{
        mode_name(mode, vectors): Method(
            "combinations:rank", options={"mode": mode}, vectors=vectors, needs_corpus=vectors != ENCODER
        )
        for vectors in (ENCODER, *CORPUS_VECTORS)
        for mode in MODES
    },
    "lookup": Method("references:lookup"),
    "class-prior": Method("references:class_prior", told_coarse_class=True),
}

REFERENCE_ROWS = ("lookup", "class-prior")
QUICK = ("veto", "negese", "negese-no-neg", "sum", *REFERENCE_ROWS)
TRAINED = tuple(name for name, method in METHODS.items() if method.train)


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise NedError(f"There is no method {name!r}.{did_you_mean(name, METHODS)} Use {', '.join(METHODS)}.")
    return METHODS[name]


def imported(name: str) -> Callable[..., Any]:
    module, function = name.split(":")
    return getattr(import_module(f"{__package__}.{module}"), function)


def with_vectors(methods: Sequence[str], vectors: Sequence[str]) -> list[str]:
    """Put each mode among `methods` on each of `vectors`. With no method named, that is every mode."""
    if not vectors:
        return list(methods)
    return [mode_name(name, kind) if name in MODES else name for name in methods or MODES for kind in vectors]
