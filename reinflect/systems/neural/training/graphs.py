"""Replaying a training step as a CUDA graph, so that the GPU never waits for Python to launch a kernel."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch

from reinflect.systems.neural.training.sampling import Shape


class Graphs:
    """One graph per batch shape.

    It keeps no reference to the step, so it dies with its trainer, and the graphs' memory is free at once.
    """

    def __init__(self, device: torch.device):
        self._stream = torch.cuda.Stream(device)
        # No tensor passes from one graph to another, so all can share their working memory.
        self._pool = torch.cuda.graph_pool_handle()
        self._graphs: dict[Shape, torch.cuda.CUDAGraph] = {}
        gc.collect()  # what an earlier job left, such as the frames of its traceback

    def run(self, step: Callable[[Shape], None], shape: Shape) -> None:
        """`step` must read and write only tensors that outlive it."""
        if shape in self._graphs:
            self._graphs[shape].replay()
            return
        # The first batch of a shape runs for real, which also lets libraries set themselves up.
        # Capturing then records the step without running it a second time.
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            step(shape)
        torch.cuda.current_stream().wait_stream(self._stream)
        graph = torch.cuda.CUDAGraph()
        with _no_collection(), torch.cuda.graph(graph, pool=self._pool, stream=self._stream):
            step(shape)
        self._graphs[shape] = graph


@contextmanager
def _no_collection() -> Iterator[None]:
    """A graph that is freed during another's capture breaks that capture."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
