"""A masked language model that fills one blank in each of many short probes."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from ned_builder.errors import NedError
from ned_builder.methods.encoder import has_gpu, in_precision, load_pretrained, resolve_precision
from ned_builder.runner.progress import progress_bar

PROBES_A_BATCH = 48


class LanguageModel:
    def __init__(self, name: str) -> None:
        try:
            self.tokenizer = load_pretrained(name, "AutoTokenizer")
            model = load_pretrained(name, "AutoModelForMaskedLM")
        except NedError as error:
            raise type(error)(str(error).replace("--encoder", "--language-model")) from None
        # Given a bare encoder, transformers would add a head of random weights.
        if not any(kind.endswith(("MaskedLM", "PreTraining")) for kind in model.config.architectures or ()):
            raise NedError(
                f"{name} was not saved as a masked language model. Choose another --language-model."
            )
        self.blank: str = self.tokenizer.mask_token
        self._device = "cuda" if has_gpu() else "cpu"
        self._model: Any = in_precision(model.eval(), resolve_precision("auto")).to(self._device)

    @cached_property
    def pieces(self) -> list[str]:
        """Each piece of the vocabulary, as it reads after another word: a whole word starts with a space."""
        lead = self.tokenizer.mask_token_id
        texts = self.tokenizer.batch_decode([[lead, piece] for piece in range(len(self.tokenizer))])
        return [text.strip().removeprefix(self.blank) for text in texts]

    def piece_of(self, names: Sequence[str]) -> np.ndarray:
        """For each name, its number in the vocabulary; -1 unless it is one piece."""
        encoded = self.tokenizer([f" {name}" for name in names], add_special_tokens=False)["input_ids"]
        special = set(self.tokenizer.all_special_ids)
        return np.array([ids[0] if len(ids) == 1 and ids[0] not in special else -1 for ids in encoded])

    def fill(self, probes: Sequence[str], keep: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """A row for each probe: what `keep` makes of the logits for its blank. Equal probes are run once."""
        distinct = sorted(set(probes))
        encoded = dict(zip(distinct, self.tokenizer(distinct)["input_ids"], strict=True))
        distinct.sort(key=lambda probe: len(encoded[probe]))
        rows: list[np.ndarray] = []
        with progress_bar("Probing", len(distinct), "probe") as bar:
            for start in range(0, len(distinct), PROBES_A_BATCH):
                batch = distinct[start : start + PROBES_A_BATCH]
                rows.extend(keep(self._logits([encoded[probe] for probe in batch])))
                bar.update(len(batch))
        answers = dict(zip(distinct, rows, strict=True))
        return np.array([answers[probe] for probe in probes])

    @torch.inference_mode()
    def _logits(self, encoded: list[list[int]]) -> np.ndarray:
        batch = self.tokenizer.pad({"input_ids": encoded}, return_tensors="pt").to(self._device)
        blanks = (batch["input_ids"] == self.tokenizer.mask_token_id).int().argmax(1)

        def at_blanks(head: torch.nn.Module, states: tuple[torch.Tensor]) -> torch.Tensor:
            return states[0][torch.arange(len(blanks)), blanks, None]

        # The layer that scores the vocabulary is a third of the work, and only the blanks need it.
        with self._model.get_output_embeddings().register_forward_pre_hook(at_blanks):
            return self._model(**batch).logits[:, 0, : len(self.tokenizer)].float().cpu().numpy()
