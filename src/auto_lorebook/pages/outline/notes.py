"""Fits a person's notes to the page that they stand on."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from auto_lorebook.lore.names import name_key, words
from auto_lorebook.pages.outline.model import NOTES, Outline, Section
from auto_lorebook.pages.outline.teller import Teller
from auto_lorebook.readers.notes.tree import Node
from auto_lorebook.wiki.view.seen import SeenEntity


def add_notes(page: Outline, teller: Teller, entity: SeenEntity, *, first: bool) -> None:
    """Call it last, since what the page already shows is left out. The highest heading is 1."""
    page.image = teller.canon.image(entity.id)
    if not (notes := teller.marks.notes(entity.id)):
        return
    shown = [*page.lead, *(block for section in page.sections for block in section.blocks)]
    lines = (line for block in shown for line in block.lines)
    told = {tuple(words("".join(span.text for span in line.spans))) for line in lines}
    blocks = [block for block in notes.tree.children if not _is_spare(block, told, page.image)]
    titles = set(map(name_key, (*entity.names, page.title, NOTES)))
    opening = next((block for block in blocks if block.plain), None)
    if opening and opening.kind == "heading" and name_key(opening.plain) in titles:
        blocks.remove(opening)
    if not blocks:
        return
    root = Node("notes", blocks, lines=notes.tree.lines)
    levels = sorted({node.number or 1 for node in root.walk() if node.kind == "heading"})
    page.notes = _ranked(root, levels)
    if all(section.title != NOTES for section in page.sections):
        page.sections.insert(0 if first else len(page.sections), Section(NOTES, []))


def _is_spare(block: Node, told: set[tuple[str, ...]], portrait: str | None) -> bool:
    if block.kind != "paragraph":
        return block.kind == "definition"
    pictures = {node.target for node in block.walk() if node.kind == "picture"}
    if pictures:
        others = (span for span in block.children if span.kind != "picture")
        return pictures == {portrait} and not any(span.plain for span in others)
    says_more = any(node.kind in ("web", "reference", "s") for node in block.walk())
    said = tuple(words(block.plain))
    return not says_more and (said in told if said else not block.plain)


def _ranked(node: Node, levels: list[int]) -> Node:
    if node.kind == "heading":
        return replace(node, number=levels.index(node.number or 1) + 1)
    if not node.lines or not levels:
        return node
    return replace(node, children=[_ranked(child, levels) for child in node.children])


def runs(blocks: Iterable[Node], within_secret: bool) -> Iterator[tuple[bool, list[Node]]]:
    """The blocks that stand in the text, in runs, each with whether it needs a mark of secrecy."""
    shown = (block for block in blocks if block.kind not in ("definition", "footnote"))
    for is_secret, run in groupby(shown, lambda block: block.secret and not within_secret):
        yield is_secret, list(run)


def footnotes(root: Node) -> dict[str, Node]:
    """By label. Of two with one label, the first counts."""
    found: dict[str, Node] = {}
    for node in root.walk():
        if node.kind == "footnote":
            found.setdefault(node.label, node)
    return found


def callout_title(callout: Node) -> list[Node]:
    """Without a title, it goes by its kind."""
    named = Node("text", text=callout.label.replace("-", " ").capitalize())
    return callout.children[0].children or [named]


def says_secret(spans: Iterable[Node]) -> bool:
    """Whether a label would only repeat how they start."""
    return words(" ".join(span.plain for span in spans))[:1] in (["secret"], ["secrets"])
