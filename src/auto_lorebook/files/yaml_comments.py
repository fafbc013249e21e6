"""Finds a YAML text's comments by the value that each stands beside, and puts them back by it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence

from auto_lorebook.files.yaml_tree import Node, parse_tree
from auto_lorebook.lore.change import Comment

Place = tuple[str, ...]

_HASH = re.compile(r"(?<!\S)#")
_LINE_END = re.compile(r"\r?\n")
_REST = re.compile(r"[^\r\n]*")


def _label(item: Node) -> str:
    """What tells a list's entry from its neighbours, wherever it moves."""
    fields = {key.value: value.value for key, value in item.pairs()} if item.kind == "map" else {}
    named = (fields[key] for key in ("id", "name", "text", "wrong", "from") if fields.get(key))
    return next(named, item.value)


def _walk(node: Node, place: Place = ()) -> Iterator[tuple[Place, Node]]:
    """Each key and each list entry, in the order of the text."""
    if node.kind == "map":
        for key, value in node.pairs():
            yield (*place, key.value), key
            yield from _walk(value, (*place, key.value))
    for item in node.children if node.kind == "list" else ():
        yield (*place, _label(item)), item
        yield from _walk(item, (*place, _label(item)))


class _Outline:
    def __init__(self, text: str) -> None:
        self.text = text
        root = parse_tree(text)
        self.places = list(_walk(root)) if root else []
        self._scalars = [node for node in root.walk() if node.kind == "scalar"] if root else []
        self._starts = [scalar.start for scalar in self._scalars]

    def in_value(self, at: int) -> bool:
        before = bisect_right(self._starts, at) - 1
        return before >= 0 and self._scalars[before].start < at < self._scalars[before].end

    def line(self, at: int) -> tuple[int, int]:
        rest = _REST.match(self.text, at)
        return self.text.rfind("\n", 0, at) + 1, rest.end() if rest else at

    def comments(self) -> Iterator[tuple[int, int, Comment]]:
        starts, done = [node.start for _, node in self.places], 0
        for at in (found.start() for found in _HASH.finditer(self.text)):
            if at >= done and not self.in_value(at):
                begins, done = self.line(at)
                inline = bool(self.text[begins:at].strip())
                yield (
                    at,
                    done,
                    Comment(self.text[at:done].rstrip(), self._owner(starts, at, inline), inline),
                )

    def _owner(self, starts: list[int], at: int, inline: bool) -> Place:
        following = bisect_left(starts, at)
        column = at - self.line(at)[0]
        after = self.places[following] if following < len(starts) else None
        # A comment indented past what follows belongs to what came before.
        trails = following and column > (after[1].column if after else 2) - 2 * bool(
            after and len(after[0]) == 2
        )
        if inline or trails:
            return self.places[following - 1][0] if following else ()
        return after[0] if after else ()


def _may_have_comments(text: str) -> bool:
    return text.startswith("#") or any(f"{space}#" in text for space in " \t\r\n")


def comments_of(text: str) -> list[Comment]:
    return (
        [comment for _, _, comment in _Outline(text).comments()] if _may_have_comments(text) else []
    )


def without_comments(text: str, unwanted: Counter[str]) -> str:
    if not unwanted:
        return text
    left, pieces, done = unwanted.copy(), [], len(text)
    for start, end, comment in reversed([*_Outline(text).comments()]):
        if left[comment.text] > 0:
            left[comment.text] -= 1
            if not comment.inline and (line_end := _LINE_END.match(text, end)):
                end = line_end.end()
            pieces.append(text[end:done])
            done = start
            while done and text[done - 1] in " \t":
                done -= 1
    return "".join([text[:done], *reversed(pieces)])


def with_comments(text: str, comments: Sequence[Comment]) -> str:
    """A comment whose value has gone goes beside what held that value, or else at the end."""
    if not comments:
        return text
    newline = "\r\n" if "\r\n" in text else "\n"
    outline = _Outline(text if text.endswith("\n") else text + newline)
    text, nodes = outline.text, dict(outline.places)
    taken = {end for _, end, _ in outline.comments()}
    added: list[tuple[int, str]] = []
    for comment in comments:
        prefixes = (comment.place[:size] for size in range(len(comment.place), 0, -1))
        node = next((nodes[prefix] for prefix in prefixes if prefix in nodes), None)
        begins, ends = outline.line(node.start) if node else (len(text), len(text))
        if node and comment.inline and ends not in taken and not outline.in_value(ends):
            taken.add(ends)
            added.append((ends, f"  {comment.text}"))
        else:
            line = text[begins:ends]
            at = len(text) if outline.in_value(begins) else begins
            added.append((at, " " * (len(line) - len(line.lstrip())) + comment.text + newline))
    pieces, done = [], 0
    for at, piece in sorted(added, key=lambda addition: addition[0]):
        pieces += [text[done:at], piece]
        done = at
    return "".join([*pieces, text[done:]])
