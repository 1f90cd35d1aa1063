"""An encoder with a linear head. A BIO tag's probability is its letter's times its construal's."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from reinflect.adpositions.supersenses.pieces import Window
from reinflect.adpositions.supersenses.targets import Construal
from reinflect.errors import ReinflectError
from reinflect.systems.neural.device import fast_dtype

OUTSIDE, BEGIN, INSIDE = range(3)

# Encoders that are a plain stack of layers, so that running the top of the stack alone is exact.
_PLAIN_STACKS = {"bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta"}


class Head(nn.Module):
    """Most construals are rare, so each also draws on weights shared by its scene role and its function."""

    scene_of: Tensor
    function_of: Tensor

    def __init__(self, width: int, construals: Sequence[Construal]):
        super().__init__()
        scenes, functions = (sorted(set(labels)) for labels in zip(*construals, strict=True))
        self.sizes = [3, len(construals), len(scenes), len(functions)]
        self.dropout = nn.Dropout(0.1)
        self.linear = nn.Linear(2 * width, sum(self.sizes))
        nn.init.zeros_(self.linear.weight)
        nn.init.zeros_(self.linear.bias)
        self.register_buffer("scene_of", torch.tensor([scenes.index(s) for s, _ in construals]), False)
        self.register_buffer("function_of", torch.tensor([functions.index(f) for _, f in construals]), False)

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        letter, pair, scene, function = self.linear(self.dropout(words)).split(self.sizes, dim=1)
        return letter, pair + scene[:, self.scene_of] + function[:, self.function_of]


class WordClassifier(nn.Module):
    def __init__(self, encoder: Any, construals: Sequence[Construal]):
        super().__init__()
        self.encoder = encoder
        self.head = Head(encoder.config.hidden_size, construals)
        self.frozen_layers = 0

    @property
    def device(self) -> torch.device:
        return self.head.linear.weight.device

    def forward(
        self, windows: Sequence[Window], lower: Sequence[Tensor] | None = None
    ) -> tuple[Tensor, Tensor]:
        """Logits of letters [words, 3] and construals [words, construals]. `lower` is from `lower_states`."""
        if lower is None:
            states = self._encode(windows)
        else:
            given = pad_sequence(list(lower), batch_first=True).to(self.device, torch.float32)
            with self._only_layers(slice(self.frozen_layers, None), given):
                states = self._encode(windows)
        rows = torch.tensor([[row] for row, window in enumerate(windows) for _ in window.edges])
        edges = torch.tensor([edge for window in windows for edge in window.edges])
        # The first and the last piece: a case marker may be either end of its word.
        return self.head(states[rows, edges].flatten(1).float())

    def freeze(self, layers: int) -> None:
        """Fix the embeddings and the lowest `layers` layers."""
        self.frozen_layers = layers
        if layers == 0:
            getattr(self.encoder, "embeddings", self.encoder.get_input_embeddings()).requires_grad_(False)
            return
        stack = getattr(*self._stack())
        if layers >= len(stack):
            raise ReinflectError(
                f"`freeze={layers}` leaves none of the encoder's {len(stack)} layers to train"
            )
        self.encoder.requires_grad_(False)
        stack[layers:].requires_grad_(True)

    @property
    def can_skip_lower(self) -> bool:
        return self.frozen_layers > 0 and self.encoder.config.model_type in _PLAIN_STACKS

    @torch.no_grad()
    def lower_states(self, windows: Sequence[Window]) -> list[Tensor]:
        """What the frozen layers make of each window, [pieces, width]. It is the same in every epoch."""
        self.eval()
        with self._only_layers(slice(self.frozen_layers)):
            states = self._encode(windows).to("cpu", fast_dtype(self.device))
        return [states[row, : len(window.pieces)] for row, window in enumerate(windows)]

    def _encode(self, windows: Sequence[Window]) -> Tensor:
        rows = [torch.tensor(window.pieces) for window in windows]
        pieces = pad_sequence(rows, batch_first=True, padding_value=self.encoder.config.pad_token_id or 0)
        mask = torch.arange(pieces.shape[1]) < torch.tensor([[len(row)] for row in rows])
        dtype = fast_dtype(self.device)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
            outputs = self.encoder(
                input_ids=pieces.to(self.device), attention_mask=mask.long().to(self.device)
            )
        return outputs[0]

    def _stack(self) -> tuple[nn.Module, str]:
        """The module that holds the list of layers, and the list's name in it."""
        for owner in self.encoder.modules():
            for name, child in owner.named_children():
                if isinstance(child, nn.ModuleList) and len(child) == self.encoder.config.num_hidden_layers:
                    return owner, name
        raise ReinflectError("this encoder's layers share their weights, so use `freeze=0`")

    @contextmanager
    def _only_layers(self, part: slice, given: Tensor | None = None) -> Iterator[None]:
        """Run only `part` of the stack, on the states `given`, and leave masks to the encoder's own code."""
        owner, name = self._stack()
        stack = getattr(owner, name)
        hook = stack[part][0].register_forward_pre_hook(
            lambda _, inputs: None if given is None else (given, *inputs[1:])
        )
        setattr(owner, name, stack[part])
        try:
            yield
        finally:
            setattr(owner, name, stack)
            hook.remove()
