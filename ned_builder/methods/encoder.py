"""A Hugging Face encoder that turns mentions into vectors."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
lazy import transformers
lazy from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

from ned_builder.errors import NedError
from ned_builder.methods.hub import is_on_this_machine, require_hub
from ned_builder.methods.windows import windows_around

# Small batches stay in the processor's cache; a GPU wants large ones.
BATCH_PIECES = {"cpu": 768, "cuda": 16384}
LONGEST_INPUT = 512

_Input = tuple[list[int], list[tuple[int, int, int]]]


def has_gpu() -> bool:
    return torch.cuda.is_available()


def resolve_precision(precision: str) -> str:
    """For "auto": bf16 where the hardware has it, else int8 on x86, else fp32."""
    has_int8 = "fbgemm" in torch.backends.quantized.supported_engines
    if precision == "int8" and not has_int8:
        raise NedError("This build of PyTorch has no int8 kernels. Use --precision fp32.")
    if precision != "auto":
        return precision
    if has_gpu():
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"
    if getattr(torch.cpu, "_is_avx512_bf16_supported", bool)():
        return "bf16"
    return "int8" if has_int8 else "fp32"


class Encoder:
    def __init__(self, name: str, precision: str) -> None:
        self.tokenizer, model = load_pretrained(name, "AutoTokenizer"), load_pretrained(name, "AutoModel")
        if not self.tokenizer.is_fast:
            raise NedError(f"The tokenizer of {name} gives no character offsets. Choose another --encoder.")
        model = model.get_encoder() if model.config.is_encoder_decoder else model
        self.size: int = model.config.hidden_size
        positions = getattr(model.config, "max_position_embeddings", LONGEST_INPUT)
        # RoBERTa keeps two of its positions for padding.
        self._longest = min(positions - 2, self.tokenizer.model_max_length, LONGEST_INPUT)
        self.device = "cuda" if has_gpu() and precision != "int8" else "cpu"
        self.model = in_precision(model.eval(), precision).to(self.device)

    def encode(self, texts: Sequence[str], mentions: np.ndarray, margin: int) -> np.ndarray:
        """The mean of each mention's own word pieces. A mention is (position in `texts`, start, end)."""
        vectors = np.empty((len(mentions), self.size), np.float32)
        inputs = sorted(self._inputs(texts, mentions, margin), key=lambda item: -len(item[0]))
        done = 0
        while done < len(inputs):
            width = len(inputs[done][0])
            batch = inputs[done : done + max(BATCH_PIECES[self.device] // width, 1)]
            for states, (_, spans) in zip(self._states(batch, width), batch, strict=True):
                for number, first, after in spans:
                    vectors[number] = states[first:after].sum(0) / (after - first)
            done += len(batch)
        return vectors

    def _inputs(self, texts: Sequence[str], mentions: np.ndarray, margin: int) -> Iterator[_Input]:
        """Each window's piece ids between the special tokens, and its mentions' places among them."""
        in_text = defaultdict(list)
        for number, (text, start, end) in enumerate(mentions.tolist()):
            in_text[text].append((number, start, end))
        before, after = self._special_tokens()
        encodings = self.tokenizer(list(texts), add_special_tokens=False, verbose=False).encodings
        for text, encoding in enumerate(encodings):
            ids, offsets = encoding.ids or [self.tokenizer.unk_token_id or 0], encoding.offsets or [(0, 0)]
            for window in windows_around(offsets, in_text[text], margin, self._longest - len(before + after)):
                shift = len(before) - window.start
                spans = [(number, first + shift, end + shift) for number, first, end in window.mentions]
                yield before + ids[window.start : window.end] + after, spans

    def _special_tokens(self) -> tuple[list[int], list[int]]:
        example = self.tokenizer("a").encodings[0]
        own = [place for place, special in enumerate(example.special_tokens_mask) if not special]
        return example.ids[: own[0]], example.ids[own[-1] + 1 :]

    @torch.inference_mode()
    def _states(self, batch: Sequence[_Input], width: int) -> np.ndarray:
        padding = [self.tokenizer.pad_token_id or 0]
        ids = torch.tensor([own + padding * (width - len(own)) for own, _ in batch])
        mask = torch.arange(width) < torch.tensor([[len(own)] for own, _ in batch])
        output = self.model(input_ids=ids.to(self.device), attention_mask=mask.long().to(self.device))
        return output.last_hidden_state.float().cpu().numpy()


def load_pretrained(name: str, kind: str) -> Any:
    """Load with an Auto class of transformers, from this machine if possible. No model's own code runs."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    load = getattr(transformers, kind).from_pretrained
    local = is_on_this_machine(name)
    if not local:
        require_hub(name)
    try:
        return load(name, local_files_only=local, trust_remote_code=False)
    except Exception as error:  # Each of the libraries underneath has its own errors for a damaged file.
        cause = str(error).partition("\n")[0]
        raise NedError(f"{name} cannot be loaded as an encoder: {cause} Choose another --encoder.") from None


def in_precision(model: torch.nn.Module, precision: str) -> torch.nn.Module:
    if precision != "int8":
        return model.to(torch.bfloat16 if precision == "bf16" else torch.float32)
    with warnings.catch_warnings(action="ignore"):
        return quantize_dynamic(model.float(), {torch.nn.Linear: per_channel_dynamic_qconfig}, inplace=True)
