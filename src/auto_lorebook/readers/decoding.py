"""Bytes become text with `\\n` line ends. A guess or a dropped byte is always announced."""

import codecs
import re
import unicodedata
from dataclasses import dataclass

from auto_lorebook.lore.errors import FileError
from auto_lorebook.readers.guessing import guess_legacy, guess_utf16

# The little-endian UTF-32 mark begins with the UTF-16 one, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a ZIP archive, or an office document other than DOCX",
    b"\xd0\xcf\x11\xe0": "an older or password-protected office document",
    b"{\\rtf": "an RTF document",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
_CHARSET = re.compile(rb"""<(?:meta[^<>]*charset|\?xml[^<>]*encoding)=["']?([\w-]{3,20})""", re.I)
_WHISPER_CPP = re.compile(rb'\s*\{.{0,4000}?"transcription"\s*:\s*\[', re.DOTALL)
_ACCENT = re.compile(rb"[\xc0-\xff][a-z]")
_CUT_CHARACTER = re.compile(rb"\xe2[\x80-\x84\x99]|\xf0\x9f[\x80-\xbf]?")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# Colour codes, controls, and the byte-order marks left inside files that were joined.
_UNPRINTED = re.compile(r"\x1b\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ufeff]")
_SPLIT_ACCENT = re.compile(r"\w[\u0300-\u036f]{1,4}")


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str | None  # only where it was guessed or given
    warning: str | None = None
    line: int | None = None


def decode(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    _refuse_known_binary(data, name)
    if encoding:
        return _decode_given(data, name, encoding)
    for mark, codec in _MARKS:
        if data.startswith(mark):
            return _decode_as(data, name, codec, keep=False)
    guess = guess_utf16(data)
    if guess is None:
        _refuse_controls(data[:65536].decode("latin-1"), name)
        if _is_utf8(data) or _is_cut_utf8(data):
            return _decode_as(data, name, "utf-8", keep=False)
        if declared := _declared(data):
            return _decode_as(data, name, declared, keep=True)
        guess = guess_legacy(data)
    if guess is None:
        raise FileError(name, "cannot tell the encoding. Save it as UTF-8, or give --encoding.")
    warning = f"not UTF-8; guessed {guess}. If names look wrong, give --encoding."
    return Decoded(_decode_as(data, name, guess, keep=True).text, guess, warning)


def _decode_given(data: bytes, name: str, encoding: str) -> Decoded:
    try:
        return _decode_as(data, name, encoding, keep=True)
    except (LookupError, ValueError):
        problem = f'cannot read it as "{encoding}". Try --encoding utf-8, utf-16 or cp1252.'
        raise FileError(name, problem) from None


def _decode_as(data: bytes, name: str, codec: str, *, keep: bool) -> Decoded:
    warning = line = None
    try:
        text = data.decode(codec)
    except UnicodeDecodeError as error:
        text = data.decode(codec, "ignore")
        line = _unix_lines(data[: error.start].decode(codec, "ignore")).count("\n") + 1
        warning = f"dropped bytes that are not {codec}. If letters are missing, give --encoding."
    _refuse_controls(text[:65536], name)
    return Decoded(tidy(text), codec if keep else None, warning, line)


def _is_utf8(data: bytes) -> bool:
    """Whether it is UTF-8 but for strays: other encodings form valid sequences only by luck."""
    text = data.decode("utf-8", "ignore")
    strays = len(data) - len(text.encode())
    sequences = len(text) - len(text.encode("ascii", "ignore"))
    return strays <= sequences or data.decode("utf-8", "replace").count("\ufffd") <= sequences


def _is_cut_utf8(data: bytes) -> bool:
    """whisper.cpp cuts characters in two, even where the rest of the file is ASCII."""
    if _WHISPER_CPP.match(data):
        return len(_ACCENT.findall(data)) < 3
    return _CUT_CHARACTER.sub(b"", data).isascii()


def _declared(data: bytes) -> str | None:
    found = _CHARSET.search(data[:4096])
    return web_encoding(found[1].decode()) if found else None


def web_encoding(label: str) -> str | None:
    """The legacy encoding that a page means by `label`. Browsers take Latin-1 as Windows-1252."""
    try:
        codec = codecs.lookup(label).name
        b"a".decode(codec)
    except (LookupError, ValueError):
        return None
    return (
        None if codec.startswith("utf") else "cp1252" if codec in ("iso8859-1", "ascii") else codec
    )


def _refuse_known_binary(data: bytes, name: str) -> None:
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise FileError(name, f"this is {kind}, not plain text. Save or export it as text.")


def _refuse_controls(sample: str, name: str) -> None:
    # A crash can leave a text file padded with NULs.
    sample = sample.rstrip("\0") or sample
    if len(_CONTROL.findall(sample)) > max(1, len(sample) // 50):
        raise FileError(
            name,
            "this is binary data, not text. Transcribe a recording first; "
            "for text in an unusual encoding, give --encoding.",
        )


def tidy(text: str) -> str:
    text = _UNPRINTED.sub("", _unix_lines(text))
    if text.isascii():
        return text
    # Letter by letter, because normalising a long run of accents takes quadratic time.
    return _SPLIT_ACCENT.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)


def _unix_lines(text: str) -> str:
    # CR CR LF is what Windows makes of CRLF written in text mode.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
