"""The words of a Markdown or Obsidian note, line by line, with its secrets marked."""

import re
from collections.abc import Iterator, Sequence

from auto_lorebook.lore.privacy import is_secret_callout
from auto_lorebook.readers.inline import plain_words
from auto_lorebook.readers.lines import Line, collapse, outline
from auto_lorebook.readers.source_file import SourceFile

# Marks that speech does not produce by accident, and marks that it sometimes does.
_SURE_SIGN = re.compile(r"^#{1,6} \S|^```|^> ?\[!\w|^%%|%%[^%]++%%|<!--")
_LIKELY_SIGN = re.compile(r"\[\[[^\W\d]|\]\(http|\*\*[^\W_][^*]*+\*\*")
_KEY = re.compile(r"[\w\"'][^:]{0,80}:(?: |$)")
_QUOTES = re.compile(r"(?:(?:[-*+] )?> ?){0,20}")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_CALLOUT = re.compile(r"\[!([\w-]{1,40})[^\]]{0,40}\][-+]? ?")
_COMMENT = re.compile(r"(`%%`|`<!--`|%%|<!--|-->)")
_COMMENT_ENDS = {"%%": "%%", "<!--": "-->"}
_HEADING = re.compile(r"#{1,6}(?: |$)")
_ITEM = re.compile(r"(?:[-*+]|\d{1,3}[.)]) (?:\[[ xX]\] )?")
_RULE = re.compile(r"[-=*_|: ]+")
_UNDERLINE = re.compile(r"={2,}|-{2,}")
_LINK_TARGET = re.compile(r"\[[^\]^]{1,100}\]: \S*[/.]\w\S*$")


def looks_marked_up(lines: Sequence[str]) -> bool:
    if front_matter_length(lines) or any(map(_SURE_SIGN.search, lines)):
        return True
    return sum(bool(_LIKELY_SIGN.search(line)) for line in lines) * 20 > len(lines)


def may_hide_secrets(text: str) -> bool:
    """A note with these marks must be read as Markdown, whatever else it resembles."""
    return any(mark in text for mark in ("%%", "<!--", "[!"))


def marked_up_lines(file: SourceFile) -> list[Line]:
    """The note's lines without their markup. Also sets the file's title and outline."""
    scanner = scan(file.lines)
    for line, problem in scanner.unclosed():
        file.warn(problem, line)
    file.title = _front_matter_title(file.lines) or scanner.title
    file.outline = outline(scanner.lines)
    return scanner.lines


def scan(lines: Sequence[str]) -> "Scanner":
    scanner = Scanner()
    skipped = front_matter_length(lines)
    for number, raw in enumerate(lines[skipped:], skipped + 1):
        scanner.feed(number, collapse(raw))
    return scanner


def front_matter_length(lines: Sequence[str]) -> int:
    if len(lines) < 3 or lines[0].strip() != "---":
        return 0
    ends = (n for n, line in enumerate(lines, 1) if n > 1 and line.rstrip() in ("---", "..."))
    end = next(ends, 0)
    first = next((line for line in lines[1:end] if line.strip() and line[0] != "#"), "")
    return end if _KEY.match(first) else 0


def _front_matter_title(lines: Sequence[str]) -> str | None:
    for line in lines[: front_matter_length(lines)]:
        if line.lower().startswith("title:"):
            return collapse(line[6:]).strip("\"'|>") or None
    return None


class Scanner:
    """Follows what spans lines: fences, comments and callouts."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.title: str | None = None
        self._opens = True
        self._fence = self._comment_end = ""
        self._opened_at = self._depth = self._fence_depth = self._secret_depth = 0

    def feed(self, number: int, text: str) -> None:
        quotes = _QUOTES.match(text)
        depth, body = (quotes[0].count(">"), text[quotes.end() :]) if quotes else (0, text)
        if self._skips_code(number, body, depth):
            self._opens = True
            return
        # An unmarked line straight after a quoted one still belongs to the quote.
        if depth < self._secret_depth and (not body or _HEADING.match(body) or _ITEM.match(body)):
            self._secret_depth = 0
        self._opens |= depth > self._depth
        self._depth = depth
        if depth and (callout := _CALLOUT.match(body)):
            self._open_callout(number, callout[1], body[callout.end() :])
        elif not body or _RULE.fullmatch(body) or _LINK_TARGET.match(body):
            self._end_paragraph(body)
        else:
            self._add_block(number, body)

    def unclosed(self) -> Iterator[tuple[int, str]]:
        if self._fence and not self._fence_depth:
            yield self._opened_at, "this code fence is never closed, so the rest is left out."
        if self._comment_end:
            yield self._opened_at, "this comment is never closed, so the rest is secret."

    def _skips_code(self, number: int, body: str, depth: int) -> bool:
        if self._fence and depth >= self._fence_depth:
            if body.startswith(self._fence) and not body.strip(self._fence[0]):
                self._fence = ""
            return True
        fence = None if self._comment_end else _FENCE.match(body)
        self._fence = fence[0] if fence else ""
        if fence:
            self._opened_at, self._fence_depth = number, depth
        return bool(fence)

    def _open_callout(self, number: int, kind: str, title: str) -> None:
        if not self._secret_depth and is_secret_callout(kind):
            self._secret_depth = self._depth
        self._opens = True
        self._add(number, title)
        self._opens = True

    def _end_paragraph(self, rule: str) -> None:
        if not self._opens and _UNDERLINE.fullmatch(rule) and self.lines[-1].opens:
            self.lines[-1].heading = True
            self.lines[-1].level = 1 if rule[0] == "=" else 2
        self._opens = True

    def _add_block(self, number: int, body: str) -> None:
        if heading := _HEADING.match(body):
            words = body[heading.end() :]
            bare = words.rstrip("#")
            self._add(number, bare if bare.endswith(" ") else words, level=heading[0].count("#"))
            self._opens = True
        elif item := _ITEM.match(body):
            self._opens = True
            self._add(number, body[item.end() :])
        else:
            self._opens |= body.startswith("|")
            self._add(number, body.strip("|"))

    def _add(self, number: int, text: str, level: int = 0) -> None:
        for piece, commented in self._split_comments(number, text):
            if words := plain_words(piece):
                secret = commented or self._secret_depth > 0
                self.lines.append(Line(number, words, self._opens, level > 0, secret, level=level))
                self._opens = False
                if level == 1 and not secret:
                    self.title = self.title or words

    def _split_comments(self, number: int, text: str) -> Iterator[tuple[str, bool]]:
        held: list[str] = []
        for piece in _COMMENT.split(text):
            ends = bool(piece) and piece == self._comment_end
            if ends or (not self._comment_end and piece in _COMMENT_ENDS):
                yield "".join(held), ends
                held = []
                self._comment_end = "" if ends else _COMMENT_ENDS[piece]
                self._opened_at = number
            else:
                held.append(piece)
        yield "".join(held), bool(self._comment_end)
