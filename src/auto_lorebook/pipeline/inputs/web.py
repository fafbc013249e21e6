"""Fetches a page or file from a link, within limits on size, time and redirects."""

import http.client
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from email.message import Message
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import SplitResult, quote, unquote, urljoin, urlsplit

from auto_lorebook.audio.media import is_media
from auto_lorebook.lore.errors import FileError
from auto_lorebook.pipeline.inputs.addresses import connect
from auto_lorebook.pipeline.inputs.evening import MAX_RECORDING_BYTES, Evening, Link
from auto_lorebook.pipeline.inputs.upload import ReadOptions, Upload
from auto_lorebook.readers.decoding import web_encoding
from auto_lorebook.readers.detect import read_document
from auto_lorebook.readers.limits import MAX_SOURCE_BYTES, TOO_LARGE

MAX_REDIRECTS = 5
SILENCE_SECONDS = 20.0
TOTAL_SECONDS = 120.0
RECORDING_SECONDS = 3 * 3600.0
_PORTS = {"http": 80, "https": 443}
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {"User-Agent": "auto-lorebook", "Accept": "*/*", "Connection": "close"}
_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/markdown": ".md",
    "text/csv": ".csv",
    "application/json": ".json",
}
_URL_MARKS = "%/:?=&@!$'()*+,;~[]"


@dataclass(frozen=True)
class _Reply:
    headers: Message
    data: bytes = b""
    moved_to: str | None = None


_Read = Callable[[str, http.client.HTTPResponse], _Reply]


def web_page(url: str, how: ReadOptions) -> Upload:
    reply, address = _fetch(url, how.allow_private, _reply, TOTAL_SECONDS)
    parts = urlsplit(address)
    name = PurePosixPath(unquote(parts.path)).name or parts.hostname or "page"
    name += (
        _SUFFIXES.get(reply.headers.get_content_type(), "") if parts.path.strip("/") else ".html"
    )
    encoding = how.encoding or _declared_encoding(reply)
    try:
        document = read_document(reply.data, name, format=how.format, encoding=encoding)
    except FileError as error:
        raise FileError(url, error.problem) from None
    if not document.title:
        document = replace(
            document, title=PurePosixPath(unquote(parts.path)).stem or parts.hostname
        )
    return Upload(url, reply.data, document, url=quote(url, safe=f"{_URL_MARKS}#"))


def web_recording(url: str, how: ReadOptions) -> Evening | None:
    """None unless the link is to an audio or video file."""
    name = PurePosixPath(unquote(url.partition("?")[0].partition("#")[0]))
    if how.format or not is_media(name.name) or len(name.parts) < 3:
        return None

    def download(folder: Path) -> Path:
        if not (target := folder / f"sound{name.suffix}").exists():
            _fetch(url, how.allow_private, partial(_save, target), RECORDING_SECONDS)
        return target

    link = Link(quote(url, safe=f"{_URL_MARKS}#"), download)
    return Evening(url, name.stem, link=link, language=how.language)


def _save(target: Path, url: str, response: http.client.HTTPResponse) -> _Reply:
    size = response.length or 0
    with (partly := target.with_suffix(".part")).open("wb") as file:
        while max(size, file.tell()) <= MAX_RECORDING_BYTES and (data := response.read(1 << 20)):
            file.write(data)
        if max(size, file.tell()) > MAX_RECORDING_BYTES:
            raise FileError(
                url, f"it has over {MAX_RECORDING_BYTES // 10**9} GB. Download it yourself."
            )
    if response.length:
        raise http.client.IncompleteRead(b"")
    partly.replace(target)
    return _Reply(response.headers)


def _declared_encoding(reply: _Reply) -> str | None:
    """Servers claim Latin-1 for everything, so valid UTF-8 and a byte-order mark outrank them."""
    try:
        reply.data.decode()
    except UnicodeDecodeError:
        if not reply.data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):
            return web_encoding(reply.headers.get_content_charset() or "utf-8")
    return None


