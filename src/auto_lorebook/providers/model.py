"""Asks a model for checked JSON: cached, retried, repaired once, and metered."""

import json
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from auto_lorebook.lore.wording import tokens
from auto_lorebook.providers.cache import ReplyCache
from auto_lorebook.providers.connection import Connection, ModelListing, content_of
from auto_lorebook.providers.faults import (
    CallError,
    RefusedError,
    StopError,
    TooLongError,
    TransientError,
    UnreachableError,
)
from auto_lorebook.providers.meter import Meter, Usage, reported
from auto_lorebook.providers.parallel import in_parallel
from auto_lorebook.providers.schemas import A, parse_answer, strict_schema
from auto_lorebook.providers.server import Price, Server

T = TypeVar("T")
R = TypeVar("R")
Message = dict[str, Any]

ATTEMPTS = 4
FIRST_WAIT = 0.5
# Reasoning is spent from the same allowance as the answer.
_THINKING_TOKENS = 4000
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


class Model:
    def __init__(self, server: Server, cache: ReplyCache, max_cost: float | None = None) -> None:
        self.server = server
        self.meter = Meter(max_cost, is_free=server.is_local)
        self.progress: Callable[[int, int], None] = lambda done, total: None
        self.notes: dict[str, None] = {}  # what a person should know of the server, once each
        self.connection = Connection(server)
        self._cache = cache
        self._halt = threading.Event()
        self._rehearsal: Usage | None = None
        self._refuses_schemas = False
        self._shares_prefix = False
        self.limit_name = "max_completion_tokens" if server.is_openai else "max_tokens"

    @cached_property
    def _listing(self) -> ModelListing:
        return self.connection.listing()

    @property
    def price(self) -> Price | None:
        return self.server.price or self._listing.price

    @property
    def context_window(self) -> int:
        return min(self.server.context_window, self._listing.context_window or 1 << 40)

    @property
    def prompt_budget(self) -> int:
        """The most tokens that a prompt may take. The rest of the context is for the reply."""
        return int(self.context_window * min(self.server.budget_fraction, 0.9))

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
        width = 1 if self._rehearsal else self.server.calls_at_once
        self._shares_prefix = len(items) > 2 * width
        _ = self._listing  # fetched once, before the threads start
        return in_parallel(work, items, width, self._halt, self.progress)

    def ask(self, question: Question[A]) -> A:
        server, schema = self.server, strict_schema(question.shape)
        prompt = question.system, question.user
        key = self._cache.key(server.url, server.model, prompt, schema, question.attempt)
        if (known := self._cache.get(key)) is not None:
            if known == _TOO_LONG.encode() and question.can_split:
                raise TooLongError("This was too long last time.")
            with suppress(ValueError):
                answer = _checked(question, known.decode())
                if not self._rehearsal:
                    self.meter.count_cached()
                return answer
        if self._rehearsal:
            self._rehearsal.calls += 1
            self._rehearsal.prompt_tokens += tokens("".join(prompt) + json.dumps(schema))
            self._rehearsal.completion_tokens += question.reply_tokens
            return question.shape.blank()
        try:
            answer = self._answer(question)
        except TooLongError:
            self._cache.put(key, _TOO_LONG)
            raise
        self._cache.put(key, answer.model_dump_json())
        return answer

    def _answer(self, question: Question[A]) -> A:
        messages: list[Message] = [{"role": "user", "content": question.user}]
        text = self._persist(question, messages)
        try:
            return _checked(question, text)
        except ValueError as problem:
            messages.append({"role": "assistant", "content": text})
            messages.append({"role": "user", "content": _REPAIR.format(problem=problem)})
        try:
            return _checked(question, self._persist(question, messages))
        except ValueError as problem:
            raise CallError(f"The model's reply could not be used, twice: {problem}.") from None

    def _persist(self, question: Question[A], messages: list[Message]) -> str:
        """Sends the call, putting it another way if the server will not take it as it is."""
        with_schema = self._listing.takes_schemas and not self._refuses_schemas
        limit_name = self.limit_name
        while True:
            try:
                request = self._request(question, messages, with_schema, limit_name)
                text = self.retrying(lambda: self._send(request, limit_name))  # noqa: B023
            except RefusedError as refusal:
                if limit_name == "max_tokens" and "max_completion_tokens" in str(refusal):
                    limit_name = self.limit_name = "max_completion_tokens"
                elif with_schema:
                    with_schema = False
                else:
                    raise
            else:
                self._refuses_schemas |= not with_schema
                return text

    def retrying(self, send: Callable[[], T]) -> T:
        for attempt in range(ATTEMPTS - 1):
            try:
                return send()
            except TransientError as error:
                backoff = FIRST_WAIT * 2**attempt * random.uniform(1, 1.5)
                if self._halt.wait(backoff if error.wait is None else error.wait):
                    raise
        try:
            return send()
        except UnreachableError as error:
            raise StopError(str(error)) from None

    def _request(
        self, question: Question[A], messages: list[Message], with_schema: bool, limit_name: str
    ) -> dict[str, Any]:
        """It sets no temperature, which recent Claude and OpenAI models refuse."""
        server, schema = self.server, strict_schema(question.shape)
        system = question.system
        request: dict[str, Any] = {"model": server.model}
        if with_schema:
            described = {"name": question.shape.__name__, "strict": True, "schema": schema}
            request["response_format"] = {"type": "json_schema", "json_schema": described}
        else:
            system += f"\nReply with JSON alone, to this schema:\n{json.dumps(schema)}"
        used = tokens(system + "".join(message["content"] for message in messages))
        room = max(self.context_window - int(used * 1.1), 256)
        request[limit_name] = min(2 * question.reply_tokens + _THINKING_TOKENS, room)
        content: Any = system
        if server.is_openrouter:
            request["extra_body"] = {"reasoning": {"effort": "low"}}
            # Writing Claude's cache costs extra, and calls that start together cannot read it.
            if self._shares_prefix and "anthropic/" in server.model:
                content = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
        return request | {"messages": [{"role": "system", "content": content}, *messages]}

    def _send(self, request: dict[str, Any], limit_name: str) -> str:
        prompt = "".join(str(message["content"]) for message in request["messages"])
        # Real tokenisers give up to half as many tokens again as the estimate.
        price = self.price
        worst_case = price.of(tokens(prompt) * 3 // 2, request[limit_name]) if price else None
        with self.meter.allowance(worst_case):
            if self._halt.is_set():
                raise CallError("Stopped.")
            body = self.connection.chat(request)
            written = tokens(json.dumps(body.get("choices") or ""))
            if body.get("choices") or body.get("usage"):
                self.meter.count(body, self.price, (tokens(prompt), written))
        self.notice_truncation(int(reported(body, "prompt_tokens") or 0), len(prompt) // 4)
        return content_of(self.server, body)

    def notice_truncation(self, read: int, sent: int) -> None:
        """Ollama drops the start of a long prompt, and then reports its context or half of it."""
        full = read.bit_count() == 1 or read == self.context_window
        hosted = self.server.is_openrouter or self.server.is_openai
        if not hosted and read >= 256 and (read < 0.7 * sent or (full and read < 1.3 * sent)):
            note = (
                f"The server dropped the start of a prompt, reading only {read:,} tokens. Raise "
                "OLLAMA_CONTEXT_LENGTH, or set models.primary_context_window to the server's own."
            )
            self.notes[note] = None
            raise TooLongError(note)


def _checked(question: Question[A], text: str) -> A:
    answer = parse_answer(question.shape, text)
    if question.check:
        question.check(answer)
    return answer
