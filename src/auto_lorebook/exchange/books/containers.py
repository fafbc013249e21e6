"""Gets a book's JSON out of the file that holds it, text, PNG or CHARX; and puts a card's back."""

import base64
import binascii
import io
import json
import struct
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.record import UNPRINTABLE
from auto_lorebook.readers.decoding import decode
from auto_lorebook.readers.limits import (
    MAX_DEPTH,
    MAX_SOURCE_BYTES,
    MEGABYTE,
    TOO_DEEP,
    TOO_LARGE,
)

_PNG, _ZIP, _JPEG = b"\x89PNG\r\n\x1a\n", b"PK\x03\x04", b"\xff\xd8\xff"
_CARD = "card.json"
_KEYWORDS = (b"ccv3", b"chara", b"naidata")  # the first found is read
_CUT_SHORT = "the file is truncated: it ends too soon. Export or download it again."
_TOO_MUCH = f"its lore unpacks to more than the limit of {MAX_SOURCE_BYTES // MEGABYTE} MB."
_BAD_ZIP = "the archive is damaged or truncated. Download it again."
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


@dataclass
class Unpacked:
    value: Any
    container: Literal["json", "png", "charx"] = "json"
    encoding: str | None = None  # only where it was guessed or given
    notes: list[str] = field(default_factory=list)


def unpack(data: bytes, name: str, encoding: str | None = None) -> Unpacked:
    if len(data) > MAX_SOURCE_BYTES:
        raise FileError(name, TOO_LARGE)
    if data.startswith(_PNG):
        return Unpacked(_from_text(_from_png(data, name), name, None).value, "png")
    if data.startswith((_ZIP, _JPEG)):
        return _from_charx(data, name)
    return _from_text(data, name, encoding)


def _from_text(data: bytes, name: str, encoding: str | None) -> Unpacked:
    """Sound Unicode is taken exactly as it is, so that it can be written back so."""
    found = Unpacked(None)
    try:
        text = data.decode(encoding or json.detect_encoding(data)).lstrip("\ufeff").rstrip("\0\x1a")
        found.encoding = encoding
    except (UnicodeError, LookupError):
        decoded = decode(data, name, encoding)
        text, found.encoding = decoded.text, decoded.encoding
        found.notes += [decoded.warning] if decoded.warning else []
    if not text.strip():
        raise FileError(name, "the file is empty. Export or download it again.")
    try:
        found.value = json.loads(text, strict=False, object_pairs_hook=_keeping_twins)
    except json.JSONDecodeError as error:
        raise FileError(name, _cause(error), error.lineno) from None
    except RecursionError:
        raise FileError(name, TOO_DEEP) from None
    except ValueError:
        raise FileError(name, "it holds a number that is thousands of digits long.") from None
    _check_depth(found.value, name)
    return found


def _keeping_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An entry that was pasted in under another's number must not take its place."""
    fields: dict[str, Any] = {}
    for number, (key, value) in enumerate(pairs):
        is_twin = key in fields and key.isdecimal() and isinstance(value, dict)
        fields[f"{key}-{number}" if is_twin else key] = value
    return fields


def _cause(error: json.JSONDecodeError) -> str:
    if error.doc.lstrip().startswith(("```", "//", "/*")):
        return "JSON cannot have a comment or a code fence. Delete those lines."
    if not error.doc.lstrip().startswith(("{", "[")):
        return "this is not a lorebook: it is not JSON. For prose, use `auto-lorebook run`."
    if error.doc[: error.pos].rstrip().endswith(",") and error.doc.startswith(
        ("}", "]"), error.pos
    ):
        return "invalid JSON: the comma before this has nothing after it. Delete it."
    rest = error.doc[error.pos :].strip()
    if error.msg.startswith("Unterminated") or (len(rest) < 6 and not rest.endswith(("}", "]"))):
        return f"invalid JSON; {_CUT_SHORT}"
    return (
        f"invalid JSON at column {error.colno}: {error.msg.lower()}. Mend it, or export it again."
    )


def _check_depth(value: Any, name: str) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        nested = (
            v.values() if isinstance(v, dict) else v for v in level if type(v) in (dict, list)
        )
        if not (level := [item for items in nested for item in items]):
            return
    raise FileError(name, TOO_DEEP)