def _fetch(url: str, allow_private: bool, read: _Read, seconds: float) -> tuple[_Reply, str]:
    deadline, address = time.monotonic() + seconds, url
    for _ in range(MAX_REDIRECTS + 1):
        try:
            reply = _request(address, deadline, allow_private, read)
            if reply.moved_to is None:
                return reply, address
            address = urljoin(address, reply.moved_to)
        except (OSError, http.client.HTTPException, zlib.error) as error:
            late = isinstance(error, TimeoutError) or time.monotonic() >= deadline
            cause = "it timed out" if late else getattr(error, "strerror", None) or repr(error)
            problem = f"cannot be fetched ({cause}). Try again, or save the page and ingest that."
            raise FileError(address, problem) from None
        except ValueError as error:
            raise FileError(address, f"this is not a valid link ({error}).") from None
    raise FileError(url, f"it redirects more than {MAX_REDIRECTS} times. Save the page instead.")


def _request(url: str, deadline: float, allow_private: bool, read: _Read) -> _Reply:
    parts = urlsplit(url)
    host, port = _host_and_port(url, parts)
    target = quote(f"{parts.path or '/'}?{parts.query}".removesuffix("?"), safe=_URL_MARKS)
    with (
        closing(connect(host, port, SILENCE_SECONDS, allow_private=allow_private)) as channel,
        _cut_off(channel, deadline),
        closing(http.client.HTTPConnection(host, port)) as connection,
    ):
        connection.default_port = _PORTS[parts.scheme]
        connection.sock = _secured(channel, host) if parts.scheme == "https" else channel
        connection.request("GET", target, headers=_HEADERS)
        with connection.getresponse() as response:
            return _moved(url, response) or read(url, response)


def _host_and_port(url: str, parts: SplitResult) -> tuple[str, int]:
    if parts.scheme not in _PORTS or not parts.hostname:
        raise FileError(url, "only http:// and https:// links can be fetched.")
    if parts.username is not None:
        problem = "a link that holds a login would be stored with it. Save the page instead."
        raise FileError(parts.hostname, problem)
    return parts.hostname.encode("idna").decode(), parts.port or _PORTS[parts.scheme]


def _secured(channel: socket.socket, host: str) -> ssl.SSLSocket:
    return ssl.create_default_context().wrap_socket(channel, server_hostname=host)


@contextmanager
def _cut_off(channel: socket.socket, deadline: float) -> Iterator[None]:
    """A server that sends a byte now and then would never trip the socket's own time-out."""
    spare = channel.dup()  # TLS takes the first handle over

    def hang_up() -> None:
        with suppress(OSError):
            spare.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(deadline - time.monotonic(), hang_up)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        spare.close()
    if time.monotonic() >= deadline:
        raise TimeoutError


def _moved(url: str, response: http.client.HTTPResponse) -> _Reply | None:
    if response.status in _REDIRECTS and (location := response.getheader("Location")):
        return _Reply(response.headers, moved_to=quote(location, _URL_MARKS + "#", "latin-1"))
    if response.status != 200:
        answer = f"the server answered {response.status} {response.reason}".strip()
        raise FileError(url, f"{answer}. Check the link, or save the page and ingest that.")
    return None


def _reply(url: str, response: http.client.HTTPResponse) -> _Reply:
    if (response.length or 0) > MAX_SOURCE_BYTES:
        raise FileError(url, TOO_LARGE)
    data = response.read(MAX_SOURCE_BYTES + 1)
    if response.length:
        raise FileError(url, "the download was cut short. Try again.")
    if response.getheader("Content-Encoding", "").lower() in ("gzip", "x-gzip", "deflate"):
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
        data = unpacker.decompress(data, MAX_SOURCE_BYTES + 1)
        if not unpacker.eof and len(data) <= MAX_SOURCE_BYTES:
            raise FileError(url, "the download was cut short. Try again.")
    return _Reply(response.headers, data)
