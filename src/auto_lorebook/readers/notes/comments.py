"""Finds comments, and runs from `<!-- secret -->` to `<!-- /secret -->`, across any blocks."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from auto_lorebook.lore.privacy import is_plainly_private, is_private
from auto_lorebook.lore.stray_marks import says_secret
from auto_lorebook.readers.notes.links import CODE_SPAN, fenced_spans
from auto_lorebook.readers.notes.parser import CLOSE, OPEN

_OPENER = re.compile(r"%%|<!--|<[!/]?[-–—]* ?/?\w[^<>\n]{0,200}>")
_CODE_SPAN = re.compile(CODE_SPAN)
# An editor may have turned the hyphens into a dash.
_RUN_MARK = re.compile(r"(?:%%|<!?[-–—]+|<!?) ?+(?P<words>[^<>%\n]{1,40}?) ?(?:%%|[-–—]*>)")
_ENDING = re.compile(r"\s*(?:/|end\b(?: of\b)?)", re.IGNORECASE)
_TAG = re.compile(r"<(?P<name>[a-zA-Z]+)\b(?P<rest>[^<>]*)>")
_HIDING_ATTRIBUTE = re.compile(r"""display: ?none|\shidden\b|(?:class|id)=["']?([^"'>]*)""")
_SUMMARY = re.compile(r"\s*<summary[^<>]*+>(.{0,120}?)</summary>", re.DOTALL)
_DELIMITER = re.compile(r"%% ?| %%|<!-- ?| ?-->")
_NO_WORDS = re.compile(r"(?>(?:[\s>|#*+-]|\d{1,9}[.)]|\[[ xX]\])*)")


class Line(NamedTuple):
    number: int  # in the file, from 0
    public: str | None  # without what is hidden; None if that leaves nothing
    marked: str  # with it, between `OPEN` and `CLOSE` unless it is the whole line


def _run_step(mark: re.Match[str] | None) -> int:
    """1 if it opens a secret run, and -1 if it closes one."""
    if not mark:
        return 0
    ending = _ENDING.match(mark["words"])
    said = mark["words"][ending.end() if ending else 0 :].strip()
    said = re.sub(r"(?i)^(?:begin|start)\b|\b(?:begin|start)$", "", said)
    if not (is_plainly_private(said) or says_secret(said)):
        return 0
    return -1 if ending else 1


def _run_end(text: str, start: int) -> int:
    depth = 0
    for mark in _RUN_MARK.finditer(text, start):
        depth += _run_step(mark)
        if depth <= 0:
            return mark.end()
    return len(text)


def _element_end(text: str, start: int) -> int | None:
    """Where an HTML element ends, if a browser would hide it or its writer meant to."""
    if not (tag := _TAG.match(text, start)):
        return None
    hiding = _HIDING_ATTRIBUTE.finditer(tag["rest"])
    summary = _SUMMARY.match(text, tag.end())
    is_hidden = any(found[1] is None or any(map(is_private, found[1].split())) for found in hiding)
    if not (is_hidden or (summary and is_private(re.sub("<[^<>]*>", "", summary[1])))):
        return None
    depth = 0
    for other in re.compile(rf"<(/?){tag['name']}\b[^<>]*+>", re.IGNORECASE).finditer(text, start):
        depth += -1 if other[1] else 1
        if not depth:
            return other.end()
    return len(text)


def hidden_spans(text: str) -> list[tuple[int, int]]:
    """What is never closed runs to the end, or to the end of the code that it stands in."""
    fenced = fenced_spans(text)
    code = sorted([*fenced, *(found.span() for found in _CODE_SPAN.finditer(text))])
    spans: list[tuple[int, int]] = []
    at = last_run = 0
    while opener := _OPENER.search(text, at):
        start, at = opener.span()
        limit = min(_within(fenced, start, len(text)), _within(code, start, len(text)))
        step = _run_step(_RUN_MARK.match(text, start))
        if text[start - 1 : at + 1] in ("`%%`", "`<!--`"):
            continue
        if step > 0:
            at = last_run = _run_end(text, start)
            if text[start : at + 1].partition("\n")[0].count(opener[0][0]) <= len(opener[0][:2]):
                start = text.rfind("\n", 0, start) + 1  # a mark that ends a line is about that line
        elif step < 0:  # whatever opened it was not understood
            mark = _RUN_MARK.match(text, start)
            start, at = last_run, mark.end() if mark else at
            last_run = at
        elif opener[0] == "%%" or opener[0].startswith("<!--"):
            closer = "%%" if opener[0] == "%%" else "-->"
            end = text.find(closer, start + 2, limit)
            at = end + len(closer) if end >= 0 else max(at, _before_closing(text, limit))
        elif end := _element_end(text, start) or 0:
            at = end
        else:
            at = start + 1
            continue
        while spans and spans[-1][1] > start:
            start = min(start, spans.pop()[0])
        spans.append((start, at))
    return spans


def _within(spans: list[tuple[int, int]], at: int, otherwise: int) -> int:
    """The end of the span that holds `at`."""
    place = bisect_right(spans, (at, otherwise))
    return spans[place - 1][1] if place and at < spans[place - 1][1] else otherwise


def _before_closing(text: str, limit: int) -> int:
    """Code keeps the ticks that close it."""
    last = text.rfind("\n", 0, limit - 1) + 1
    if re.fullmatch(r"[\s>]*(?:`{3,}|~{3,})\s*", text[last:limit]):
        return last - 1
    return last + len(text[last:limit].rstrip("`"))


def split_lines(text: str, first: int) -> Iterator[Line]:
    """`first` is the number of the text's first line."""
    parts: list[str] = []
    done = 0
    for start, end in hidden_spans(text):
        hidden = text[start:end].replace("\n", f"{CLOSE}\n{OPEN}")
        parts += text[done:start], OPEN, hidden, CLOSE
        done = end
    for number, line in enumerate("".join([*parts, text[done:]]).split("\n"), first):
        if OPEN not in line:
            yield Line(number, line, line)
            continue
        public = re.sub(
            f" ?{OPEN}[^{CLOSE}]*{CLOSE}(?=[ .,;:]|$)|{OPEN}[^{CLOSE}]*{CLOSE}", "", line
        )
        bare = _RUN_MARK.sub(lambda mark: "" if _run_step(mark) else mark[0], line)
        bare = _DELIMITER.sub("", bare).replace(OPEN + CLOSE, "")
        if not _NO_WORDS.fullmatch(public):
            yield Line(number, public, bare)
        else:
            yield Line(number, None, bare.replace(OPEN, "").replace(CLOSE, ""))
