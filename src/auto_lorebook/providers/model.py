"""Asks a model for checked JSON: cached, repaired once, and metered."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from auto_lorebook.lore.names import digest
from auto_lorebook.lore.wording import tokens
from auto_lorebook.providers.cache import ReplyCache
from auto_lorebook.providers.faults import CallError, TooLongError, UnansweredError
from auto_lorebook.providers.meter import Meter, Usage
from auto_lorebook.providers.parallel import in_parallel
from auto_lorebook.providers.schemas import A, parse_answer, strict_schema
from auto_lorebook.providers.transport import Call, Message, Pieces, Shape, Transport

T = TypeVar("T")
R = TypeVar("R")

_TURN_TOKENS = 500  # what a usual turn of a conversation takes
_TOO_LONG = "too long"
_REPAIR = "That reply cannot be used: {problem}. Send all of it again, corrected, as JSON alone."


@dataclass(frozen=True)
class Question(Generic[A]):
    system: str
    user: str
    shape: type[A]
    reply_tokens: int  # what a usual answer takes
    attempt: int = 0  # a person's "try again" must not be answered from the cache
    check: Callable[[A], None] | None = None  # raises ValueError on an answer that will not do
    can_split: bool = False
    label: str = "question"  # what a person calls it
    identity: str | None = None  # what it asks, if its background may change while it is waited on

    @property
    def name(self) -> str:
        asked = self.identity or self.system + self.user
        return f"{self.label}-{digest(asked, str(self.attempt), length=6)}"


class Model:
    def __init__(
        self, transport: Transport, cache: ReplyCache, max_cost: float | None = None
    ) -> None:
        self.transport, self.name = transport, transport.model
        self.meter = Meter(max_cost, is_free=transport.is_free)
        self.progress: Callable[[int, int], None] = lambda done, total: None
        self._cache = cache
        self._halt = threading.Event()
        self._rehearsal: Usage | None = None
        self._has_many = False
        self._density_key = cache.key(transport.address, transport.model, "density")
        with suppress(ValueError):
            transport.density = min(max(float(cache.get(self._density_key) or 1), 0.5), 4)
        self._is_waiting = False

    @property
    def prompt_budget(self) -> int:
        return self.transport.prompt_budget

    @contextmanager
    def rehearsing(self) -> Iterator[Usage]:
        """Counts the questions that would be sent, and answers each with nothing."""
        self._rehearsal = usage = Usage()
        try:
            yield usage
        finally:
            self._rehearsal = None

    def each(self, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """Does `work`, which may `ask`, for all the items side by side."""
        width = 1 if self._rehearsal else self.transport.calls_at_once
        self._has_many = len(items) > 2 * width

        def all_of_it() -> list[R]:
            unanswered = threading.Event()

            def attempt(item: T) -> list[R]:
                try:
                    return [work(item)]
                except UnansweredError:
                    unanswered.set()  # and go on, so that one trip takes every prompt
                    return []

            results = in_parallel(attempt, items, width, self._halt, self.progress)
            if unanswered.is_set():
                raise UnansweredError
            return [result for (result,) in results]

        return self._patiently(all_of_it)

    def _patiently(self, work: Callable[[], R]) -> R:
        """Only the outermost work waits for replies, and then starts over."""
        if self._is_waiting or not self.transport.is_by_hand:
            return work()
        self._is_waiting = True
        try:
            while True:
                with suppress(UnansweredError):
                    return work()
                self.transport.wait()
        finally:
            self._is_waiting = False

    def ask(self, question: Question[A]) -> A:
        return self._patiently(lambda: self._ask(question))

    def _ask(self, question: Question[A]) -> A:
        schema, prompt = strict_schema(question.shape), (question.system, question.user)
        key = self._cache.key(self.transport.address, self.name, prompt, schema, question.attempt)
        is_held = self.transport.holds_reply(question.name)
        if (known := self._cache.get(key)) is not None and (self._rehearsal or not is_held):
            if known == _TOO_LONG.encode() and question.can_split:
                raise TooLongError("This was too long last time.")
            with suppress(ValueError):
                answer = _checked(question, known.decode())
                if not self._rehearsal:
                    self.meter.count_cached()
                return answer
        if self._rehearsal:
            self._rehearsal.calls += 1
            self._rehearsal.prompt_tokens += round(
                self.transport.density * tokens("".join(prompt) + json.dumps(schema))
            )
            self._rehearsal.completion_tokens += question.reply_tokens
            return question.shape.blank()
        try:
            answer = self._answer(question)
        except TooLongError:
            self._cache.put(key, _TOO_LONG)
            raise
        self._cache.put(key, answer.model_dump_json())
        if self.transport.density != 1:  # so that the next estimate is nearer
            self._cache.put(self._density_key, f"{self.transport.density:.3f}")
        return answer

    def _answer(self, question: Question[A]) -> A:
        messages: list[Message] = [{"role": "user", "content": question.user}]
        text = self._send(question, messages)
        try:
            return _checked(question, text)
        except ValueError as problem:
            fault = str(problem)
            messages.append({"role": "assistant", "content": text})
            messages.append({"role": "user", "content": _REPAIR.format(problem=problem)})
        try:
            return _checked(question, self._send(question, messages, fault))
        except ValueError as problem:
            raise CallError(f"The model's reply could not be used, twice: {problem}.") from None

    def _send(self, question: Question[A], messages: Sequence[Message], fault: str = "") -> str:
        shape = Shape(question.shape.__name__, strict_schema(question.shape))
        asked = question.system, tuple(messages), question.reply_tokens, shape
        call = Call(*asked, self.meter, self._halt, self._has_many, question.name, fault)
        return self.transport.send(call)

    def talk(self, system: str, messages: Sequence[Message]) -> Pieces:
        """A reply in plain text, piece by piece and never cached. Close it to hang up."""
        name = f"chat-{digest(json.dumps(list(messages)), length=6)}"
        call = Call(system, messages, _TURN_TOKENS, None, self.meter, self._halt, name=name)
        if self.transport.is_by_hand:
            return (reply for reply in [self._patiently(lambda: self.transport.send(call))])
        return self.transport.stream(call)


def _checked(question: Question[A], text: str) -> A:
    answer = parse_answer(question.shape, text)
    if question.check:
        question.check(answer)
    return answer
