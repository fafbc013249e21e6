"""Passes another program's request to the server, and its answer back as it comes, less the key."""

import json
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx2

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.providers.server.settings import Server

_SENT = ("accept", "anthropic-beta", "http-referer", "x-title")
_RETURNED = ("content-type", "retry-after", "x-request-id", "x-ratelimit-")
_MASK = b"[key]"


class RelayError(LoreError):
    """The server gave no answer to pass on."""

    def __init__(self, message: str, status: int = 502) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Answer:
    status: int
    headers: dict[str, str]
    body: AsyncIterator[bytes]


class Relay:
    def __init__(self, server: Server) -> None:
        self.server = server
        self._client = httpx2.AsyncClient(
            timeout=httpx2.Timeout(server.timeout, connect=10),
            limits=httpx2.Limits(max_connections=None),
            trust_env=not server.is_local,
        )

    async def close(self) -> None:
        await self._client.aclose()

    @asynccontextmanager
    async def call(
        self, path: str, body: dict[str, Any] | None, headers: Mapping[str, str]
    ) -> AsyncIterator[Answer]:
        """A POST, or with no body a GET. Leaving the block hangs up on the server."""
        sent = {
            name: headers[name] for name in _SENT if name in headers and headers[name].isascii()
        }
        sent |= {"accept-encoding": "identity", "content-type": "application/json"}
        if self.server.key:
            sent["authorization"] = f"Bearer {self.server.key}"
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
        url = f"{self.server.url.rstrip('/')}/{path}"
        with self._translated():
            async with self._client.stream(method, url, content=data, headers=sent) as response:
                if 300 <= response.status_code < 400:
                    raise RelayError(f"{self.server.host} redirects. Correct models.base_url.")
                keys = _spellings(self.server.key, is_error=response.is_error)
                returned = {
                    name: _masked(value.encode(), keys).decode()
                    for name, value in response.headers.items()
                    if name.startswith(_RETURNED) and value.isascii()
                }
                yield Answer(response.status_code, returned, _without(keys, self._chunks(response)))

    async def _chunks(self, response: httpx2.Response) -> AsyncIterator[bytes]:
        with self._translated():
            async for chunk in response.aiter_bytes():
                yield chunk

    @contextmanager
    def _translated(self) -> Iterator[None]:
        """Raises from None, since the library's own errors carry the request and its key."""
        host = self.server.host
        try:
            yield
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            advice = "Check that it is running, and that models.base_url is right."
            raise RelayError(f"Cannot reach the model server at {host}. {advice}") from None
        except httpx2.TimeoutException:
            advice = "If it is slow, raise models.timeout."
            raise RelayError(f"{host} did not answer in time. {advice}", 504) from None
        except httpx2.HTTPError:
            raise RelayError(f"{host} dropped the connection.") from None


def _spellings(key: str | None, *, is_error: bool) -> list[bytes]:
    """A local server's key is often a stand-in such as "anything", which a story may well say."""
    if not key or len(key) < 4:
        return []
    if not is_error and len(key) < (16 if key.isalpha() else 8):
        return []
    escaped = json.dumps(key)[1:-1]
    return [text.encode() for text in {key, escaped, escaped.replace("/", r"\/"), quote(key, "")}]


def _masked(data: bytes, keys: list[bytes]) -> bytes:
    for key in keys:
        data = data.replace(key, _MASK)
    return data


async def _without(keys: list[bytes], chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Only what may be the start of a key is held back. An event ends in a newline, so is not."""
    held = b""
    async for chunk in chunks:
        data = _masked(held + chunk, keys)
        starts = (n for key in keys for n in range(1, len(key)) if data.endswith(key[:n]))
        cut = len(data) - max(starts, default=0)
        data, held = data[:cut], data[cut:]
        if data:
            yield data
    if held:
        yield held
