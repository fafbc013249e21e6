"""Finds valid YAML that is probably not read as its writer meant, such as a sentence cut short."""

import re
from collections.abc import Iterator
from itertools import pairwise

from auto_lorebook.files.yaml_tree import Node

_TEXT_KEYS = frozenset(
    "entity name aliases tags summary facts text status_reason reason about known_to speaker "
    "raw_transcript_span title description wrong right keywords section".split()
)
_STOPS = tuple(".!?…。\"”’')")
_COMMENT = re.compile(r":?([ \t]+)#([^\r\n]*)")
_QUOTE_IT = "Put quotes round the whole text"


def may_have_doubts(text: str) -> bool:
    """Most files have none of the signs, and need not be parsed."""
    signs = (" #", "\t#", "{", "Null", "NULL", " !", " &", "[!", "[&")
    return any(sign in text for sign in signs) or bool(re.search(r"facts:\s*\[", text))


def doubts(text: str, node: Node, key: str = "") -> Iterator[tuple[int, str]]:
    """Each with its line and a remedy."""
    if node.kind == "map":
        for name, value in node.pairs():
            if node.flow and _is_cut_off(text, name):
                problem = f'a comma cuts the text short, so "{name.value}" is not read.'
                yield name.line, f"{problem} {_QUOTE_IT}."
            else:
                yield from doubts(text, value, name.value)
    elif node.kind == "list":
        for one, other in pairwise(node.children) if node.flow and key == "facts" else ():
            if _is_one_sentence(one, other):
                problem = f'a comma makes "{other.value}" a fact of its own.'
                yield other.line, f"{problem} Put quotes round each fact."
        for entry in node.children:
            yield from doubts(text, entry, key)
    elif node.plain and key in _TEXT_KEYS and (misread := _misread(text, node)):
        yield node.line, misread


def _is_cut_off(text: str, key: Node) -> bool:
    has_colon = text[key.end : key.end + 20].lstrip().startswith(":")
    return key.plain and (" " in key.value or not has_colon)


def _is_one_sentence(one: Node, other: Node) -> bool:
    if not (one.plain and other.plain) or one.value.endswith(_STOPS):
        return False
    return other.value.endswith(_STOPS) or (one.value[:1].isupper() and other.value[:1].islower())


def _misread(text: str, node: Node) -> str | None:
    if node.value in ("Null", "NULL"):
        return f"{node.value} is read as nothing. Put quotes round it, or delete it."
    if node.prefix and not node.prefix.startswith("tag:") and f"*{node.prefix[1:]}" not in text:
        return f'"{node.prefix}" is not read as part of the text. {_QUOTE_IT}.'
    comment = _COMMENT.match(text, node.end)
    if comment and _runs_on(node.value, *comment.groups()):
        problem = f'"#{comment[2].rstrip()}" is read as a comment.'
        return f"{problem} {_QUOTE_IT}, or put two spaces before a comment and one after its #."
    return None


def _runs_on(value: str, gap: str, comment: str) -> bool:
    """Whether what follows a # looks like more of the text, as in "pier #4"."""
    if comment[:1].strip():
        return len(gap) == 1 or not value.endswith(_STOPS)
    said = comment.strip()
    if len(gap) > 1 or not value or value.endswith(_STOPS):
        return False
    return said[:1].isdigit() or (said[:1].islower() and said.endswith(_STOPS))
