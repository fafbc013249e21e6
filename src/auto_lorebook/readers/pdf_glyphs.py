"""Recovers the characters that a PDF states outside its fonts' maps, which pypdf passes over."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pypdf import PageObject

_Operation = tuple[Any, bytes]

# Unicode keeps these three for a program's own use. They stand around the stated text, and after
# the glyphs that it replaces.
_OPEN, _MIDDLE, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
_SPAN = re.compile(rf"{_OPEN}([^{_MIDDLE}]*+){_MIDDLE}(\n?)[^{_OPEN}{_CLOSE}]*+{_CLOSE}?|{_CLOSE}")
_SHOWS = (b"Tj", b"TJ", b"'", b'"')
_CONTROL = re.compile(rf"[\x00-\x1f{_OPEN}-{_CLOSE}]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufefc]")
# Adobe's fonts keep small capitals and old-style digits at Latin-1 plus F700.
_ADOBE_VARIANT = re.compile("[\uf730-\uf739\uf761-\uf77a\uf7e0-\uf7ff]")
_CODE_NAME = re.compile(r"uni((?:[0-9A-F]{4})+)")
# A private character that stands alone is a bullet or an ornament.
_UNKNOWN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffd]"
    r"|(?<=\w)[\ue000-\uf8ff]|(?!\uf0b7)[\ue000-\uf8ff](?=\w)"
)


def damaged_word(text: str) -> str | None:
    """The first word with a glyph that stands for no known character, shown as "?"."""
    if not _UNKNOWN.search(text):
        return None
    words = _UNKNOWN.sub("\ufffd", text).split()
    return next(word for word in words if "\ufffd" in word).replace("\ufffd", "?")


class Mender:
    """`prepare` a page before its text is extracted, and pass that text through `mended`."""

    def __init__(self) -> None:
        self._seen: dict[int, object] = {}  # held, so that no id is used twice
        self._names: dict[str, str] = {}  # what each glyph that pypdf does not know spells
        self._named: re.Pattern[str] | None = None

    def prepare(self, page: "PageObject") -> None:
        from pypdf.generic import NameObject

        resources = _child(page, "/Resources")
        if (marked := _marked(page.get_contents(), resources, page.pdf)) is not None:
            page[NameObject("/Contents")] = marked
        known, waiting = len(self._names), [resources]
        while waiting:
            resources = waiting.pop()
            for _, font in self._unseen(_child(resources, "/Font")):
                self._learn_names(font)
            forms = _child(resources, "/XObject")
            for name, form in self._unseen(forms):
                if form.get("/Subtype") == "/Form":
                    waiting.append(_child(form, "/Resources"))
                    if (marked := _marked(form, waiting[-1], page.pdf)) is not None:
                        marked.update({k: form[k] for k in ("/Subtype", "/Resources") if k in form})
                        forms[name] = marked
        if len(self._names) > known:
            longest_first = sorted(self._names, key=len, reverse=True)
            self._named = re.compile("|".join(map(re.escape, longest_first)))

    def mended(self, text: str) -> str:
        text = _SPAN.sub(lambda span: f"{span[2] or ''}{span[1] or ''}", text)
        if self._named:
            text = self._named.sub(lambda name: self._names[name[0]], text)
        return _ADOBE_VARIANT.sub(lambda found: chr(ord(found[0]) - 0xF700), text)

    def _unseen(self, objects: Any) -> Iterator[tuple[Any, Any]]:
        for name in list(objects):
            if id(found := _child(objects, name)) not in self._seen:
                self._seen[id(found)] = found
                yield name, found

    def _learn_names(self, font: Any) -> None:
        """pypdf writes out a glyph's name that it does not know, as in "/f_irst"."""
        from pypdf._codecs import adobe_glyphs

        encoding = _child(font, "/Encoding")
        if "/ToUnicode" in font or "/Differences" not in encoding:
            return
        for name in encoding["/Differences"]:
            if isinstance(name, str) and name[2:] and name not in adobe_glyphs:
                parts = name[1:].partition(".")[0].split("_")
                self._names[name] = "".join(adobe_glyphs.get(f"/{p}") or _coded(p) for p in parts)


def _coded(name: str) -> str:
    found = _CODE_NAME.fullmatch(name)
    return bytes.fromhex(found[1]).decode("utf-16-be", "replace") if found else "\ufffd"


def _child(parent: Any, key: str) -> Any:
    found = parent[key] if key in parent else None  # noqa: SIM401 (`get` leaves a reference)
    return found if isinstance(found, dict) else {}


def _marked(stream: Any, resources: Any, pdf: Any) -> Any:
    """The stream with its `ActualText` set beside the glyphs, or None if it has none."""
    from pypdf.generic import ContentStream

    properties = _child(resources, "/Properties")
    is_named = any("/ActualText" in _child(properties, name) for name in properties)
    if stream is None or not (is_named or b"/ActualText" in stream.get_data()):
        return None
    content = ContentStream(stream, pdf, "bytes")
    content.operations = list(_with_spans(content.operations, properties))
    return content


def _with_spans(operations: list[_Operation], properties: Any) -> Iterator[_Operation]:
    held: list[_Operation] = []
    stated, depth = "", 0
    for operands, operator in operations:
        if depth:
            held.append((operands, operator))
            if operator in (b"BDC", b"BMC"):
                depth += 1
            elif operator == b"EMC" and not (depth := depth - 1):
                yield from _span(stated, held)
                held = []
            continue
        yield operands, operator
        if operator == b"BDC" and operands and (stated := _stated(operands[-1], properties)):
            depth = 1
    yield from held


def _stated(given: Any, properties: Any) -> str:
    from pypdf.generic import create_string_object

    given = _child(properties, given) if isinstance(given, str) else given
    text = given["/ActualText"] if isinstance(given, dict) and "/ActualText" in given else ""
    if isinstance(text, bytes):
        is_utf8 = text.startswith(b"\xef\xbb\xbf")
        text = text[3:].decode(errors="replace") if is_utf8 else create_string_object(bytes(text))
    # pypdf reverses the glyphs of such scripts, and would part them from the marks.
    return (
        _CONTROL.sub(" ", text) if isinstance(text, str) and not _RIGHT_TO_LEFT.search(text) else ""
    )


def _span(stated: str, operations: list[_Operation]) -> list[_Operation]:
    """The glyphs stay, because pypdf tells from their widths where the spaces are."""
    shows = [at for at, (_, operator) in enumerate(operations) if operator in _SHOWS] or [0]
    start, end = shows[0], shows[-1] + 1
    opening, closing = _mark(f"{_OPEN}{stated}{_MIDDLE}"), _mark(_CLOSE)
    return [*operations[:start], *opening, *operations[start:end], *closing, *operations[end:]]


def _mark(text: str) -> list[_Operation]:
    """Text of no width."""
    return [([], b"q"), ([0], b"Tz"), ([text], b"Tj"), ([], b"Q")]
