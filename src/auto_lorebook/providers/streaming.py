"""A model's reply in plain text, piece by piece: retried until it begins, and always metered."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import Any

from auto_lorebook.lore.wording import tokens
from auto_lorebook.providers.faults import CallError, RefusedError, TransientError, fault
from auto_lorebook.providers.meter import reported
from auto_lorebook.providers.model import Message, Model

# Reasoning is spent from the same allowance as the answer.
REPLY_TOKENS = 4000
_THINKING, _THOUGHT = "<think>", "</think>"

Pieces = Generator[str, None, None]


def stream(model: Model, messages: Sequence[Message]) -> Pieces:
    """Raises after the last piece if the reply did not finish. Close it to hang up."""
    first, rest = _begun(model, messages)
    with closing(rest):
        yield first
        yield from rest


def _begun(model: Model, messages: Sequence[Message]) -> tuple[str, Pieces]:
    """Puts the request another way if the server will not take it as it is."""
    extras: dict[str, Any] = {"stream_options": {"include_usage": True}}
    if model.server.is_openrouter:
        extras["extra_body"] = {"reasoning": {"effort": "low"}}

    def begin() -> tuple[str, Pieces]:
        pieces = _without_thoughts(_attempt(model, messages, extras))
        if (first := next(pieces, None)) is None:
            raise TransientError(f"{model.server.host} sent an empty reply.")
        return first, pieces

    while True:
        try:
            return model.retrying(begin)
        except RefusedError as refusal:
            if model.limit_name == "max_tokens" and "max_completion_tokens" in str(refusal):
                model.limit_name = "max_completion_tokens"
            elif extras:
                extras.clear()
            else:
                raise


def _attempt(model: Model, messages: Sequence[Message], extras: dict[str, Any]) -> Pieces:
    server, price = model.server, model.price
    prompt = "".join(message["content"] for message in messages)
    limit = min(REPLY_TOKENS, max(model.context_window - int(tokens(prompt) * 1.1), 256))
    request = {"model": server.model, "messages": messages, model.limit_name: limit, **extras}
    written, finish = "", None
    billed: dict[str, Any] = {}
    with model.meter.allowance(price.of(tokens(prompt) * 3 // 2, limit) if price else None):
        try:
            for chunk in model.connection.chunks(request):
                billed = chunk if chunk.get("usage") else billed
                choice = _first(chunk.get("choices"))
                if error := chunk.get("error") or choice.get("error"):
                    raise fault(server, 200, error)
                finish = choice.get("finish_reason") or finish
                text = _first(choice.get("delta") or choice.get("message")).get("content")
                if text and isinstance(text, str):
                    written += text
                    yield text
        finally:
            if written or billed:
                model.meter.count(billed, price, (tokens(prompt), tokens(written)))
    model.notice_truncation(int(reported(billed, "prompt_tokens") or 0), len(prompt) // 4)
    _check_finish(finish, server.host)


def _first(value: Any) -> dict[str, Any]:
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {}


def _check_finish(finish: str | None, host: str) -> None:
    if finish == "length":
        raise CallError("The model's reply was cut off.")
    if finish == "content_filter":
        raise CallError("The model declined to go on.")
    if finish in (None, "error"):
        raise TransientError(f"{host} stopped before the reply was finished.")


def _without_thoughts(pieces: Iterator[str]) -> Pieces:
    """Local reasoning models open with their thoughts, in the same field as the answer."""
    opening = ""
    for piece in pieces:
        opening = (opening + piece).lstrip()
        if opening.startswith(_THINKING) and _THOUGHT in opening:
            opening = opening.partition(_THOUGHT)[2].lstrip()
        if not _THINKING.startswith(opening[: len(_THINKING)]):
            yield opening
            yield from pieces
