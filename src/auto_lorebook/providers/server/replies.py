"""Reads what a server sends: a whole reply, or the events of a streamed one."""

from collections.abc import Iterator
from typing import Any

from auto_lorebook.providers.faults import CallError, TooLongError
from auto_lorebook.providers.server.settings import Server
from auto_lorebook.providers.server.statuses import TransientError, fault
from auto_lorebook.providers.transport import Pieces

_THINKING, THOUGHT = "<think>", "</think>"


def _amount(holder: object, name: str) -> float | None:
    value = holder.get(name) if isinstance(holder, dict) else None
    return value if isinstance(value, int | float) and 0 <= value < 1e12 else None


def reported(body: dict[str, Any], name: str) -> float | None:
    return _amount(body.get("usage"), name)


def reported_cost(body: dict[str, Any]) -> float | None:
    """With a user's own key for the provider, OpenRouter's `cost` is only its fee."""
    if (cost := reported(body, "cost")) is None:
        return None
    upstream = _amount(body["usage"].get("cost_details"), "upstream_inference_cost") or 0
    return cost + upstream if body["usage"].get("is_byok", upstream > cost) else cost


def content_of(server: Server, body: dict[str, Any]) -> str:
    """The text of a finished reply."""
    choices = body.get("choices")
    choice = choices[0] if isinstance(choices, list) and choices else {}
    choice = choice if isinstance(choice, dict) else {}
    message = choice["message"] if isinstance(choice.get("message"), dict) else {}
    if error := body.get("error") or choice.get("error"):
        raise fault(server, 200, error)
    finish = choice.get("finish_reason")
    if finish == "length":
        raise TooLongError("The model's reply was cut off.")
    if finish == "content_filter" or message.get("refusal"):
        raise CallError("The model declined to answer. Try another, or --engine offline.")
    # LM Studio can leave a reasoning model's answer among its thoughts.
    text = message.get("content") or message.get("reasoning_content")
    if isinstance(text, list):  # some servers answer in parts
        text = "".join(str(part.get("text") or "") for part in text if isinstance(part, dict))
    if finish == "error" or not isinstance(text, str) or not text.strip():
        raise TransientError(f"{server.host} sent an empty or unfinished reply.")
    return text


def piece_of(server: Server, chunk: dict[str, Any]) -> tuple[str, str | None]:
    """An event's text, and why the reply ends there if it does."""
    choice = _first(chunk.get("choices"))
    if error := chunk.get("error") or choice.get("error"):
        raise fault(server, 200, error)
    text = _first(choice.get("delta") or choice.get("message")).get("content")
    return text if isinstance(text, str) else "", choice.get("finish_reason")


def _first(value: Any) -> dict[str, Any]:
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {}


def check_finish(server: Server, finish: str | None) -> None:
    if finish == "length":
        raise CallError("The model's reply was cut off.")
    if finish == "content_filter":
        raise CallError("The model declined to go on.")
    if finish in (None, "error"):
        raise TransientError(f"{server.host} stopped before the reply was finished.")


def without_thoughts(pieces: Iterator[str], *, may_be_thinking: bool = False) -> Pieces:
    """Local reasoning models open with their thoughts, in the same field as the answer.

    Some never write the opening mark. If it `may_be_thinking`, all waits for the closing one.
    """
    opening = ""
    for piece in pieces:
        opening = (opening + piece).lstrip()
        if THOUGHT in opening:
            opening, may_be_thinking = opening.partition(THOUGHT)[2].lstrip(), False
        if not (may_be_thinking or _THINKING.startswith(opening[: len(_THINKING)])):
            yield opening
            yield from pieces
    if may_be_thinking and not _THINKING.startswith(opening[: len(_THINKING)]):
        yield opening
