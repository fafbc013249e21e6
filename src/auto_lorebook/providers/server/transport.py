"""Puts a call in the form that a server takes, retries it, and meters each attempt."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from auto_lorebook.lore.wording import tokens
from auto_lorebook.providers.faults import CallError, TooLongError
from auto_lorebook.providers.meter import Price
from auto_lorebook.providers.server.connection import Connection, ModelListing
from auto_lorebook.providers.server.replies import (
    THOUGHT,
    check_finish,
    content_of,
    piece_of,
    reported,
    reported_cost,
    without_thoughts,
)
from auto_lorebook.providers.server.settings import Server
from auto_lorebook.providers.server.statuses import RefusedError, TransientError, retrying
from auto_lorebook.providers.transport import Call, Pieces, Transport

# Reasoning is spent from the same allowance as the answer.
_THINKING_TOKENS = 4000
_OPENAI_THINKING_TOKENS = 25_000  # as its guide advises
_NO_EFFORT = re.compile(r"reasoning|thinking", re.IGNORECASE)
_THINKS_UNMARKED = re.compile(r"\br1\b|qwq|thinking", re.IGNORECASE)
# Real tokenisers can give over half as many tokens again as the estimate.
_DENSEST = 1.75


class ServerTransport(Transport):
    def __init__(self, server: Server) -> None:
        super().__init__(server.url, server.model, server.context_window, server.budget_fraction)
        self.place, self.is_free = server.host, server.is_local
        self.calls_at_once = server.calls_at_once
        self._server, self._connection = server, Connection(server)
        self._listed: ModelListing | None = None
        self._listing_lock = threading.Lock()
        self._refuses_schemas = self._refuses_effort = False
        self._thinks_unmarked = server.is_local and bool(_THINKS_UNMARKED.search(server.model))
        self._limit_name = "max_completion_tokens" if server.is_openai else "max_tokens"

    @property
    def _listing(self) -> ModelListing:
        with self._listing_lock:
            self._listed = self._listed or self._connection.listing()
            return self._listed

    @property
    def price(self) -> Price | None:
        return self._server.price or self._listing.price

    @property
    def context_window(self) -> int:
        return min(super().context_window, self._listing.context_window or 1 << 40)

    def send(self, call: Call) -> str:
        """Puts the call another way if the server will not take it as it is."""
        with_schema = bool(call.shape) and self._listing.takes_schemas and not self._refuses_schemas
        while True:
            limit_name = self._limit_name
            try:
                request = self._request(call, with_schema, limit_name)
                text = retrying(lambda: self._send(call, request, limit_name), call.halt)  # noqa: B023
            except RefusedError as refusal:
                if self._renames_limit(refusal, limit_name) or self._drops_effort(refusal, request):
                    continue
                if not with_schema:
                    raise
                with_schema = False
            else:
                self._refuses_schemas |= bool(call.shape) and not with_schema
                return text

    def _renames_limit(self, refusal: RefusedError, used: str) -> bool:
        if wanted := used == "max_tokens" and "max_completion_tokens" in str(refusal):
            self._limit_name = "max_completion_tokens"
        return wanted

    def _drops_effort(self, refusal: RefusedError, request: dict[str, Any]) -> bool:
        """OpenAI and Ollama refuse an effort for a model that does not reason."""
        if wanted := "reasoning_effort" in request and bool(_NO_EFFORT.search(str(refusal))):
            self._refuses_effort = True
        return wanted

    def _effort(self) -> dict[str, Any]:
        if self._server.is_openrouter:
            return {"extra_body": {"reasoning": {"effort": "low"}}}
        return {} if self._refuses_effort else {"reasoning_effort": "low"}

    @property
    def _thinking_tokens(self) -> int:
        reasons = self._server.is_openai and not self._refuses_effort
        return _OPENAI_THINKING_TOKENS if reasons else _THINKING_TOKENS

    def _room(self, prompt: str) -> int:
        return max(self.context_window - int(tokens(prompt) * max(self.density, 1) * 1.1), 256)

    def _request(self, call: Call, with_schema: bool, limit_name: str) -> dict[str, Any]:
        """It sets no temperature, which recent Claude and OpenAI models refuse."""
        system = call.system
        request: dict[str, Any] = {"model": self.model, **self._effort()}
        if call.shape and with_schema:
            described = {"name": call.shape.name, "strict": True, "schema": call.shape.schema}
            request["response_format"] = {"type": "json_schema", "json_schema": described}
        elif call.shape:
            system += f"\nReply with JSON alone, to this schema:\n{json.dumps(call.shape.schema)}"
        room = self._room(system + "".join(message["content"] for message in call.messages))
        request[limit_name] = min(2 * call.reply_tokens + self._thinking_tokens, room)
        content: Any = system
        # Writing Claude's cache costs extra, and calls that start together cannot read it.
        if self._server.is_openrouter and call.is_one_of_many and "anthropic/" in self.model:
            content = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
        return request | {"messages": [{"role": "system", "content": content}, *call.messages]}

    def _send(self, call: Call, request: dict[str, Any], limit_name: str) -> str:
        prompt = "".join(str(message["content"]) for message in request["messages"])
        with call.meter.allowance(self._worst_case(prompt, request[limit_name])):
            if call.halt.is_set():
                raise CallError("Stopped.")
            body = self._connection.chat(request)
            if body.get("choices") or body.get("usage"):
                self._count(call, body, prompt, json.dumps(body.get("choices") or ""))
        self._notice_truncation(body, prompt)
        return content_of(self._server, body)

    def stream(self, call: Call) -> Pieces:
        """It is retried until it begins."""
        first, rest = self._begun(call)
        with closing(rest):
            yield first
            yield from rest

    def _begun(self, call: Call) -> tuple[str, Pieces]:
        extras: dict[str, Any] = {"stream_options": {"include_usage": True}, **self._effort()}

        def begin() -> tuple[str, Pieces]:
            pieces = without_thoughts(
                self._streamed(call, extras), may_be_thinking=self._thinks_unmarked
            )
            if (first := next(pieces, None)) is None:
                raise TransientError(f"{self.place} sent an empty reply.")
            return first, pieces

        while True:
            try:
                return retrying(begin, call.halt)
            except RefusedError as refusal:
                if self._renames_limit(refusal, self._limit_name):
                    continue
                if self._drops_effort(refusal, extras):
                    del extras["reasoning_effort"]
                    continue
                if not extras:
                    raise
                extras.clear()

    def _streamed(self, call: Call, extras: dict[str, Any]) -> Iterator[str]:
        messages = [{"role": "system", "content": call.system}, *call.messages]
        prompt = "".join(message["content"] for message in messages)
        limit = min(self._thinking_tokens, self._room(prompt))
        request = {"model": self.model, "messages": messages, self._limit_name: limit, **extras}
        written, finish = "", None
        billed: dict[str, Any] = {}
        with call.meter.allowance(self._worst_case(prompt, limit)):
            try:
                for chunk in self._connection.chunks(request):
                    billed = chunk if chunk.get("usage") else billed
                    text, reason = piece_of(self._server, chunk)
                    finish = reason or finish
                    if text:
                        written += text
                        yield text
            finally:
                if written or billed:
                    self._count(call, billed, prompt, written)
        self._thinks_unmarked |= THOUGHT in written
        self._notice_truncation(billed, prompt)
        check_finish(self._server, finish)

    def _worst_case(self, prompt: str, limit: int) -> float | None:
        most = int(tokens(prompt) * max(_DENSEST, self.density * 1.1))
        return self.price.of(most, limit) if self.price else None

    def _count(self, call: Call, body: dict[str, Any], prompt: str, reply: str) -> None:
        read = int(reported(body, "prompt_tokens") or tokens(prompt))
        written = int(reported(body, "completion_tokens") or tokens(reply))
        cost = reported_cost(body)
        if reported(body, "prompt_tokens") and tokens(prompt) > 1000:  # where the framing is slight
            self.density = read / tokens(prompt)
        if cost is None and self.price:
            cost = self.price.of(read, written)
        call.meter.count(read, written, cost)

    def _notice_truncation(self, body: dict[str, Any], prompt: str) -> None:
        """Ollama drops the start of a long prompt, and then reports its context or half of it."""
        read, sent = int(reported(body, "prompt_tokens") or 0), len(prompt) // 4
        full = read.bit_count() == 1 or read == self.context_window
        hosted = self._server.is_openrouter or self._server.is_openai
        if not hosted and read >= 256 and (read < 0.7 * sent or (full and read < 1.3 * sent)):
            note = (
                f"The server dropped the start of a prompt, reading only {read:,} tokens. Raise "
                "OLLAMA_CONTEXT_LENGTH, or set models.primary_context_window to the server's own."
            )
            self.notes[note] = None
            raise TooLongError(note)
