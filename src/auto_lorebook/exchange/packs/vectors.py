"""Vectors as plain records: a text's key in ASCII, then its little-endian 16-bit floats."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import PureWindowsPath

from auto_lorebook.index.vectors import KEY_LENGTH

_KEY = re.compile(rb"[0-9a-f]{%d}" % KEY_LENGTH)
_NOT_FINITE = re.compile(rb"[\x7c-\x7f\xfc-\xff]")  # a float's high byte, with a full exponent


def portable_name(model: str) -> str:
    """A model in a folder goes by that folder's name, since its path is one machine's own."""
    place = PureWindowsPath(model)  # which reads either kind of slash
    return f"folder:{place.name}" if place.root else model


def sound_vectors(vectors: Mapping[str, bytes]) -> dict[str, bytes]:
    """Those of the usual width, and with nothing in them that a reader would refuse."""
    sound = {key: v for key, v in sorted(vectors.items()) if _is_sound(key.encode(), v)}
    usual = [width for width, _ in Counter(map(len, sound.values())).most_common(1)]
    return {key: vector for key, vector in sound.items() if len(vector) in usual}


def encode(vectors: Mapping[str, bytes]) -> tuple[int, bytes]:
    """Their dimensions, and the records."""
    dimensions = len(next(iter(vectors.values()))) // 2
    return dimensions, b"".join(key.encode() + vector for key, vector in vectors.items())


def decode(data: bytes, dimensions: int) -> dict[str, bytes] | None:
    """None if these are not such records."""
    size, vectors = KEY_LENGTH + 2 * dimensions, {}
    if len(data) % size:
        return None
    for at in range(0, len(data), size):
        key, vector = data[at : at + KEY_LENGTH], data[at + KEY_LENGTH : at + size]
        if not _is_sound(key, vector):
            return None
        vectors[key.decode()] = vector
    return vectors


def _is_sound(key: bytes, vector: bytes) -> bool:
    is_whole = len(vector) > 0 and len(vector) % 2 == 0
    return is_whole and bool(_KEY.fullmatch(key)) and not _NOT_FINITE.search(vector[1::2])
