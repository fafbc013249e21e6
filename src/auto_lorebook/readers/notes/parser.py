"""Parses Markdown as GitHub and Obsidian write it. Raw HTML is only text."""

import re
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from auto_lorebook.readers.notes.links import WIKILINK, is_picture
from auto_lorebook.readers.notes.tree import LINKS, MAX_DEPTH, MAX_PARAGRAPH, Node, TooMuchError

# They enclose the secret part of a line. Unicode keeps both for a program's own use.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
_MARKS = f"([{OPEN}{CLOSE}])"

_KINDS = {
    "bullet_list": "list",
    "ordered_list": "list",
    "list_item": "item",
    "blockquote": "quote",
    "footnote_reference": "footnote",
    "tr": "row",
    "th": "cell",
    "td": "cell",
    "hr": "rule",
    "code_block": "fence",
    "code_inline": "code",
    "text_special": "text",
    "softbreak": "wrap",
    "hardbreak": "break",
    "footnote_ref": "reference",
}
_CALLOUT = re.compile(r"\[!([^\]|\n]{1,40})[^\]\n]{0,40}\][-+]?[ \t]*(.*)\n?")
_TASK = re.compile(r"\[([ xX/-])\](?:\s+|$)")
_BLOCK_ID = re.compile(r"(?:^|\s)\^[A-Za-z0-9-]+$")
_WIDTH = re.compile(r"(?:^|\|)\s*(\d{1,4})(?:x\d{1,4})?$")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_ADDRESS = re.compile(r"""\b(https?://[^\s<>"]{0,2000}[^\s<>"'.,;:!?)\]])""")
_WRAPPED = range(60, 125)  # how long a wrapped line is
_LABELLED = re.compile(r"\*\*|[^:]{1,40}:(?!/)")
_HIGHLIGHT = re.compile(r"==(?=[^\s=])[^=\n]{1,1000}(?<!\s)==")


def _obsidian(state: StateInline, silent: bool) -> bool:
    """Wikilinks, embeds and highlights, and the one tag that a table's cell needs."""
    place = state.src, state.pos, state.posMax
    found = WIKILINK.match(*place) or _BREAK.match(*place) or _HIGHLIGHT.match(*place)
    if not found:
        return False
    if not silent and found.re is WIKILINK:
        token = state.push("embed" if found["embed"] else "wikilink", "", 0)
        token.meta = found.groupdict("")
    elif not silent and found.re is _BREAK:
        state.push("hardbreak", "br", 0)
    elif not silent:
        state.push("mark_open", "mark", 1)
        state.pos, state.posMax = found.start() + 2, found.end() - 2
        state.md.inline.tokenize(state)
        state.posMax = place[2]
        state.push("mark_close", "mark", -1)
    state.pos = found.end()
    return True


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        """Each output decides what a link may lead to, and shows the words of any other."""
        return True


@cache
def _parser() -> MarkdownIt:
    options = {"html": False, "inline_definitions": True, "store_labels": True}
    parser = _Parser("commonmark", options | {"maxNesting": 2 * MAX_DEPTH + 4})
    parser.enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    parser.inline.ruler.before("link", "obsidian", _obsidian)
    return parser


# A text is parsed again whenever a block is taken out of it, and most of it is as it was.
@lru_cache(maxsize=4)
def _blocks(text: str) -> tuple[list[Token], dict[str, Any]]:
    tokens: list[Token] = []
    env: dict[str, Any] = {}
    _parser().block.parse(text, _parser(), env, tokens)
    if any(token.level > 2 * MAX_DEPTH + 1 for token in tokens):
        raise TooMuchError(f"lists or quotes go more than {MAX_DEPTH} deep. Flatten them.")
    if any(token.type == "inline" and len(token.content) > MAX_PARAGRAPH for token in tokens):
        raise TooMuchError(f"a paragraph has more than {MAX_PARAGRAPH:,} characters. Split it.")
    return tokens, env


@lru_cache(maxsize=4096)
def _inline(content: str) -> list[Token]:
    """Where no link is defined elsewhere in the text."""
    return _parser().inline.parse(content, _parser(), {}, [])


def fences(text: str) -> list[range]:
    """The lines of each fenced block of code."""
    if "```" not in text and "~~~" not in text:
        return []
    return [range(*t.map) for t in _blocks(f"{text}\n")[0] if t.type == "fence" and t.map]


def parse(lines: Sequence[str], secret: Collection[int] = ()) -> Node:
    """`secret` are the lines to mark as such."""
    tokens, env = _blocks("\n".join(lines) + "\n")
    root = Node("notes", lines=range(len(lines)))
    _Builder(secret, env).add(root, tokens)
    return root


