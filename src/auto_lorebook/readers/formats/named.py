"""Text with only a name above each speech, bare or as `[Mira]`."""

import re
from collections import Counter
from collections.abc import Sequence

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.headings import chapter_name
from auto_lorebook.readers.labels import split_label
from auto_lorebook.readers.lines import Line, plain_lines
from auto_lorebook.readers.markup import looks_marked_up
from auto_lorebook.readers.posts import Post, gather, post_turns
from auto_lorebook.readers.source_file import SourceFile

_BRACKETED = re.compile(r"[\[【<]([^\[\]<>]{1,60})[\]】>]")
_BARE = re.compile(r"(?![-+•>])[^:：,]{1,40}(?<![.!?…。！？\"”;])")
# Sounds, the parts of a song and the fields of a note recur as names do.
_NOT_A_NAME = re.compile(
    r"(?:music|applause|laughter|laughs|silence|inaudible|crosstalk|verse|chorus|bridge|intro|outro"
    r"|refrain|appearance|personality|background|history|goals?|motivations?|secrets?|traits"
    r"|actions|reactions|overview|hooks?|question|pros|cons|read.aloud|development|tactics)"
    r"(?: \d+)?",
    re.IGNORECASE,
)
_AT_THE_TABLE = re.compile(
    r"[gd]m|mj|sl|(?:game|dungeon) ?master|keeper|narrator|speaker[ _]?\w{1,2}", re.IGNORECASE
)
_TALK = re.compile(
    r"[?？!！私我僕]|\b(?:I|we|you|je|nous|tu|vous|ich|wir|du|ihr|yo|eu|io|ik|я|мы|ты)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?…。！？][\"”»)*|]{0,3}$")


def recognises(file: SourceFile) -> bool:
    lines = list(plain_lines(file.sample))
    heads = _heads(lines)
    posts = gather(lines, heads)[1:]
    counts = Counter(post.speaker or "" for post in posts)
    recurring = sum(count for count in counts.values() if count > 1)
    if len(counts) < 2 or recurring * 2 < len(posts) or len(posts) * 8 < len(lines):
        return False
    if looks_marked_up(file.sample) or any(mark in file.text for mark in ("%%", "[!")):
        return False
    # In notes, each run of fields stands under a title of its own.
    titled = sum(len(post.body) > 1 and _is_title(post.body[-1]) for post in posts)
    if (titled + sum(not post.body for post in posts)) * 10 > len(posts):
        return False
    said = [" ".join(line.text for line in post.body) for post in posts]
    if any(map(_AT_THE_TABLE.fullmatch, counts)):
        return True
    if any(
        head and _BRACKETED.fullmatch(line.text) for line, head in zip(lines, heads, strict=True)
    ):
        return sum("=" in words for words in said) * 2 < len(said)  # else they are settings
    ended = sum(bool(_SENTENCE_END.search(words)) for words in said)
    return sum(bool(_TALK.search(words)) for words in said) * 5 >= len(said) <= ended * 2


def read(file: SourceFile) -> list[Turn]:
    lines = list(plain_lines(file.lines))
    return post_turns(file, gather(lines, _heads(lines)))


def _heads(lines: Sequence[Line]) -> list[Post | None]:
    bracketed = [
        _name(found[1]) if (found := _BRACKETED.fullmatch(x.text)) else None for x in lines
    ]
    bare = _bare_names(lines)
    names = bracketed if sum(map(bool, bracketed)) * 2 >= sum(map(bool, bare)) else bare
    return [Post(name) if name else None for name in names]


def _bare_names(lines: Sequence[Line]) -> list[str | None]:
    shaped = [_name(line.text) if _BARE.fullmatch(line.text) else None for line in lines]
    counts = Counter(filter(None, shaped))
    apart = sum(line.opens for line in lines) * 5 > len(lines)
    names: list[str | None] = []
    for line, name, below in zip(lines, shaped, [*lines[1:], None], strict=False):
        # A short line straight under a name is what that person says.
        if not name or not below or (names and names[-1]) or (apart and not line.opens):
            names.append(None)
        else:
            is_guest = apart and not below.opens and name[0].isupper() and counts[below.text] < 2
            names.append(name if counts[name] > 1 or is_guest else None)
    return names


def _name(text: str) -> str | None:
    found = split_label(f"{text}:")
    if not found or found.words or _NOT_A_NAME.fullmatch(found.label) or chapter_name(text):
        return None
    return found.label


def _is_title(line: Line) -> bool:
    return line.opens and bool(_BARE.fullmatch(line.text))
