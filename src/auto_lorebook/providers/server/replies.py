"""Reads what a server sends: a whole reply, or the events of a streamed one."""

from collections.abc import Iterator
from typing import Any

from auto_lorebook.providers.faults import CallError, TooLongError
from auto_lorebook.providers.server.settings import Server
from auto_lorebook.providers.server.statuses import TransientError, fault
from auto_lorebook.providers.transport import Pieces

_THINKING, _THOUGHT = "<think>", "</think>"


def reported(body: dict[str, Any], name: str) -> float | None:
    value = body["usage"].get(name) if isinstance(body.get("usage"), dict) else None
    return value if isinstance(value, int | float) and 0 <= value < 1e12 else None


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


def without_thoughts(pieces: Iterator[str]) -> Pieces:
    """Local reasoning models open with their thoughts, in the same field as the answer."""
    opening = ""
    for piece in pieces:
        opening = (opening + piece).lstrip()
        if opening.startswith(_THINKING) and _THOUGHT in opening:
            opening = opening.partition(_THOUGHT)[2].lstrip()
        if not _THINKING.startswith(opening[: len(_THINKING)]):
            yield opening
            yield from pieces
