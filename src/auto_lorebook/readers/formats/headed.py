"""Text with a name and a time at the head of each speech, in whichever order and date form.

DiscordChatExporter writes `[3/1/2025 7:04 PM] Mira`, and text taken out of Teams has
`Mira Vale   0:04Varn fell.`
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from auto_lorebook.lore.transcript import Turn, parse_clock
from auto_lorebook.readers.formats import foundry, otter
from auto_lorebook.readers.lines import Line, plain_lines
from auto_lorebook.readers.markup import front_matter_length
from auto_lorebook.readers.posts import Post, gather, post_turns, warn_of_direct_messages
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.speeches import CLOCK, mostly_rising

_STAMP = r"(?P<stamp>[^\[\]()]{4,60})"
_NAME = r"(?P<name>[^\s:：](?:[^:：]{0,78}))"
_STAMP_FIRST = re.compile(rf"\[{_STAMP}\] (?P<name>.{{1,100}})")
_NAME_FIRST = re.compile(rf"{_NAME} [\[(]{_STAMP}[\])]")
_PASTED = re.compile(rf"{_NAME} [—–] {_STAMP}")
_ONE_LINE = re.compile(rf"\[?{_STAMP}(?:\]| -) {_NAME}: (?P<words>.+)")
_GLUED = re.compile(rf"([^:]{{1,80}}?) ({CLOCK})(?![:.,]\d|:| ?(?:[ap]\.?m|[AP]\.?M)\b) ?(.*)")
_WIDE_GAP = re.compile(r"\S(?:\s\s|\t)\s{0,8}\d{1,3}:\d\d\S* ?\S|:\d\d[^\s\d:.,)\]-]")
_TIME_OF_DAY = re.compile(r"\d(?:[:.h时時]| h )\d\d")
_DATE = re.compile(r"\d{1,4}[./-] ?\w{1,9}[./-] ?\d{1,4}|\d{4}")
_ELAPSED = re.compile(rf"{CLOCK}(?:[.,][0-9]{{1,3}})?")
_AFTER_NAME = re.compile(r"(?:#\d{4})?(?: \(pinned\))?$")
_RULE = re.compile(r"={20,}|-{20,}")
_PREAMBLE = re.compile(r"\s*={20,}\s*\nGuild: ?(.*)\n\s*Channel: ?(.*)")
_SECTION = re.compile(r"\{(Attachments|Reactions|Stickers|Embed|Forwarded Message)\}")
_NOTICE = re.compile(
    r"Exported [\d,. ]+ message\(s\)|Pinned a message\.|Joined the server\.|Started a thread\."
    r"|https?://\S+|.{1,80} (?:started|stopped) transcription"
)

_Style = Callable[[str], Post | None]


def recognises(file: SourceFile) -> bool:
    if _PREAMBLE.match(file.text):
        return True
    # A diary may date its entries in the same way, and only Markdown's reader knows its secrets.
    if front_matter_length(file.sample) or any(mark in file.text for mark in ("%%", "[!")):
        return False
    lines = list(plain_lines(file.sample))
    style = _style(lines)
    heads = [style(line.text) for line in lines]
    posts = [head for head in heads if head]
    names = [post.speaker for post in posts]
    if len(posts) < 2 or len(posts) * 12 < len(lines) or any(map(_is_heading, names)):
        return False
    if not mostly_rising([post.start for post in posts if post.start is not None]):
        return False
    if style is _glued:
        glued = sum(bool(_WIDE_GAP.search(row)) for row in file.sample)
        return min(glued, sum(bool(post.words) for post in posts)) * 2 > len(posts)
    # In a list of times, no words come between them.
    spoken = sum(
        bool(head and (head.words or not below)) for head, below in pairwise([*heads, None])
    )
    is_talk = spoken * 3 > len(posts) * 2 and 1 < len(set(names)) <= len(names) * 3 / 4
    # A chronicle has dates beside its names too, but no times of day.
    clocked = sum(bool(_TIME_OF_DAY.search(x.text)) for x, h in zip(lines, heads, strict=True) if h)
    is_talk = is_talk and clocked * 2 > len(posts)
    sectioned = any(_SECTION.fullmatch(line.text) for line in lines)
    return sectioned or (is_talk and not foundry.recognises(file))


def read(file: SourceFile) -> list[Turn]:
    lines = list(plain_lines(file.lines))
    preamble = _PREAMBLE.match(file.text)
    style = _style(lines, (_stamp_first, _name_first)) if preamble else _style(lines)
    posts = gather(lines, [style(line.text) for line in lines])
    is_direct = False
    if preamble:
        file.title = f"{preamble[1].strip()} #{preamble[2].strip()}"
        posts = posts[1:]
        if is_direct := preamble[1].strip() == "Direct Messages":
            warn_of_direct_messages(file)
    elif any(line.text == "-" * 27 for line in lines):
        file.warn(foundry.UNMARKED_WHISPERS)
    for post in posts:
        post.body, post.secret = list(_said(post.body)), is_direct
        post.start = None if preamble else post.start
    return post_turns(file, posts)


def _style(lines: Sequence[Line], styles: Sequence[_Style] = ()) -> _Style:
    """A file keeps to one style, so a line of speech that resembles another is left alone."""
    texts = [line.text for line in lines[:2000] if any(map(str.isdigit, line.text[:100]))]
    styles = styles or (_one_line, _stamp_first, _name_first, _pasted, _glued)
    return max(styles, key=lambda style: sum(bool(style(text)) for text in texts))


def _is_heading(name: str | None) -> bool:
    return bool(name and name.startswith(("# ", "## ", "### ", "- ", "* ")))


def _stamp_first(text: str) -> Post | None:
    post = _stamped(_STAMP_FIRST.fullmatch(text))
    is_script = post and post.speaker and (": " in post.speaker or post.speaker.endswith(":"))
    return None if is_script else post


def _name_first(text: str) -> Post | None:
    return _stamped(_NAME_FIRST.fullmatch(text))


def _pasted(text: str) -> Post | None:
    found = _PASTED.fullmatch(text)
    return _stamped(found) if found and ":" in found["stamp"] else None


def _one_line(text: str) -> Post | None:
    found = _ONE_LINE.fullmatch(text)
    if not found or not (_DATE.search(found["stamp"]) and _TIME_OF_DAY.search(found["stamp"])):
        return None
    return Post(found["name"].strip(), words=found["words"])


def _stamped(found: re.Match[str] | None) -> Post | None:
    if not found or not (_TIME_OF_DAY.search(found["stamp"]) or _DATE.search(found["stamp"])):
        return None
    start = parse_clock(found["stamp"]) if _ELAPSED.fullmatch(found["stamp"]) else None
    return Post(_AFTER_NAME.sub("", found["name"]).strip() or None, start)


def _glued(text: str) -> Post | None:
    found = _GLUED.fullmatch(text)
    head = otter.head(f"{found[1]} {found[2]}") if found else None
    return Post(head.speaker, head.start, found[3]) if found and head else None


def _said(body: Sequence[Line]) -> Iterator[Line]:
    """Without the lists of reactions and files under a message. What a bot embeds stays."""
    skipping = False
    for line in body:
        if section := _SECTION.fullmatch(line.text):
            skipping = section[1] in ("Attachments", "Reactions", "Stickers")
        elif not (skipping or _RULE.fullmatch(line.text) or _NOTICE.fullmatch(line.text)):
            yield line
