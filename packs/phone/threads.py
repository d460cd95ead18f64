"""Work in daemon threads. A thread pool's are joined at exit, so a stalled server would keep the app alive."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_background(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True, name="packhouse-phone")
    thread.start()
    return thread


def parallel_map(work: Callable[[T], R], values: Sequence[T], width: int) -> list[R]:
    """`map`, at most `width` at a time. After an error nothing more is begun, and the error is raised."""
    queue = deque(enumerate(values))
    results: dict[int, R] = {}
    errors: list[Exception] = []

    def drain() -> None:
        while not errors:
            try:
                index, value = queue.popleft()
            except IndexError:
                return
            try:
                results[index] = work(value)
            except Exception as error:
                errors.append(error)

    helpers = [in_background(drain) for _ in range(min(width, len(values)) - 1)]
    drain()
    for helper in helpers:
        helper.join()
    if errors:
        raise errors[0]
    return [results[index] for index in range(len(values))]
