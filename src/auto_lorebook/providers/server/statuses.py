"""What a server's refusal means: stop everything, try again, send less, or give this call up."""

import json
import random
import re
import threading
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_line
from auto_lorebook.providers.faults import CallError, StopError, TooLongError
from auto_lorebook.providers.server.settings import Server

T = TypeVar("T")

ATTEMPTS = 4
FIRST_WAIT = 0.5
LONGEST_WAIT = 120

_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|too long|too many tokens|n_ctx|max_tokens_exceeded", re.I
)
_NO_CREDIT = re.compile(r"insufficient[ _](quota|credit|funds|balance)|credit balance", re.I)
_NO_MODEL = re.compile(
    r"model\b.{0,80}(not found|not exist)|(invalid|unknown|valid) model|model_not", re.I
)
_BLOCKED = re.compile(r"region|country|territory|location is not", re.I)
_NO_SCHEMA = re.compile(r"response_format|json_schema|structured|requested parameters", re.I)


class TransientError(CallError):
    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class UnreachableError(TransientError):
    pass


class RefusedError(CallError):
    """The server did not take the request as it was put."""


def retry_after(header: str | None) -> float | None:
    """Seconds, from a number or an HTTP date."""
    if not header:
        return None
    if re.fullmatch(r"\d+(\.\d+)?", header.strip()):
        return float(header)
    try:
        return max(parsedate_to_datetime(header).timestamp() - time.time(), 0)
    except ValueError:
        return None


def fault(server: Server, status: int, error: Any, wait: float | None = None) -> LoreError:
    """The error for an HTTP status and its body, or for an `error` object under HTTP 200."""
    if isinstance(error, dict) and error.get("error"):
        error = error["error"]
    details = error if isinstance(error, dict) else {"message": error}
    if status == 200 and str(details.get("code")).isdecimal():
        status = int(details["code"])
    message = str(details.get("message") or error or "")
    # OpenRouter says only "Provider returned error", and puts that error here.
    if isinstance(more := details.get("metadata"), dict) and more.get("raw"):
        message = f"{message}: {more['raw']}"
    # Some servers repeat the key in their complaint.
    whole, said = (
        text.replace(server.key, "[key]") if server.key else text
        for text in (json.dumps(details, default=str), message)
    )
    told = (
        f"{server.host} answered {status}: {one_line(said)[:300].rstrip('.') or 'no reason given'}."
    )
    advice = server.advice
    if status == 401:
        problem = "The key was refused" if server.key else "The server needs a key"
        return StopError(f"{problem}. {told} Set one with {advice.key}.")
    if (status == 402 and wait is None) or (status != 402 and _NO_CREDIT.search(whole)):
        return StopError(f"There is no credit left. {told} Add some, or {advice.way_out}.")
    if status == 403 and _BLOCKED.search(whole):
        return StopError(
            f"{told} It does not serve this model where you are. Change {advice.model}."
        )
    if wait and wait > LONGEST_WAIT:
        return StopError(f"{told} It asks for a wait of {wait:.0f} seconds. Run this again then.")
    if status == 413 or (status not in (402, 429) and _OVERFLOW.search(whole)):
        return TooLongError(f"{told} Lower {advice.size} to the server's own.")
    if _NO_SCHEMA.search(whole) and status in (200, 400, 404, 422, 500, 501):
        return RefusedError(told)
    if status == 404 or 300 <= status < 400 or _NO_MODEL.search(whole):
        return StopError(f'{told} Check {advice.model} ("{server.model}") and {advice.url}.')
    if status in (200, 402, 408, 409, 429) or status >= 500:
        return TransientError(told, wait)
    return RefusedError(told) if status in (400, 422) else CallError(told)


def retrying(send: Callable[[], T], halt: threading.Event) -> T:
    for attempt in range(ATTEMPTS - 1):
        try:
            return send()
        except TransientError as error:
            backoff = FIRST_WAIT * 2**attempt * random.uniform(1, 1.5)
            if halt.wait(backoff if error.wait is None else error.wait):
                raise
    try:
        return send()
    except UnreachableError as error:
        raise StopError(str(error)) from None
