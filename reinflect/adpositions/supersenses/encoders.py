"""Opening a Hugging Face encoder, by name or from a folder, without running any code from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from reinflect.adpositions.supersenses.pieces import MAX_WINDOW
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.phrases import and_more

_UNOPENABLE = (ImportError, OSError, ValueError, KeyError, RuntimeError, UnpicklingError, SafetensorError)


def open_encoder(name: PathLike, device: torch.device) -> tuple[Any, Any]:
    """The encoder in float32, and its tokenizer."""
    if str(name).startswith((".", "/")) and not Path(name).is_dir():
        raise ReinflectError("is not a folder, so it holds no encoder", name)
    try:
        with quiet_transformers():
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            if config.is_encoder_decoder:
                raise ValueError("it is an encoder-decoder; choose a model such as XLM-R or BERT")
            # Drawing a mask for every attention weight is slow, and the hidden states keep their dropout.
            config.attention_probs_dropout_prob = 0.0
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            encoder, report = AutoModel.from_pretrained(
                name,
                config=config,
                dtype=torch.float32,
                trust_remote_code=False,
                weights_only=True,
                output_loading_info=True,
                # Fused attention gains nothing on sentences, and a stored config could name code to fetch.
                attn_implementation="eager",
            )
    except _UNOPENABLE as error:
        reason = str(error).strip().partition("\n")[0]
        advice = (
            "" if Path(name).exists() else " Give a Hugging Face name that can be downloaded, or a folder."
        )
        raise ReinflectError(f"cannot be opened as an encoder: {reason}{advice}", name) from None
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise ReinflectError(and_more(f"has no weights for {missing[0]}", len(missing) - 1), name)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ReinflectError("has no tokenizer; save the encoder's tokenizer in the same folder", name)
    return encoder.to(device), tokenizer


def window_limit(encoder: Any, tokenizer: Any) -> int:
    # RoBERTa's kin number their positions from 2.
    positions = getattr(encoder.config, "max_position_embeddings", MAX_WINDOW + 2) - 2
    return min(MAX_WINDOW, positions, tokenizer.model_max_length)


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hide the report of unused pretraining weights, and the bars for loading and saving."""
    level = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()
    hook = transformers_logging.set_tqdm_hook(
        lambda bar, args, options: bar(*args, **{**options, "disable": True})
    )
    try:
        yield
    finally:
        transformers_logging.set_verbosity(level)
        transformers_logging.set_tqdm_hook(hook)