class _Builder:
    def __init__(self, secret: Collection[int], env: dict[str, Any]) -> None:
        self._secret, self._references = secret, env.get("references")

    def add(self, root: Node, tokens: Sequence[Token]) -> None:
        path = [root]
        for token in tokens:
            kind = token.type.removesuffix("_open").removesuffix("_close")
            if kind in ("thead", "tbody"):
                continue
            if token.nesting < 0:
                path.pop()
            elif kind == "inline":
                self._fill(path, token.content)
            else:
                node = self._node(_KINDS.get(kind, kind), token)
                path[-1].children.append(node)
                if token.nesting > 0:
                    path.append(node)
                if len(path) > 4 * MAX_DEPTH:
                    raise TooMuchError(f"emphasis goes more than {MAX_DEPTH} deep. Remove some.")

    def _node(self, kind: str, token: Token) -> Node:
        node = Node(kind, lines=range(*token.map) if token.map else range(0))
        node.secret = self._is_secret(node.lines)
        node.label = token.meta.get("id" if kind == "definition" else "label") or ""
        match kind:
            case "text" | "code":
                node.text = token.content
            case "wrap":
                node.text = " "
            case "fence":
                node.text, node.label = re.sub(_MARKS, "", token.content), token.info.strip()
                rows = enumerate(
                    token.content.split("\n"), node.lines.start + len(token.markup[:1])
                )
                node.secret |= any(OPEN in t or (t.strip() and n in self._secret) for n, t in rows)
            case "heading":
                node.number = int(token.tag[1])
            case "list" if token.tag == "ol":
                node.number = int(token.attrs.get("start", 1))
            case "cell":
                node.label = str(token.attrs.get("style", "")).removeprefix("text-align:")
            case "definition":
                node.target, node.title = token.meta["url"], token.meta["title"]
            case "link" | "image":
                node.target = str(token.attrs["href" if kind == "link" else "src"])
                node.title = str(token.attrs.get("title", ""))
                self.add(node, token.children or [])
            case "wikilink" | "embed":
                node.target, (_, _, heading) = token.meta["name"], token.meta["part"].partition("#")
                node.target = node.target.strip()
                name = node.target.rpartition("/")[2].removesuffix(".md").removesuffix(".notes")
                if kind == "embed" and is_picture(node.target):
                    name = heading = ""
                node.title = heading
                node.children = [Node("text", text=token.meta["label"].strip() or name or heading)]
        if kind == "image" or (kind == "embed" and is_picture(node.target)):
            caption = Node("text", node.children).plain
            if width := _WIDTH.search(caption):
                node.number, caption = int(width[1]), caption[: width.start()]
            # An editor may have put the file's name there.
            node.children = [Node("text", text="" if is_picture(caption) else caption)]
        return node

    def _is_secret(self, lines: range) -> bool:
        return bool(self._secret and lines) and all(line in self._secret for line in lines)

    def _fill(self, path: list[Node], content: str) -> None:
        parent, block = path[-2:]
        is_first = block.kind == "paragraph" and len(parent.children) == 1
        if is_first and parent.kind == "quote" and (callout := _CALLOUT.match(content)):
            parent.kind, parent.label = "callout", callout[1].strip().lower()
            title = Node("title", self._spans(callout[2]), lines=block.lines[:1])
            title.secret = self._is_secret(title.lines)
            content, block.lines = content[callout.end() :], block.lines[1:]
            block.secret = self._is_secret(block.lines)
            parent.children = [title, block] if content else [title]
        elif is_first and parent.kind == "item" and (task := _TASK.match(content)):
            parent.checked, content = task[1] in "xX", content[task.end() :]
        if block.kind == "paragraph" and self._secret and not block.secret:
            numbered = enumerate(content.split("\n"), block.lines.start)
            content = "\n".join(
                f"{OPEN}{t}{CLOSE}" if n in self._secret else t for n, t in numbered
            )
        content = re.sub(f"{CLOSE}(\\s+){OPEN}", r"\1", _with_breaks(content))
        block.children = self._spans(_BLOCK_ID.sub("", content))

    def _spans(self, content: str) -> list[Node]:
        holder = Node("paragraph")
        if self._references and "[" in content:
            env = {"references": self._references}
            self.add(holder, _parser().inline.parse(content, _parser(), env, []))
        else:
            self.add(holder, _inline(content))
        if OPEN in content:
            _enclose_secrets(holder, False)
        if "://" in content:
            _link_addresses(holder)
        return holder.children


def _with_breaks(paragraph: str) -> str:
    """A new line is a break, as in Obsidian, unless an editor has only wrapped the text there."""
    *lines, last = paragraph.split("\n")
    is_wrapped = any(len(line) in _WRAPPED and line[-1] not in ".!?" for line in lines)
    for at, following in enumerate([*lines, last][1:]):
        runs_on = is_wrapped and len(lines[at]) in _WRAPPED and not _LABELLED.match(following)
        if not (runs_on or lines[at].endswith("\\")):
            lines[at] += "  "
    return "\n".join([*lines, last])


def _link_addresses(parent: Node) -> None:
    """An address that stands bare in the text is a link too."""
    spans, parent.children = parent.children, []
    for kind, run in groupby(spans, lambda span: span.kind):
        if kind != "text":
            parent.children += (others := list(run))
            for span in others if kind not in LINKS else ():
                _link_addresses(span)
            continue
        for at, piece in enumerate(_ADDRESS.split("".join(span.text for span in run))):
            text = Node("text", text=piece)
            parent.children.append(Node("link", [text], target=piece) if at % 2 else text)


def _enclose_secrets(parent: Node, is_open: bool) -> bool:
    """Puts what stands between `OPEN` and `CLOSE` into `secret` spans."""
    spans, parent.children = parent.children, []
    for span in spans:
        for piece in re.split(_MARKS, span.text) if span.text else [""]:
            if piece in (OPEN, CLOSE):
                is_open = piece == OPEN
            elif piece or not span.text:
                node = Node(span.kind, text=piece) if span.text else span
                if is_open and [last.kind for last in parent.children[-1:]] != ["secret"]:
                    parent.children.append(Node("secret"))
                (parent.children[-1] if is_open else parent).children.append(node)
                if any(OPEN in n.text or CLOSE in n.text for n in node.walk()):
                    is_open = _enclose_secrets(node, is_open)
    return is_open