def _chunks(data: bytes, name: str) -> Iterator[tuple[bytes, bytes]]:
    at, kind = len(_PNG), b""
    while kind != b"IEND":
        size = int.from_bytes(data[at : at + 4])
        if at + 12 + size > len(data):
            raise FileError(name, _CUT_SHORT)
        kind, body = data[at + 4 : at + 8], data[at + 8 : at + 8 + size]
        if kind == b"tEXt" and _chunk(kind, body) != data[at : at + 12 + size]:
            raise FileError(name, "the image is damaged. Export or download it again.")
        yield kind, body
        at += 12 + size


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def _keyword(kind: bytes, body: bytes) -> bytes:
    return body.partition(b"\0")[0].lower() if kind in (b"tEXt", b"zTXt", b"iTXt") else b""


def _from_png(data: bytes, name: str) -> bytes:
    texts = {_keyword(kind, body): (kind, body) for kind, body in _chunks(data, name)}
    keyword = next((keyword for keyword in _KEYWORDS if keyword in texts), None)
    if keyword is None:
        raise FileError(
            name, "this image holds no card or lorebook. Editors strip them: use the original file."
        )
    kind, body = texts[keyword]
    payload, is_packed = body.partition(b"\0")[2], False
    try:
        if kind == b"zTXt":  # the first byte names the compression
            payload, is_packed = payload[1:], True
        elif kind == b"iTXt":
            payload, is_packed = payload[2:].split(b"\0", 2)[-1], payload[:1] == b"\1"
        if is_packed:
            payload = zlib.decompressobj().decompress(payload, MAX_SOURCE_BYTES + 1)
        if len(payload) > MAX_SOURCE_BYTES:
            raise FileError(name, _TOO_MUCH)
        return payload if payload.startswith(b"{") else base64.b64decode(payload + b"==")
    except (binascii.Error, zlib.error):
        raise FileError(name, "the card in this image is damaged. Download it again.") from None


def _from_charx(data: bytes, name: str) -> Unpacked:
    if _ZIP not in data:
        raise FileError(name, "this image holds no card. Use the original PNG or CHARX file.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            if _CARD not in names:
                raise FileError(name, f"this zip has no {_CARD}. For notes, unpack it first.")
            with archive.open(_CARD) as member:
                card = member.read(MAX_SOURCE_BYTES + 1)
    except _ZIP_FAULTS:
        raise FileError(name, _BAD_ZIP) from None
    if len(card) > MAX_SOURCE_BYTES:
        raise FileError(name, _TOO_MUCH)
    found = Unpacked(_from_text(card, name, None).value, "charx")
    if "module.risum" in names:
        found.notes.append("Its module.risum was not read; only the book in its card.")
    return found


def as_json(value: Any) -> bytes:
    """What a terminal would obey, and half a surrogate pair, are written as escapes."""
    text = json.dumps(value, indent=2, ensure_ascii=False)
    return (UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n").encode()


def repacked(data: bytes, name: str, container: str, card: dict[str, Any]) -> bytes:
    """The same file with another card in it."""
    if container == "png":
        chunks = [c for c in _chunks(data, name) if _keyword(*c) not in (b"ccv3", b"chara")]
        cards = {b"chara": card | {"spec": "chara_card_v2", "spec_version": "2.0"}}
        if card.get("spec") == "chara_card_v3":
            cards[b"ccv3"] = card
        chunks[-1:-1] = [
            (b"tEXt", k + b"\0" + base64.b64encode(as_json(v))) for k, v in cards.items()
        ]
        return _PNG + b"".join(_chunk(*chunk) for chunk in chunks)
    return _rezipped(data, name, as_json(card)) if container == "charx" else as_json(card)


def _rezipped(data: bytes, name: str, card: bytes) -> bytes:
    packed = io.BytesIO()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
            if sum(member.file_size for member in old.infolist()) > 4 * MAX_SOURCE_BYTES:
                raise FileError(name, f"it unpacks to over {4 * MAX_SOURCE_BYTES // MEGABYTE} MB.")
            picture = data[: min(member.header_offset for member in old.infolist())]
            for member in old.infolist():
                new.writestr(member, card if member.filename == _CARD else old.read(member))
    except _ZIP_FAULTS:
        raise FileError(name, _BAD_ZIP) from None
    return picture + packed.getvalue()
