"""One file of notes, from which blocks can be taken without reformatting the rest."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from auto_lorebook.readers.markup import front_matter_length
from auto_lorebook.readers.notes.comments import split_lines
from auto_lorebook.readers.notes.parser import CLOSE, OPEN, parse
from auto_lorebook.readers.notes.secrets import (
    has_secret_properties,
    hidden_lines,
    is_tagged_secret,
    marked_blocks,
)
from auto_lorebook.readers.notes.tree import (
    MAX_BYTES,
    MAX_LINES,
    MAX_MARKUP,
    Node,
    Paragraph,
    TooMuchError,
)

Judge = Callable[[Node, str], bool]  # whether a block with this source is hidden
_MAX_ROUNDS = 12
_REFERENCE = re.compile(r"\[\^([^\]\s]{1,200})\](?!:)|(?<=\S)\[\^([^\]\s]{1,200})\]")


class Excerpt:
    """Some of a file's lines, by their numbers from 0."""

    def __init__(self, lines: Mapping[int, str]) -> None:
        self.lines = lines
        self._numbers, self._texts = list(lines), list(lines.values())

    @cached_property
    def tree(self) -> Node:
        return parse(self._texts)

    @property
    def markdown(self) -> str:
        """Where lines were taken out, no gap shows."""
        kept: list[str] = []
        for at, (number, text) in enumerate(self.lines.items()):
            follows_cut = at > 0 and self._numbers[at - 1] != number - 1
            if text.strip("> \t") or not follows_cut or (kept and kept[-1].strip("> \t")):
                kept.append(text)
            elif kept and not text.strip():
                kept[-1] = text
        text = "\n".join(kept).strip("\n")
        return f"{text}\n" if text.strip() else ""

    def _less(self, gone: set[int]) -> "Excerpt":
        # A list takes in the blank line after it, which must stay to part what is left.
        texts = self._texts
        gone = {at for at in gone if at + 1 in gone or texts[at].strip() or at + 1 == len(texts)}
        kept = (line for at, line in enumerate(self.lines.items()) if at not in gone)
        return Excerpt(dict(kept)) if gone else self

    def without_marked(self) -> "Excerpt":
        if is_tagged_secret(self.tree):
            return Excerpt({})
        marked = set(map(id, marked_blocks(self.tree, self._texts)))
        return self._less(hidden_lines(self.tree, lambda node: id(node) in marked))

    def without(self, is_hidden: Judge) -> "Excerpt":
        """What is left may read differently, so it is judged again until nothing more goes."""
        excerpt = self
        for _ in range(_MAX_ROUNDS):
            shorter = excerpt._less(excerpt._hidden(is_hidden))
            if shorter is excerpt:
                return excerpt._without_loose_references()
            excerpt = shorter
        raise TooMuchError("footnotes refer to each other in too long a chain. Join some of them.")

    def _hidden(self, is_hidden: Judge) -> set[int]:
        spans = [node for node in self.tree.walk() if not node.lines and node.label]
        used = {(node.kind == "reference", node.label) for node in spans}
        leaves = set(map(id, self.tree.leaves()))

        def goes(node: Node) -> bool:
            is_footnote = node.kind == "footnote"
            if (is_footnote or node.kind == "definition") and (is_footnote, node.label) not in used:
                return True  # what referred to it may have been hidden
            source = "\n".join(self._texts[node.lines.start : node.lines.stop])
            return id(node) in leaves and is_hidden(node, source)

        return hidden_lines(self.tree, goes)

    def _without_loose_references(self) -> "Excerpt":
        defined = {node.label for node in self.tree.walk() if node.kind == "footnote"}
        loose = {n.label for n in self.tree.walk() if n.kind == "reference"} - defined
        if not loose:
            return self

        def kept(found: re.Match[str]) -> str:
            return "" if (found[1] or found[2]) in loose else found[0]

        return Excerpt({number: _REFERENCE.sub(kept, text) for number, text in self.lines.items()})


