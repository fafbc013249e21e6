"""Makes a YAML text hold new data by splicing in only what differs.

Comments, spacing, quoting, key order and line ends outside the changed values keep their bytes.
"""

import re
from contextlib import suppress
from itertools import takewhile
from typing import Any

from ruamel.yaml.error import YAMLError

from auto_lorebook.files.differences import differences
from auto_lorebook.files.yaml_fold import Folded
from auto_lorebook.files.yaml_read import load
from auto_lorebook.files.yaml_tree import Node, TooComplexError, parse_tree
from auto_lorebook.files.yaml_write import dump, dump_inline
from auto_lorebook.lore.errors import FileError

_LINE_END = re.compile(r"\r\n|\n|\r|\Z")
_DASH = re.compile(r"(?<![^\r\n]) *-(?!\S)")
_COMMENT = re.compile(r"( *)#")


def rewrite(text: str, new: dict[str, Any], path: str) -> str:
    """`text`, changed as little as possible so that it loads as `new`."""
    old = load(text, path)
    if _same(old, new):
        return text
    if folded := Folded(text, old, new):
        with suppress(FileError, YAMLError, TooComplexError, IndexError):
            edited = folded.unfold(_Splicer(folded.text).turn(folded.old, folded.new))
            if _same(load(edited, path), new):
                return edited
    with suppress(FileError, YAMLError, TooComplexError):
        edited = _Splicer(text).turn(old, new)
        if _same(load(edited, path), new):
            return edited
    raise FileError(
        path,
        "this cannot be edited without disturbing the rest. Replace its anchors (&name), "
        "aliases (*name) and other unusual YAML with plain values, and try again.",
    )


def _same(old: Any, new: Any) -> bool:
    # Comparing as text too lets a stray `.nan` equal itself.
    return bool(old == new) or repr(old) == repr(new)


def _is_block(value: Any) -> bool:
    return isinstance(value, dict | list) and bool(value)


def _identity(item: Any) -> str:
    return repr(item.get("id") or item) if isinstance(item, dict) else repr(item)


def _is_edit(old: Any, new: Any) -> bool:
    return not (isinstance(old, dict) and old.get("id")) or _identity(old) == _identity(new)


