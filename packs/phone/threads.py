"""Runs work in daemon threads.

A thread pool is not used, because its threads are joined at exit: a stalled server would keep the app alive.
"""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def start_thread(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True, name="packhouse-phone")
    thread.start()
    return thread


def parallel_map(work: Callable[[T], R], values: Sequence[T], max_threads: int) -> list[R]:
    """Call `work` on each value, in up to `max_threads` threads, and return the results in order.

    After an error, no more calls begin, and the first error is raised when the running calls have ended.
    """
    queue = deque(enumerate(values))
    results: dict[int, R] = {}
    errors: list[Exception] = []

    def work_through_queue() -> None:
        while not errors:
            try:
                index, value = queue.popleft()
            except IndexError:
                return
            try:
                results[index] = work(value)
            except Exception as error:
                errors.append(error)

    # The calling thread does its share of the work. Quick calls may end it before all threads have started.
    threads: list[threading.Thread] = []
    while len(queue) > 1 and len(threads) < max_threads - 1:
        threads.append(start_thread(work_through_queue))
    work_through_queue()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]
    return [results[index] for index in range(len(values))]
