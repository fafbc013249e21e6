"""Finds the JSON in a reply as people paste it: wrapped in talk, restyled, in parts or cut off."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pydantic_core import from_json

_FENCE = re.compile(r"\s*(```|~~~)")
_LIKE_JSON = re.compile(
    r"""^\s*["“”{}\[\]\d:,]|["”]\s*:|["”}\]\d],\s*$|[}\]]\s*$|^\s*\S*$|^[^"]*"$"""
)
_NEEDLESS_ESCAPE = re.compile(r'(\\[\\"/bfnrtu])|\\(?=\S)')
_LAST_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*")|,(?=\s*[}\]])')
_GOES_ON = re.compile(r'[\s}\]]*,[\s{]*"|\s*[}\]][^"]*"\w+"\s*:')  # a bracket closed it too soon
_MOST_JOINS = 20
_MOST_REPEATED = 2000  # characters that a second part may say over again


@dataclass(frozen=True)
class Pasted:
    data: dict[str, Any]  # with nothing that was cut short
    is_whole: bool


def read_pasted(text: str, keys: Sequence[str]) -> Pasted | None:
    """None if it holds no object that opens with one of `keys`. Several are joined into one."""
    text = text.rpartition("</think>")[2].replace("\r\n", "\n")
    text = re.sub(r"(?m)^(> ?)+", "", text)
    opening = re.compile(rf"""\{{\s*["“”](?:{"|".join(map(re.escape, keys))})["“”]\s*:""")
    starts = [found.start() for found in opening.finditer(text)][-_MOST_JOINS:]
    parts = [_object(text[start:end]) for start, end in pairwise([*starts, len(text)])]
    if not parts:
        return None
    data: dict[str, Any] = {}
    for key, value in (pair for part in parts for pair in part.data.items()):
        if isinstance(value, list) and isinstance(earlier := data.get(key, []), list):
            value = list({json.dumps(item): item for item in (*earlier, *value)}.values())
        data[key] = value
    return Pasted(data, parts[-1].is_whole)


def _object(text: str) -> Pasted:
    if (data := _parsed(text)[0]) is not None:
        return Pasted(data, True)
    text = "\n".join(_without_talk(text))
    text = _NEEDLESS_ESCAPE.sub(lambda found: found[1] or "", text)
    plain = _joined(_LAST_COMMA.sub(r"\1", text))
    if plain.is_whole:  # quotes are guessed at only if it makes no sense with them as they are
        return plain
    guessed = _joined(_LAST_COMMA.sub(r"\1", _requoted(text)))
    return max(plain, guessed, key=lambda found: (found.is_whole, len(json.dumps(found.data))))


def _parsed(text: str) -> tuple[dict[str, Any] | None, int]:
    """The object that the text opens with, or else where it goes wrong."""
    try:
        data, end = json.JSONDecoder().raw_decode(text)
    except json.JSONDecodeError as error:
        return None, len(text) if error.msg.startswith("Unterminated") else error.pos
    except (ValueError, RecursionError):
        return None, 0
    return (None, end) if _GOES_ON.match(text, end) else (data, end)


def _without_talk(text: str) -> Iterator[str]:
    for line in text.replace("\xa0", " ").replace("\t", " ").split("\n"):
        line = re.sub(r"```\w*$", "", line)
        is_word = re.fullmatch(r"\s*[^\W\d]*[.!:…]*\s*", line)  # "json", "Copy", "continue"
        if _LIKE_JSON.search(line) and not is_word and not _FENCE.match(line):
            yield line


def _requoted(text: str) -> str:
    """Quotes that frame a key or a value become straight, and any others become text."""
    q = '["“”]' if re.search(r"[“”]\w+[“”]\s*:", text) else '"'
    key = rf"{q}[\w\n]+{q}\s*:"
    closing = rf"{q}(?=\s*(?:[}}\]]|,\s*(?:{key}|[}}\]]|$)))"
    framing = rf"{key}\s*(?:\[\s*)?{q}?|{q}\s*,\s*(?!{key}){q}|{closing}"

    def mended(found: re.Match[str]) -> str:
        if found[1]:
            return re.sub(q, '"', found[1])
        return '\\"' if found[0] == '"' else found[0]

    return re.sub(rf'\\.|({framing})|"', mended, text, flags=re.MULTILINE)


def _joined(text: str) -> Pasted:
    """Mends each place where one part ends and the next takes up, until the object is whole."""
    data, fault = _parsed(text)
    for _ in range(_MOST_JOINS):
        if data is not None:
            break
        # A part that begins afresh may parse for a while, so the seam may lie before the fault.
        breaks = re.compile("\n").finditer(text, max(fault - _MOST_REPEATED, 0), fault + 6)
        seams = [found.start() for found in breaks][::-1]
        joins = (joined for at in seams for joined in _joins(text[:at], text[at + 1 :]))
        if not (tries := [(joined, *_parsed(joined)) for joined in joins]):
            break
        best = max(tries, key=lambda tried: (tried[1] is not None, tried[2] - len(tried[0])))
        if best[1] is None and len(best[0]) - best[2] >= len(text) - fault:
            break
        text, data, fault = best
    return Pasted(_whole_items(text[:fault]), False) if data is None else Pasted(data, True)


def _joins(first: str, second: str) -> Iterator[str]:
    """A second part may repeat the end of the first, begin an item afresh, or simply go on."""
    second = re.sub(r"^\s*(\.\.\.|…)", "", second)
    for size in range(min(len(first), len(second), _MOST_REPEATED), 7, -1):
        if first.endswith(second[:size]):
            yield first + second[size:]
            break
    yield first + second
    if (opening := "".join(second[:400].split())).startswith(("{", '"')):
        yield f"{first},{second}"
        for mark in re.finditer(r"[,\[{]", first[-_MOST_REPEATED:][::-1]):
            cut = len(first) - mark.start()
            # Only what is said again may be dropped, or an item would be lost without a word.
            if opening.startswith("".join(first[cut:].split())[:60]):
                yield first[:cut] + second


def _whole_items(text: str) -> dict[str, Any]:
    """What a cut-off object holds, less the item that it was in the middle of."""
    bare = re.sub(r'"(?:[^"\\]|\\.)*"?', lambda found: " " * len(found[0]), text)
    depth, end = 0, 1
    for mark in re.finditer(r"[\[\]{},]", bare):
        depth += (mark[0] in "[{") - (mark[0] in "]}")
        if depth <= 2 and mark[0] in "]},":
            end = mark.end()
    with suppress(ValueError):
        return dict(from_json(text[:end], allow_partial=True))
    return {}
