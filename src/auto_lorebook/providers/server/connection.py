"""One HTTP exchange with an OpenAI-compatible server, with every way that it fails made plain."""

import json
import ssl
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import openai

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.providers.meter import Price
from auto_lorebook.providers.server.settings import Server
from auto_lorebook.providers.server.statuses import (
    TransientError,
    UnreachableError,
    fault,
    retry_after,
)


@dataclass(frozen=True)
class ModelListing:
    """What a server says of a model, where it says anything."""

    context_window: int | None = None
    price: Price | None = None
    takes_schemas: bool = True


class Connection:
    def __init__(self, server: Server) -> None:
        self.server = server
        # The package would add the OpenAI account's details from the environment to any request.
        foreign: dict[str, Any] = dict.fromkeys(
            ("OpenAI-Organization", "OpenAI-Project"), openai.omit
        )
        # Loading the certificates is slow, and plain HTTP with no proxy or redirect needs none.
        is_plain = server.is_local and server.url.startswith("http://")
        self._client = openai.OpenAI(
            base_url=server.url,
            api_key=server.key or "none",
            max_retries=0,
            timeout=openai.Timeout(server.timeout, connect=10),
            default_headers=None if server.is_openai else foreign,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not server.is_local,
                verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_plain else True,
            ),
        )

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        """Raises from None, since the package's own errors carry the request and its key."""
        try:
            yield
        except openai.APIStatusError as error:
            wait = retry_after(error.response.headers.get("retry-after"))
            raise fault(self.server, error.status_code, error.body, wait) from None
        except openai.APITimeoutError:
            raise TransientError(
                f"{self.server.host} did not answer in time. If it is slow, raise models.timeout."
            ) from None
        except openai.APIConnectionError as error:
            if type(error.__cause__).__name__ != "ConnectError":
                raise TransientError(f"{self.server.host} dropped the connection.") from None
            raise UnreachableError(
                f"Cannot reach {self.server.url}. Check that the server is running and that "
                f"{self.server.advice.url} is right, or {self.server.advice.way_out}."
            ) from None
        except openai.APIError as error:
            raise fault(self.server, 200, error.body or error.message) from None

    def _body(self, send: Callable[[], Any]) -> dict[str, Any]:
        """The reply's JSON, read here because the package lets errors under HTTP 200 pass."""
        with self._translated():
            text = send().http_response.text
        try:
            body = json.loads(text)
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            raise TransientError(
                f"{self.server.host} did not answer in JSON. "
                f"Does {self.server.advice.url} end in /v1?"
            )
        return body

    def chat(self, request: dict[str, Any]) -> dict[str, Any]:
        return self._body(lambda: self._client.chat.completions.with_raw_response.create(**request))

    def chunks(self, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """A streamed reply's events; or its one body, from a server that does not stream."""
        with (
            self._translated(),
            self._client.chat.completions.create(**request, stream=True) as stream,
        ):
            try:
                if "event-stream" in stream.response.headers.get("content-type", ""):
                    yield from (chunk.model_dump(warnings=False) for chunk in stream)
                else:
                    yield dict(json.loads(stream.response.read()))
            except openai.APIError:
                raise
            except Exception:  # bad JSON, or an error of the package's own HTTP library
                raise TransientError(f"{self.server.host} sent an unreadable reply.") from None

    def embeddings(self, texts: Sequence[str]) -> list[list[float]]:
        create, model = self._client.embeddings.with_raw_response.create, self.server.model
        body = self._body(lambda: create(model=model, input=list(texts), encoding_format="float"))
        if body.get("error"):
            raise fault(self.server, 200, body)
        try:
            rows = sorted(body["data"], key=lambda row: row.get("index", 0))
            vectors = [[float(value) for value in row["embedding"]] for row in rows]
        except (LookupError, TypeError, ValueError, AttributeError):
            vectors = []
        if len(vectors) != len(texts) or len(set(map(len, vectors))) != 1:
            raise TransientError(f"{self.server.host} did not send one vector for each text.")
        return vectors

    def transcription(self, request: dict[str, Any]) -> dict[str, Any]:
        create = self._client.audio.transcriptions.with_raw_response.create
        body = self._body(lambda: create(model=self.server.model, **request))
        if body.get("error"):
            raise fault(self.server, 200, body)
        return body

    def listing(self) -> ModelListing:
        fetch, seconds = self._client.models.with_raw_response.list, min(self.server.timeout, 15)
        try:
            models = self._body(lambda: fetch(timeout=seconds))["data"]
            wanted = self.server.model
            alone = models[0] if len(models) == 1 and "meta" in models[0] else {}  # llama.cpp
            row = next((model for model in models if model["id"] == wanted), alone)
            window = row.get("context_length") or (row.get("meta") or {}).get("n_ctx")
            parameters, pricing = row.get("supported_parameters"), row.get("pricing")
            price = pricing and Price(float(pricing["prompt"]), float(pricing["completion"]))
            return ModelListing(
                int(window) if window else None,
                price if price and price.prompt >= 0 else None,  # routers list a price of -1
                not parameters or "structured_outputs" in parameters,
            )
        except (LoreError, LookupError, TypeError, ValueError, AttributeError):
            # It only refines the settings. A real fault shows in the first call.
            return ModelListing()
