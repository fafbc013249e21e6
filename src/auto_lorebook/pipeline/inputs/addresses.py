"""Connects only to addresses that were checked, so that a link cannot reach a private network."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from auto_lorebook.lore.errors import LoreError

# Each of these holds an IPv4 address in its last four bytes.
_WRAPPERS = tuple(map(ip_network, ("::ffff:0:0/96", "::ffff:0:0:0/96", "::/96", "64:ff9b::/96")))
# What older Pythons take for public.
_NOT_PUBLIC = tuple(map(ip_network, ("192.0.0.0/24", "64:ff9b:1::/48", "fec0::/10")))


def is_public(text: str) -> bool:
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv6Address):
        if any(address in wrapper for wrapper in _WRAPPERS):
            address = IPv4Address(address.packed[-4:])
        else:
            address = address.sixtofour or address
    reserved = address.is_multicast or any(address in network for network in _NOT_PUBLIC)
    return address.is_global and not reserved


def connect(host: str, port: int, timeout: float, *, allow_private: bool) -> socket.socket:
    """The name is looked up once: a second answer could differ from the one that was checked."""
    try:
        answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except socket.gaierror:
        raise LoreError(f'Cannot find "{host}". Check the link and your connection.') from None
    for *_, place in answers:
        if not (allow_private or is_public(str(place[0]))):
            shown = host if host == place[0] else f"{host} ({place[0]})"
            raise LoreError(
                f"{shown} is a private, loopback or link-local address, so it was not fetched. "
                "If you trust it, give --allow-private."
            )
    failure = OSError("it has no address")
    for family, kind, protocol, _, place in answers[:3]:
        try:
            return _open(socket.socket(family, kind, protocol), place, timeout)
        except OSError as error:
            failure = error
    raise failure


def _open(channel: socket.socket, place: tuple[object, ...], timeout: float) -> socket.socket:
    try:
        channel.settimeout(timeout)
        channel.connect(place)
    except BaseException:
        channel.close()
        raise
    return channel
