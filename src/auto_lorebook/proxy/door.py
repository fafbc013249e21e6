"""Where the proxy listens, and whose requests it takes. It spends the user's key for them."""

import hmac
import ipaddress
import socket
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from auto_lorebook.lore.errors import LoreError

TOKEN_VARIABLE = "AUTO_LOREBOOK_SERVE_TOKEN"
SHORTEST_TOKEN = 12


class RefusedError(LoreError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"


def _host_name(header: str) -> str:
    try:
        return "" if "@" in header else urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


@dataclass(frozen=True)
class Door:
    host: str
    port: int
    token: str | None = field(default=None, repr=False)
    hosts: Sequence[str] = ()  # other names by which this machine is called
    origins: Sequence[str] = ()  # web pages that may call

    def __post_init__(self) -> None:
        if not is_loopback(self.host) and len(self.token or "") < SHORTEST_TOKEN:
            raise LoreError(
                f"On {self.host}, other machines could read your lore and spend your key, so it "
                f"needs a token of at least {SHORTEST_TOKEN} characters. Put one in "
                f"{TOKEN_VARIABLE} or --token, and give it to the front end as its API key."
            )

    def open(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            cause = (error.strerror or str(error)).partition(" (while")[0]
            raise LoreError(
                f"Cannot listen on {self.host}, port {self.port}: {cause}. Choose another --port "
                "or --host."
            ) from None
        # Or each small event of a stream would wait for the last to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    def url(self, listener: socket.socket) -> str:
        address = _address(self.host)
        host = "127.0.0.1" if self.host == "0.0.0.0" else self.host
        if address and address.version == 6:
            host = "[::1]" if address.is_unspecified else f"[{host}]"
        return f"http://{host}:{listener.getsockname()[1]}/v1"

    def refuse_to_call_itself(self, url: str) -> None:
        parts = urlsplit(url)
        name = parts.hostname or ""
        if parts.port == self.port and (is_loopback(name) or name == self.host):
            raise LoreError(
                f"Port {self.port} is the model server's, in models.base_url. Choose another "
                "--port, and give the proxy's address only to the chat program."
            )

    def check_caller(self, headers: Mapping[str, str]) -> None:
        """Any web page can make a browser call loopback, even under the page's own name."""
        name = _host_name(headers.get("host", ""))
        is_ours = is_loopback(name) or name in map(_host_name, (self.host, *self.hosts))
        if not (name and (is_ours or (_address(name) and not is_loopback(self.host)))):
            raise RefusedError(
                403, "The Host header names another machine. If it is this one, add --allow-host."
            )
        if "origin" in headers and headers["origin"] not in self.origins:
            raise RefusedError(
                403,
                f"A web page at {headers['origin'][:100]} called. If that is your front end, name "
                "it with --allow-origin.",
            )

    def check_token(self, headers: Mapping[str, str]) -> None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self.token and not (
            scheme.lower() == "bearer"
            and hmac.compare_digest(given.strip().encode(), self.token.encode())
        ):
            raise RefusedError(401, "The token is wrong or missing. Give it as the API key.")
