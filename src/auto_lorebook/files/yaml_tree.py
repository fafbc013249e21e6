"""Where each value stands in a YAML text. Also the guard against bombs and deep nesting."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

MAX_DEPTH = 50
MAX_ALIASED_VALUES = 100_000


class TooComplexError(Exception):
    def __init__(self, problem: str, line: int) -> None:
        super().__init__(problem)
        self.line = line


@dataclass(slots=True)
class Node:
    kind: Literal["map", "list", "scalar", "alias"]
    start: int
    end: int
    line: int
    column: int
    flow: bool = False
    value: str = ""
    plain: bool = False  # a scalar with no quotes
    prefix: str = ""  # its anchor (&name) or tag (!name)
    size: int = 1  # the number of values, with aliases expanded
    children: list["Node"] = field(default_factory=list)  # a map's keys and values alternate

    def pairs(self) -> list[tuple["Node", "Node"]]:
        return list(zip(self.children[::2], self.children[1::2], strict=True))

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the order of the text."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def line_of(self, path: Sequence[str | int]) -> int:
        """The line of the value at `path`, or of as much of that path as exists."""
        if path and self.kind == "list" and isinstance(path[0], int):
            entry = self.children[path[0] : path[0] + 1]
            return entry[0].line_of(path[1:]) if entry else self.line
        if path and self.kind == "map":
            for key, value in self.pairs():
                if key.value == path[0]:
                    return value.line_of(path[1:]) if value.children and path[1:] else key.line
        return self.line


def parse_tree(text: str) -> Node | None:
    try:
        return _build(text, YAML(typ="safe").parse(text))
    except YAMLError:
        # The C parser is several times faster, but knows only YAML 1.1.
        return _build(text, YAML(typ="safe", pure=True).parse(text))


def _build(text: str, stream: Iterable[Any]) -> Node | None:
    document = Node("list", 0, 0, 1, 0)
    open_nodes = [document]
    anchors: dict[str, Node] = {}
    aliased = 0
    for event in stream:
        if isinstance(event, events.CollectionEndEvent):
            node = open_nodes.pop()
            node.end = event.end_mark.index if node.flow else node.children[-1].end
            node.size += sum(child.size for child in node.children)
        elif isinstance(event, events.NodeEvent):
            node = _node(text, event, open_nodes[-1])
            open_nodes[-1].children.append(node)
            if node.kind == "alias":
                target = anchors.get(event.anchor, node)
                if any(target is parent for parent in open_nodes):
                    raise TooComplexError("an alias (*name) refers to itself", node.line)
                node.size = target.size
                aliased += node.size
            elif event.anchor:
                anchors[event.anchor] = node
            if node.kind in ("map", "list"):
                open_nodes.append(node)
            _check_limits(len(open_nodes) - 1, aliased, node.line)
    return document.children[0] if document.children else None


def _check_limits(depth: int, aliased: int, line: int) -> None:
    if depth > MAX_DEPTH:
        raise TooComplexError(f"values are nested more than {MAX_DEPTH} deep", line)
    if aliased > MAX_ALIASED_VALUES:
        problem = f"aliases (*name) expand to more than {MAX_ALIASED_VALUES:,} values"
        raise TooComplexError(problem, line)


def _node(text: str, event: Any, parent: Node) -> Node:
    mark = event.start_mark
    node = Node("alias", mark.index, event.end_mark.index, mark.line + 1, mark.column)
    if isinstance(event, events.ScalarEvent):
        node.kind, node.value, node.plain = "scalar", event.value, not event.style
        if node.start == node.end and parent.children:
            # An empty value has no place of its own; the parsers disagree on where to mark it.
            node.start = node.end = parent.children[-1].end
        elif event.style in ("|", ">"):
            node.end = node.start + len(text[node.start : node.end].rstrip())
    elif isinstance(event, events.CollectionStartEvent):
        node.kind = "map" if isinstance(event, events.MappingStartEvent) else "list"
        node.flow = bool(event.flow_style)
    if node.kind != "alias" and (event.anchor or event.tag):
        node.prefix = f"&{event.anchor}" if event.anchor else str(event.tag)
    return node
