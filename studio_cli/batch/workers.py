"""Long work on several processes."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

T = TypeVar("T")


def in_processes(count: int, work: Callable[..., T], *arguments: Iterable[Any]) -> Iterator[T]:
    """`map`, in order. The work, its arguments and its results must pickle."""
    # Not fork: the progress bar and the MCP server have threads, whose locks a fork would copy while held.
    pool = ProcessPoolExecutor(count, mp_context=get_context("spawn"))
    try:
        yield from pool.map(work, *arguments)
    finally:
        pool.shutdown(cancel_futures=True)
