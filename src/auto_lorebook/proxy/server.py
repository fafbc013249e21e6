"""Serves OpenAI's routes with Starlette and uvicorn, which are an optional extra."""

import asyncio
import json
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from auto_lorebook.app.serving import Answer, Overheard, RelayError, Serving
from auto_lorebook.chat.requests import BadRequestError, ChatRequest
from auto_lorebook.lore.errors import LoreError, MissingExtraError
from auto_lorebook.proxy.door import Door, RefusedError

try:
    import uvicorn
    from starlette.middleware.cors import CORSMiddleware
    from starlette.requests import ClientDisconnect, Request
    from starlette.responses import Response
    from starlette.types import Receive, Scope, Send
except ImportError:
    raise MissingExtraError("the proxy", "serve") from None

T = TypeVar("T")

MAX_REQUEST = 32 * 1024 * 1024  # bytes; pictures travel inside a request
_METHODS = {"models": "GET", "chat/completions": "POST"}


def serve(serving: Serving, door: Door, listener: socket.socket, ready: Callable[[], None]) -> None:
    """Calls `ready` once the wiki has been read, and returns on Ctrl-C."""
    with suppress(KeyboardInterrupt):
        asyncio.run(_Proxy(serving, door).run(listener, ready))


class _Proxy:
    def __init__(self, serving: Serving, door: Door) -> None:
        self._serving, self._door = serving, door
        # The wiki is read on one thread, in order of arrival, so that streams never wait for it.
        self._desk = ThreadPoolExecutor(1)
        self._routes = CORSMiddleware(
            self._route,
            allow_origins=door.origins,
            allow_methods=list(_METHODS.values()),
            allow_headers=["*"],
            allow_private_network=True,
        )

    async def run(self, listener: socket.socket, ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            self,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_level="critical",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        try:
            await self._at_desk(self._serving.warm_up)
            ready()
            await uvicorn.Server(config).serve([listener])
        finally:
            self._desk.submit(self._serving.close)
            self._desk.shutdown()
            await self._serving.relay.close()

    def _at_desk(self, work: Callable[..., T], *args: Any) -> "asyncio.Future[T]":
        return asyncio.wrap_future(self._desk.submit(work, *args))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            self._door.check_caller(Request(scope).headers)
        except RefusedError as error:
            await self._failure(error)(scope, receive, send)
        else:
            await self._routes(scope, receive, send)

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            self._door.check_token(request.headers)
            path = _path(request)
            chat = ChatRequest(await _json(request)) if request.method == "POST" else None
            answering = asyncio.create_task(self._answer(request, path, chat, send))
            leaving = asyncio.create_task(_left(receive))
            try:
                await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
            finally:
                leaving.cancel()
                answering.cancel()
            with suppress(asyncio.CancelledError):
                await answering
        except ClientDisconnect:
            pass
        except Exception as error:
            await self._failure(error)(scope, receive, send)

    async def _answer(
        self, request: Request, path: str, chat: ChatRequest | None, send: Send
    ) -> None:
        body = await self._at_desk(self._serving.prepare, chat) if chat else None
        async with self._serving.relay.call(path, body, request.headers) as answer:
            headers = answer.headers | {"cache-control": "no-cache", "x-accel-buffering": "no"}
            raw = [(name.encode(), value.encode()) for name, value in headers.items()]
            await send({"type": "http.response.start", "status": answer.status, "headers": raw})
            if answer.status >= 400:
                self._serving.user.warn(f"The model server answered {answer.status}.")
            try:
                await self._pass_on(answer, chat if answer.status < 400 else None, send)
            except RelayError as error:
                # The status has gone already. A stream can still say why it stops.
                self._serving.user.fail(error)
                if "event-stream" not in headers.get("content-type", ""):
                    return
                await _write(send, b"\n\ndata: " + _error_body(str(error), 502) + b"\n\n")
        await send({"type": "http.response.body"})

    async def _pass_on(self, answer: Answer, chat: ChatRequest | None, send: Send) -> None:
        heard = Overheard(answer.headers.get("content-type", ""))

        async def keep() -> None:
            nonlocal chat
            finished, chat = chat, None
            if finished:
                heard.end()
                await asyncio.shield(self._at_desk(self._serving.finish, finished, heard))
                # Nobody waits for this. If it fails, so will the next turn, which says why.
                self._desk.submit(self._serving.look_ahead, finished, heard)

        try:
            async for data in answer.body:
                heard.take(data)
                if heard.is_done:  # a client may act on the last event at once
                    await keep()
                await _write(send, data)
        finally:
            await keep()

    def _failure(self, error: Exception) -> Response:
        if isinstance(error, RefusedError | RelayError):
            status = error.status
        elif isinstance(error, LoreError):
            status = 400 if isinstance(error, BadRequestError) else 503
        else:  # its words may hold a path or a secret, so they are for the terminal alone
            self._serving.user.fail(LoreError(f"{type(error).__name__}: {error}"))
            status, error = 500, LoreError("It failed. Its terminal says why.")
        if status != 500:
            self._serving.user.fail(error)
        return Response(_error_body(str(error), status), status, media_type="application/json")


def _error_body(message: str, status: int) -> bytes:
    kind = "invalid_request_error" if status < 500 else "server_error"
    error = {"message": f"auto-lorebook: {message}", "type": kind, "param": None, "code": status}
    return json.dumps({"error": error}).encode()


def _path(request: Request) -> str:
    path: str = request.scope["path"].strip("/").removeprefix("v1/").lstrip("/")
    if path not in _METHODS:
        raise RefusedError(
            404,
            "Only /v1/chat/completions and /v1/models are served. In the front end, choose Chat "
            "Completion, with an address that ends in /v1.",
        )
    if request.method != _METHODS[path]:
        raise RefusedError(405, f"/v1/{path} takes only {_METHODS[path]}.")
    return path


async def _json(request: Request) -> object:
    too_big = RefusedError(413, f"The request is over the limit of {MAX_REQUEST >> 20} MB.")
    if int(request.headers.get("content-length", 0)) > MAX_REQUEST:
        raise too_big
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_REQUEST:
            raise too_big
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise BadRequestError("The request is not valid JSON.") from None


async def _left(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _write(send: Send, data: bytes) -> None:
    await send({"type": "http.response.body", "body": data, "more_body": True})
