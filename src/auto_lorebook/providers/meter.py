"""Counts what calls use, and holds them under a spending limit."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from auto_lorebook.providers.faults import StopError


@dataclass(frozen=True)
class Price:
    """Dollars a token."""

    prompt: float
    completion: float

    def of(self, prompt_tokens: int, completion_tokens: int) -> float:
        return prompt_tokens * self.prompt + completion_tokens * self.completion


@dataclass
class Usage:
    calls: int = 0
    cached: int = 0  # answers that needed no call
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None  # None where nothing says what a token costs


class Meter:
    def __init__(self, max_cost: float | None = None, *, is_free: bool = False) -> None:
        self.usage = Usage()
        self._max_cost, self._is_free = max_cost, is_free
        self._turn = threading.Condition()
        self._held: list[float] = []
        self._dearest = 0.0

    @property
    def has_limit(self) -> bool:
        return self._max_cost is not None

    def count_cached(self) -> None:
        with self._turn:
            self.usage.cached += 1

    def count(self, prompt: int, completion: int, cost: float | None = None) -> None:
        """Counts a reply's tokens, good or bad: an empty one may still be billed."""
        with self._turn:
            self.usage.calls += 1
            self.usage.prompt_tokens += prompt
            self.usage.completion_tokens += completion
            if cost is not None:
                self.usage.cost = (self.usage.cost or 0) + cost
                self._dearest = max(self._dearest, cost)

    @contextmanager
    def allowance(self, worst_case: float | None) -> Iterator[None]:
        """Lets a call go only if it cannot pass the limit, even beside those in flight."""
        with self._turn:
            while not self._affords(worst_case):
                if not self._held:
                    raise self._stop()
                self._turn.wait()
            self._held.append(held := worst_case or 0)
        try:
            yield
        finally:
            with self._turn:
                self._held.remove(held)
                self._turn.notify_all()

    def _is_blind(self) -> bool:
        return self.usage.calls > 0 and self.usage.cost is None and not self._is_free

    def _affords(self, worst_case: float | None) -> bool:
        if self._max_cost is None:
            return True
        if worst_case is None and (self._held or self._is_blind()):
            return False  # with no price, calls go one at a time, judged by the dearest so far
        committed = (self.usage.cost or 0) + sum(self._held)
        return committed + max(worst_case or 0, self._dearest) <= self._max_cost

    def _stop(self) -> StopError:
        if self._is_blind():
            return StopError(
                "--max-cost cannot be kept, since this server names no price. Set "
                "models.input_price and models.output_price."
            )
        return StopError(
            f"Stopped at ${self.usage.cost or 0:.4f}: the next call could pass --max-cost "
            f"${self._max_cost or 0:.4f}. Finished calls are saved; run again with a higher limit."
        )