class _Splicer:
    def __init__(self, text: str) -> None:
        first_end = _LINE_END.search(text)
        self.newline = (first_end and first_end[0]) or "\n"
        self.text = text if text.endswith(("\n", "\r")) or not text else text + self.newline
        self.root = parse_tree(self.text)
        self.splices: list[tuple[int, int, str]] = []
        # New lists are indented like the file's first list.
        pairs = self.root.pairs() if self.root and self.root.kind == "map" else []
        indents = (v.column - k.column for k, v in pairs if v.kind == "list" and not v.flow)
        self.dash_indent = min(max(next(indents, 2), 0), 6)

    def turn(self, old: dict[str, Any], new: dict[str, Any]) -> str:
        if self.root is None or self.root.kind != "map":
            self.insert(len(self.text), dump(new))
        elif not self.patch(self.root, old, new):
            self.splice(self.root.start, self.root.end, dump(new).rstrip("\n"))
        pieces, done = [], 0
        for start, end, text in sorted(self.splices, key=lambda splice: splice[:2]):
            pieces += [self.text[done:start], text.replace("\n", self.newline)]
            done = max(done, end)
        return "".join([*pieces, self.text[done:]])

    def splice(self, start: int, end: int, text: str = "") -> None:
        self.splices.append((start, end, text))

    def insert(self, at: int, block: str, column: int = 0) -> None:
        self.splice(at, at, "".join(f"{' ' * column}{line}\n" for line in block.split("\n")[:-1]))

    def line_start(self, at: int) -> int:
        newline = self.text.rfind("\n", 0, at)
        return max(newline, self.text.rfind("\r", newline + 1, at)) + 1

    def shares_line(self, node: Node) -> bool:
        return bool(self.text[self.line_start(node.start) : node.start].strip())

    def next_line(self, at: int) -> int:
        found = _LINE_END.search(self.text, at)
        return found.end() if found else len(self.text)

    def after(self, node: Node, column: int) -> int:
        """The line after `node` and any comments indented under its key or dash at `column`."""
        at = self.next_line(node.end)
        while (comment := _COMMENT.match(self.text, at)) and len(comment[1]) > column:
            at = self.next_line(at)
        return at

    def above(self, at: int, column: int) -> int:
        """The start of the comment lines that stand directly over the dash at `at`."""
        while at:
            previous = self.line_start(at - len(self.newline))
            comment = _COMMENT.match(self.text, previous)
            if not comment or len(comment[1]) != column:
                break
            at = previous
        return at

    def patch(self, node: Node, old: Any, new: Any, in_brackets: bool = False) -> bool:
        """Edits `node` in place, or returns False if it has to be replaced whole."""
        if _same(old, new):
            return True
        if node.flow and _is_block(old) and type(old) is type(new):
            self.patch_flow(node, old, new)
        elif in_brackets or (node.kind == "scalar" and node.value and not _is_block(new)):
            self.splice(node.start, node.end, dump_inline(new, in_brackets=in_brackets))
        elif node.flow or not _is_block(new) or type(old) is not type(new):
            return False
        elif node.kind == "map":
            self.patch_map(node, old, new)
        elif node.kind == "list" and not self.shares_line(node):
            self.patch_list(node, old, new)
        else:
            return False
        return True

    def patch_flow(self, node: Node, old: Any, new: Any) -> None:
        is_map = node.kind == "map"
        before, now = (list(v.values() if is_map else v) for v in (old, new))
        added = {k: v for k, v in new.items() if k not in old} if is_map else now[len(old) :]
        if len(new) != len(old) + len(added) or any(c.start == c.end for c in node.children):
            self.splice(node.start, node.end, dump_inline(new))
            return
        values = node.children[1::2] if is_map else node.children
        kept = [new[key] for key in old] if is_map else now
        for child, was, value in zip(values, before, kept, strict=False):
            self.patch(child, was, value, in_brackets=True)
        if added:
            end = node.children[-1].end
            self.splice(end, end, f", {dump_inline(added)[1:-1]}")

    def patch_map(self, node: Node, old: dict[Any, Any], new: dict[Any, Any]) -> None:
        names = {str(name): name for name in old}
        pairs = {names.get(k.value, k.value): (k, v) for k, v in node.pairs()}
        first_key, first_value = node.pairs()[0]
        column = first_key.column
        on_dash_line = self.shares_line(first_key)
        at = self.after(first_value, column) if on_dash_line else self.line_start(first_key.start)
        order = list(new)
        if on_dash_line:  # nothing can go before the first key without changing the dash's line
            order.sort(key=lambda name: pairs.get(name, (None,))[0] is not first_key)
        for name in order:
            value = new[name]
            if name in pairs:
                key, child = pairs[name]
                if not self.patch(child, old.get(name), value):
                    self.replace_value(key, child, value)
                at = self.after(child, column)
            elif name not in old or not _same(old[name], value):
                self.insert(at, dump({name: value}, self.dash_indent), column)
        for name, (key, child) in pairs.items():
            if name in old and name not in new:
                if key is first_key and on_dash_line:
                    self.splice(key.start, child.end)
                else:
                    self.splice(self.line_start(key.start), self.after(child, column))

    def replace_value(self, key: Node, node: Node, new: Any) -> None:
        colon = self.text.find(":", key.end) + 1
        end = max(colon, node.end)
        if _is_block(new):
            self.splice(colon, end)
            block = dump({"key": new}, self.dash_indent).partition("\n")[2]
            self.insert(self.next_line(end), block, key.column)
        else:
            self.splice(colon, end, f" {dump_inline(new)}")

    def patch_list(self, node: Node, old: list[Any], new: list[Any]) -> None:
        items = node.children
        starts = [self.line_start(node.start), *(item.end for item in items[:-1])]
        dashes = [found for at in starts if (found := _DASH.search(self.text, at))]
        if len(dashes) != len(items):
            return
        column = len(dashes[0][0]) - 1
        width = max(2, items[0].column - column)
        ends = [self.after(item, column) for item in items]
        done = 0
        changes = differences([*map(_identity, old)], [*map(_identity, new)])
        for low, high, new_low, new_high in [*changes, (len(old), len(old), len(new), len(new))]:
            # An entry is edited in place unless it has an id, and so is plainly another.
            both = zip(old[low:high], new[new_low:new_high], strict=False)
            paired = len([*takewhile(lambda pair: _is_edit(*pair), both)])
            for n in range(done, low + paired):
                value = new[new_low + n - low]
                if not self.patch(items[n], old[n], value):
                    self.insert(dashes[n].start(), self.item(value, width), column)
                    self.splice(dashes[n].start(), ends[n])
            for n in range(low + paired, high):
                self.splice(self.above(dashes[n].start(), column), ends[n])
            for value in new[new_low + paired : new_high]:
                at = ends[high - 1] if high else dashes[0].start()
                self.insert(at, self.item(value, width), column)
            done = high

    def item(self, value: Any, width: int) -> str:
        is_map = isinstance(value, dict) and value
        body = dump(value, self.dash_indent).rstrip("\n") if is_map else dump_inline(value)
        return "-".ljust(width) + body.replace("\n", "\n" + " " * width) + "\n"
