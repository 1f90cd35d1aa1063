"""Layers that hold the weights of several ensemble members, and apply them in one batched product.

Every parameter has a leading member axis M. Inputs have none: their rows come member after member.
"""

import math
from functools import cache

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from reinflect.systems.neural.lanes import generator

MASKED = -1e4  # as good as minus infinity to a softmax, and never makes NaN
_VECTOR = 16  # numbers that a CPU takes at once. Its softmax is several times slower on fewer


class Linear(nn.Module):
    def __init__(self, members: int, inputs: int, outputs: int, bias: bool, std: float):
        super().__init__()
        bound = std * math.sqrt(3)
        self.weight = nn.Parameter(torch.empty(members, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs)) if bias else None

    def forward(self, x: Tensor) -> Tensor:
        members, inputs, outputs = self.weight.shape
        if members == 1:
            return F.linear(x, self.weight.squeeze(0).T, None if self.bias is None else self.bias.flatten())
        flat = x.reshape(members, -1, inputs)
        y = flat @ self.weight if self.bias is None else torch.baddbmm(self.bias, flat, self.weight)
        return y.view(*x.shape[:-1], outputs)


class Norm(nn.Module):
    def __init__(self, members: int, width: int, affine: bool):
        super().__init__()
        self.gain = nn.Parameter(torch.ones(members, 1, width)) if affine else None
        self.bias = nn.Parameter(torch.zeros(members, 1, width)) if affine else None

    def forward(self, x: Tensor) -> Tensor:
        shape = x.shape[-1:]
        if self.gain is None or self.bias is None:
            return F.layer_norm(x, shape)
        if len(self.gain) == 1:
            return F.layer_norm(x, shape, self.gain.flatten(), self.bias.flatten())
        normed = F.layer_norm(x, shape).view(len(self.gain), -1, *shape)
        return torch.addcmul(self.bias, normed, self.gain).view_as(x)


def _normal(shape: tuple[int, ...], std: float) -> Tensor:
    """Without a draw on the meta device, where arithmetic would import torch's compiler for over a second."""
    empty = torch.empty(shape)
    return empty if empty.is_meta else torch.randn(shape) * std


class Embeddings(nn.Module):
    """Several tables whose vectors are summed. Number 0 stands for nothing in each."""

    def __init__(self, members: int, width: int, **tables: tuple[int, float]):
        super().__init__()
        self.tables = nn.ParameterDict(
            {name: _normal((members, size, width), std) for name, (size, std) in tables.items()}
        )

    def forward(self, **numbers: Tensor) -> Tensor:
        """Each argument is [R, P], or [R, P, any] for a bag. Returns [R, P, width]."""
        tables = [self.tables[name] for name in numbers]
        bags = [torch.atleast_3d(each) for each in numbers.values()]
        table = torch.cat(tables, 1)
        members, size, width = table.shape
        counts = (torch.cat(bags, -1) > 0).to(table.dtype)
        firsts = [sum(each.shape[1] for each in tables[:index]) for index in range(len(tables))]
        rows = torch.cat([bag + first for bag, first in zip(bags, firsts, strict=True)], -1)
        if self.training and table.is_cuda:
            # As a matrix product, a GPU's gradient is several times faster, and is summed in float32.
            hot = table.new_zeros(*rows.shape[:2], size).scatter_add_(-1, rows, counts)
            summed = hot.view(members, -1, size) @ table
        else:
            own = rows.view(members, -1) + size * torch.arange(members, device=rows.device)[:, None]
            summed = F.embedding_bag(
                own.view(-1, rows.shape[-1]),
                table.flatten(0, 1).float(),
                mode="sum",
                per_sample_weights=counts.flatten(0, 1).float(),
            ).to(table.dtype)
        return summed.view(*rows.shape[:2], width)


@cache
def _dropout_masks(size: int, rate: float, dtype: torch.dtype) -> Tensor:
    draws = torch.rand(size, generator=torch.Generator().manual_seed(0))
    return ((draws >= rate) / (1 - rate)).to(dtype)


def dropout(x: Tensor, rate: float) -> Tensor:
    """On a CPU, drawing a mask costs more than the layer before it. A random window of a long mask serves."""
    if not rate:
        return x
    if x.is_cuda or torch.compiler.is_compiling():
        return F.dropout(x, rate)
    masks = _dropout_masks(2 << max(x.numel().bit_length(), 20), rate, x.dtype)
    start = int(torch.randint(len(masks) - x.numel(), (), generator=generator.get()))
    return x * masks[start : start + x.numel()].view(x.shape)


def split_heads(x: Tensor, parts: int, heads: int) -> tuple[Tensor, ...]:
    """[R, P, parts * width] to `parts` tensors of [R, heads, P, width / heads]."""
    split = x.unflatten(-1, (parts, heads, -1)).permute(2, 0, 3, 1, 4)
    return (split if x.is_cuda else split.contiguous()).unbind()


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None, rate: float) -> Tensor:
    """Scaled dot-product attention with dropout, its heads joined again: [R, P, width]."""
    if query.is_cuda:
        # Not cuDNN's kernel: it plans anew for each shape, and decoding changes shape at every step.
        with sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
            mixed = F.scaled_dot_product_attention(query, key, value, bias, rate)
    else:
        # The CPU's own attention is slower on words, and ten times so when training in bfloat16.
        scores, scale = query @ key.mT, query.shape[-1] ** -0.5
        scores = scores * scale if bias is None else torch.add(bias, scores, alpha=scale)
        if key.shape[2] < _VECTOR:  # with the keys as the first axis, the softmax runs along all rows at once
            weights = scores.flatten(0, 2).T.contiguous().softmax(0).T.contiguous().view_as(scores)
        else:
            weights = scores.softmax(-1)
        mixed = dropout(weights, rate) @ value
    return mixed.transpose(1, 2).flatten(2)


def by_source(x: Tensor, source: Tensor) -> Tensor:
    """[R * K, T, any] as [R, K * T, any], so that K hypotheses attend to one copy of a `source` [R, ...]."""
    return x.reshape(source.shape[0], -1, x.shape[-1])


def mask_bias(allowed: Tensor, dtype: torch.dtype) -> Tensor:
    return (~allowed).to(dtype) * MASKED
