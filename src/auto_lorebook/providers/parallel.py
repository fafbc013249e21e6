"""Runs calls side by side. Ctrl-C returns at once, without waiting for a slow server."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_parallel(
    work: Callable[[T], R],
    items: Sequence[T],
    width: int,
    halt: threading.Event,
    progress: Callable[[int, int], None],
) -> list[R]:
    """The results in order. After an error nothing new starts, but calls in flight finish."""
    todo, lock = iter(enumerate(items)), threading.Lock()
    results: dict[int, R] = {}
    errors: list[Exception] = []
    news: SimpleQueue[bool] = SimpleQueue()  # True when a worker has ended

    def worker() -> None:
        try:
            while not halt.is_set():
                with lock:
                    job = next(todo, None)
                if job is None:
                    break
                results[job[0]] = work(job[1])
                news.put(False)
        except Exception as error:
            errors.append(error)
            halt.set()
        finally:
            news.put(True)

    def next_news() -> bool:
        # A signal that another thread catches, or any on Windows, does not end an untimed wait.
        while True:
            with suppress(Empty):
                return news.get(timeout=0.1)

    halt.clear()
    running = min(width, len(items))
    # Daemon threads, where an executor's would hold the process open until their calls end.
    for _ in range(running):
        threading.Thread(target=worker, daemon=True).start()
    try:
        while running:
            progress(len(results), len(items))
            running -= next_news()
    except KeyboardInterrupt:
        halt.set()
        raise
    if errors:
        raise errors[0]
    return [results[number] for number in range(len(items))]
