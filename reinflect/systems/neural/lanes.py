"""Using a CPU's cores for independent work: an ensemble's members, or batches to decode.

Splitting each small product between cores gains little. torch releases the interpreter's lock while it
computes, so threads that each have work of their own gain nearly all.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

import torch

_pool: ContextVar[ThreadPoolExecutor | None] = ContextVar("pool", default=None)
lane_count: ContextVar[int] = ContextVar("lane_count", default=1)
# What a lane draws from. Threads that shared torch's own generator would draw in any order.
generator: ContextVar[torch.Generator | None] = ContextVar("generator", default=None)


@contextmanager
def lanes(most: int) -> Iterator[None]:
    """Share torch's threads among up to `most` lanes, for `side_by_side`."""
    threads = torch.get_num_threads()
    count = min(most, threads)
    if count == 1 or _pool.get():
        yield
        return
    torch.set_num_threads(threads // count)
    pool = ThreadPoolExecutor(count)
    pool_token, count_token = _pool.set(pool), lane_count.set(count)
    try:
        yield
    finally:
        _pool.reset(pool_token)
        lane_count.reset(count_token)
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def side_by_side[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`map`, in the lanes if there are any."""
    pool = _pool.get()
    return list(pool.map(work, items) if pool else map(work, items))


@contextmanager
def drawing_from(source: torch.Generator | None) -> Iterator[None]:
    token = generator.set(source)
    try:
        yield
    finally:
        generator.reset(token)
