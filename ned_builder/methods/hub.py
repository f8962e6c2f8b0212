"""Find an encoder's files: in a folder, in the Hugging Face cache, or on the hub."""

import json
from pathlib import Path
from typing import Any

lazy import requests
lazy from huggingface_hub import constants, hf_hub_download, hf_hub_url, try_to_load_from_cache
lazy from huggingface_hub.utils import build_hf_headers

from ned_builder.errors import NedError

CONFIG_FILE = "config.json"
HUB_SECONDS = 4
LONGEST_TIMEOUT = 86_400


class EncoderUnavailable(NedError):
    """The encoder is not on this machine, and the hub does not supply it."""


def find_config(encoder: str) -> Path:
    """The encoder's config file. On the hub, the name of its folder is the model's commit."""
    if not Path(encoder).is_absolute():
        return _hub_config(encoder)
    config = Path(encoder) / CONFIG_FILE
    if not config.is_file():
        raise NedError(f"{config} does not exist. Give --encoder a folder that `save_pretrained` wrote.")
    return config


def read_config(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except ValueError, TypeError:
        raise NedError(
            f"{path} is not a model's configuration. Save or download the encoder again."
        ) from None


def is_on_this_machine(encoder: str) -> bool:
    """Whether the weights are here. They are fetched after the tokenizer, so then nothing is missing."""
    folder = find_config(encoder).parent
    return Path(encoder).is_absolute() or any(folder.glob("*.safetensors")) or any(folder.glob("*.bin"))


def require_hub(encoder: str) -> None:
    """Ask once, briefly. The hub's own client would retry for minutes."""
    remedy = "Give --encoder a folder that holds a model, or run this again where the hub can be reached."
    if constants.HF_HUB_OFFLINE:
        raise EncoderUnavailable(f"{encoder} is not on this machine, and HF_HUB_OFFLINE is set. {remedy}")
    try:
        reply = requests.head(
            hf_hub_url(encoder, CONFIG_FILE), headers=build_hf_headers(), timeout=HUB_SECONDS
        )
    except requests.RequestException:
        raise EncoderUnavailable(
            f"{encoder} is not on this machine, and there is no route to {constants.ENDPOINT}. {remedy}"
        ) from None
    if not reply.ok:
        raise EncoderUnavailable(
            f"{constants.ENDPOINT} does not supply {encoder} (HTTP {reply.status_code}), and no folder has "
            "that name. Check the spelling of --encoder; a gated model needs HF_TOKEN."
        )
    # A mirror may ask for timeouts of years, on which the hub's own client overflows.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_TIMEOUT)
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, LONGEST_TIMEOUT)


def _hub_config(encoder: str) -> Path:
    try:
        cached = try_to_load_from_cache(encoder, CONFIG_FILE)
    except ValueError:
        raise NedError(f"{encoder!r} is neither a folder nor a model's name. Check --encoder.") from None
    if isinstance(cached, str):
        return Path(cached)
    require_hub(encoder)
    return Path(hf_hub_download(encoder, CONFIG_FILE))
