"""Which blocks of a person's notes are marked as secret, and which must go with a hidden one."""

import re
from collections.abc import Callable, Iterator, Sequence

from auto_lorebook.files.yaml_read import load
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.privacy import (
    TAG,
    has_private_tag,
    hides_record,
    is_private,
    is_private_field,
    is_secret_callout,
)
from auto_lorebook.lore.stray_marks import NO, marks_on, says_secret
from auto_lorebook.readers.notes.tree import LEAVES, Node

# In a table, two bars may only be an empty cell.
_SPOILER_IN_ROW = re.compile(r"\|\|[^\s|:-]|[^\s|:-]\|\||\|\|[^|]*\w[^|]*\|\|")
_MISSPELT_CALLOUT = re.compile(r"[\[! ]{1,4}([\w -]{1,40})")


def has_secret_properties(front_matter: Sequence[str]) -> bool:
    """Properties that cannot be read may have said so."""
    try:
        found = load("\n".join(front_matter[1:-1]), "") if front_matter else {}
    except FileError:
        return True
    properties = {str(key).lower(): value for key, value in found.items()}
    tags = re.findall(r"[\w-]+", str([properties.get("tags"), properties.get("tag")]))
    return (
        str(properties.get("secret", False)).lower() not in NO
        or any(hides_record(key, value) for key, value in properties.items())
        or any(map(is_private, tags))
        or any(marks_on({k: v for k, v in properties.items() if k != "title"}, "entity"))
    )


def is_tagged_secret(root: Node) -> bool:
    """A line of nothing but tags is about the whole note."""
    texts = (block.plain for block in root.children if block.kind == "paragraph")
    return any(has_private_tag(text) and not TAG.sub("", text).strip() for text in texts)


def _is_labelled(label: str) -> bool:
    """A slip of the pen hides too."""
    return is_private(label) or (" " not in label.strip() and says_secret(label))


def marked_blocks(root: Node, lines: Sequence[str]) -> Iterator[Node]:
    for node in root.walk():
        if node.kind == "callout" and (is_secret_callout(node.label) or says_secret(node.label)):
            yield node
        elif node.kind == "table" and any(
            is_private_field(cell.plain) for cell in node.children[0].children
        ):
            yield node  # a column cannot be taken out without rewriting every row
        elif node.kind in ("list", "notes", "quote", "callout", "item"):
            yield from _introduced(node.children)
    in_spoiler = False
    for leaf in root.leaves():
        if leaf.kind == "fence":
            kind = leaf.label.partition(" ")[0]
            title = re.match(r"title:(.*)", leaf.text)
            if in_spoiler or is_secret_callout(kind) or (title and is_private(title[1])):
                yield leaf
            continue
        text = leaf.plain
        bars = sum(node.text.count("||") for node in leaf.walk() if node.kind == "text")
        stray_callout = re.search(r"\[ ?! ?([\w -]{1,40})", text)
        cells = [cell.plain for cell in leaf.children] if leaf.kind == "row" else []
        if (
            in_spoiler
            or bars
            or _is_labelled(text.partition(":")[0])
            or any(_is_labelled(said.partition(":")[0]) for said in _later_lines(leaf))
            or has_private_tag(text)
            or (stray_callout and is_secret_callout(stray_callout[1]))
            or (cells and (is_private(cells[0]) or _SPOILER_IN_ROW.search(lines[leaf.lines[0]])))
        ):
            yield leaf
        in_spoiler ^= bars % 2 == 1


def _later_lines(leaf: Node) -> Iterator[str]:
    """Each that has a label, as the lines of a stat block do."""
    breaks = [at for at, span in enumerate(leaf.children) if span.kind == "break"]
    for start, end in zip(breaks, [*breaks[1:], len(leaf.children)], strict=False):
        if ":" in (said := Node("paragraph", leaf.children[start:end]).plain):
            yield said


def _is_only_a_label(text: str) -> bool:
    """Unlike "DM: he lies", which is the secret itself."""
    return is_private(text) and not re.search(r"[:\]]\s*\w", text)


def _introduced(blocks: Sequence[Node]) -> Iterator[Node]:
    """What follows a paragraph that says only "Secrets:", and a quote that opens with one."""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if following and block.kind == "paragraph" and _is_only_a_label(block.plain):
            yield following
        misspelt = block.kind == "quote" and _MISSPELT_CALLOUT.match(block.plain)
        if misspelt and is_secret_callout(misspelt[1]):
            yield block


def hidden_lines(root: Node, is_hidden: Callable[[Node], bool]) -> set[int]:
    """The lines of each hidden block, and of all that it heads or leaves with nothing to head."""
    gone: set[int] = set()

    def visit(node: Node) -> bool:
        if not is_hidden(node):
            if node.kind in LEAVES or not node.children:
                return False
            lost = visit_all(node.children)
            is_headed = node.kind in ("item", "callout", "table", "footnote")
            body = lost[1:] if node.kind in ("callout", "table") else lost
            if not (is_headed and lost[0]) and not (body and all(body)):
                return False
        gone.update(node.lines)
        return True

    def visit_all(blocks: Sequence[Node]) -> list[bool]:
        lost = [visit(block) for block in blocks]
        sections = list(_sections(blocks))
        for start, end in sections:
            if lost[start]:
                lost[start:end] = [True] * (end - start)
        for start, end in reversed(sections):
            lost[start] |= end > start + 1 and all(lost[start + 1 : end])
        for start, end in sections:
            if lost[start]:
                gone.update(range(blocks[start].lines.start, blocks[end - 1].lines.stop))
        return lost

    visit(root)
    return gone


def _sections(blocks: Sequence[Node]) -> list[tuple[int, int]]:
    """Where each heading stands, and where its section ends."""
    ends: dict[int, int] = {}
    opened: list[tuple[int, int]] = []
    for at, block in enumerate(blocks):
        if block.kind == "heading" and block.number:
            while opened and opened[-1][1] >= block.number:
                ends[opened.pop()[0]] = at
            opened.append((at, block.number))
            ends[at] = len(blocks)
    return list(ends.items())
