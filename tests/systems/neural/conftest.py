"""A stand-in for a CUDA card: CPU tensors take the CUDA branches, and graphs are recorded and replayed."""

import gc
import weakref
from contextlib import contextmanager, nullcontext

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

# These read the device from the host, copy from the host, or have a result whose size depends on the data.
WAITING = {"_local_scalar_dense", "item", "equal", "is_nonzero", "lift_fresh", "nonzero", "masked_select"}
WAITING |= {"_unique2", "unique_dim", "bincount"}


def tensors(*trees):
    return [leaf for leaf in tree_leaves(trees) if isinstance(leaf, torch.Tensor)]


def address(tensor):
    return tensor.untyped_storage().data_ptr()


class Capturable(TorchDispatchMode):
    """Fails at an operation that a graph cannot hold, or on a tensor of another device."""

    def __init__(self, device_type):
        super().__init__()
        self.device_type, self.names = device_type, set()

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        name, options = operation.overloadpacket.__name__, options or {}
        self.names.add(name)
        by_mask = name.startswith("index") and any(each.dtype == torch.bool for each in tensors(arguments[1]))
        if name in WAITING or by_mask:
            raise RuntimeError(f"{operation} is not permitted while capturing")
        if any(each.device.type != self.device_type for each in tensors(arguments, options)):
            raise RuntimeError(f"{operation} was given a tensor of another device")
        return self.run(operation, arguments, options)

    def run(self, operation, arguments, options):
        if self.device_type == "meta" and "fused_adamw" in str(operation):
            return None  # it has no meta kernel, and only changes its arguments
        return operation(*arguments, **options)


class Recorder(Capturable):
    def __init__(self):
        super().__init__("cpu")
        self.tape, self.earlier, self.made = [], {}, set()

    def run(self, operation, arguments, options):
        given = {address(each): each for each in tensors(arguments, options)}
        for place, each in given.items():
            if place not in self.made and place not in self.earlier:
                self.earlier[place] = each.untyped_storage(), each.untyped_storage().clone()
        # Autograd later changes some tensors' strides in place, so the tape keeps aliases of its own.
        kept = torch.utils._pytree.tree_map_only(torch.Tensor, torch.Tensor.detach, (arguments, options))
        result = operation(*arguments, **options)
        fresh = {
            number: each.detach() for number, each in enumerate(tensors(result)) if address(each) not in given
        }
        self.made.update(map(address, fresh.values()))
        self.tape.append((operation, *kept, fresh))
        return result


class Graph:
    """As in CUDA, a replay repeats the operations on the same memory, with Python's values frozen."""

    def __init__(self):
        self.tape = []

    @torch.no_grad()
    def replay(self):
        for operation, arguments, options, fresh in self.tape:
            result = tensors(operation(*arguments, **options))
            for number, place in fresh.items():
                place.copy_(result[number])


class Stream:
    def __init__(self, *_):
        pass

    def wait_stream(self, _):
        pass


class Card:
    Capturable = Capturable

    def __init__(self):
        self.graphs = weakref.WeakSet()
        self.could_collect = []

    @contextmanager
    def capture(self, graph, pool, stream):
        self.graphs.add(graph)
        self.could_collect.append(gc.isenabled())
        with Recorder() as recorder:
            yield
        graph.tape = recorder.tape
        for storage, before in recorder.earlier.values():  # capturing runs nothing
            storage.copy_(before)


@pytest.fixture
def card(monkeypatch):
    card, real_attention = Card(), torch.nn.functional.scaled_dot_product_attention

    def attention(query, key, value, bias, rate):
        """With what the memory-efficient kernel demands."""
        given = tensors(query, key, value, bias)
        assert {(each.dtype, each.stride(-1)) for each in given} == {(query.dtype, 1)}
        assert not any(
            size % 8 for each in given[:3] for size in (each.storage_offset(), *each.stride()[:-1])
        )
        return real_attention(query, key, value, bias, rate)

    monkeypatch.setattr(torch.nn.functional, "scaled_dot_product_attention", attention)
    monkeypatch.setattr(torch.Tensor, "is_cuda", property(lambda _: True))
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # its LSTM hides state from a replay
    stand_ins = {"Stream": Stream, "current_stream": Stream, "CUDAGraph": Graph, "graph": card.capture}
    for name, stand_in in (stand_ins | {"stream": nullcontext, "graph_pool_handle": tuple}).items():
        monkeypatch.setattr(torch.cuda, name, stand_in)
    return card