def _refuse_too_much(text: str, lines: list[str]) -> None:
    """Before any parsing, whose cost these bound."""
    remedy = "Move a part to another entity."
    if len(text) > MAX_BYTES or len(lines) > MAX_LINES:
        raise TooMuchError(
            f"these notes are over {MAX_BYTES // 1000} kB or {MAX_LINES:,} lines. {remedy}"
        )
    markup, columns = sum(map(text.count, "[*_`<>%~=&\\")), 0
    for line in lines:  # a short row is filled out to its table's width
        if not line.strip():
            columns = 0
        elif "-" in line and not line.strip("|-:> \t"):
            columns = max(columns, line.count("|"))
        markup += columns
    if markup > MAX_MARKUP:
        raise TooMuchError(f"these notes have over {MAX_MARKUP:,} marks and table cells. {remedy}")


class NotesText:
    """Raises `TooMuchError`, here or later, for a text that is past a limit."""

    def __init__(self, text: str) -> None:
        lines = re.sub(f"[\0{OPEN}{CLOSE}]", "\ufffd", text.removeprefix("\ufeff"))
        self._all = re.split(r"\r\n?|\n", lines)
        _refuse_too_much(text, self._all)
        blank = next((at for at, line in enumerate(self._all) if line.strip()), 0)
        front = front_matter_length(self._all[blank:])
        self._start = blank + front
        is_unclosed = not front and re.match(r"---\s*\n[\w-]+:", "\n".join(self._all[blank:][:2]))
        self.is_secret = bool(is_unclosed) or has_secret_properties(self._all[blank : self._start])
        self._lines = list(split_lines("\n".join(self._all[self._start :]), self._start))

    @cached_property
    def whole(self) -> Excerpt:
        """With the words of its comments, and without their marks or its front matter."""
        return Excerpt({line.number: line.marked for line in self._lines})

    @cached_property
    def public(self) -> Excerpt:
        """Without all that is marked as secret."""
        if self.is_secret:
            return Excerpt({})
        return self.unmarked.without(lambda *_: False)

    @cached_property
    def unmarked(self) -> Excerpt:
        """Without what its body marks, but with footnotes that nothing refers to."""
        uncommented = Excerpt({n: public for n, public, _ in self._lines if public is not None})
        return uncommented.without_marked()

    def as_written(self, excerpt: Excerpt) -> str:
        """The file's own text, less the lines that an excerpt of `whole` lacks.

        A comment's marks stay, or its other lines would no longer be secret.
        """
        lines = dict(enumerate(self._all[: self._start]))
        for number, _, marked in self._lines:
            written = self._all[number]
            if number in excerpt.lines:
                lines[number] = written if marked != written else excerpt.lines[number]
            elif marked != written and (marks := re.findall("%%|<!--|-->", written)):
                lines[number] = " ".join(marks)
        return Excerpt(lines).markdown

    def marked_tree(self, excerpt: Excerpt, public: Excerpt) -> Node:
        """An excerpt of `whole`, in which all that `public` lacks is marked as secret."""
        texts = list(excerpt.lines.values())
        secret = {at for at, number in enumerate(excerpt.lines) if number not in public.lines}
        if not secret:
            return excerpt.tree
        for at in secret:
            texts[at] = texts[at].replace(OPEN, "").replace(CLOSE, "")
        # A blank line belongs to whatever block it stands in.
        secret.update(at for at, text in enumerate(texts) if not text.strip("> \t"))
        return parse(texts, secret)


def paragraphs(root: Node) -> Iterator[Paragraph]:
    """A block with a secret in it gives its open words, and then the secret."""
    tasks = {id(n.children[0]): n.checked for n in root.walk() if n.checked is not None}
    for leaf in root.leaves():
        secrets = [node.plain for node in leaf.walk() if node.kind == "secret"]
        text = (_open_part(leaf) if secrets else leaf).plain
        if id(leaf) in tasks:
            text = f"[{'x' if tasks[id(leaf)] else ' '}] {text}"
        if text:
            yield Paragraph(text.replace(OPEN, "").replace(CLOSE, ""), leaf.secret or OPEN in text)
        yield from (Paragraph(secret, True) for secret in secrets if secret)


def _open_part(node: Node) -> Node:
    children = [_open_part(child) for child in node.children if child.kind != "secret"]
    return Node(node.kind, children, node.text)
