"""Chats saved as text: each message is a line that says who posted it, and the lines below."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.chat_words import chat_words
from auto_lorebook.readers.lines import Line, paragraphs
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.speeches import with_ends


@dataclass(slots=True)
class Post:
    speaker: str | None = None
    start: float | None = None
    words: str = ""  # those on the heading's own line
    secret: bool = False
    body: list[Line] = field(default_factory=list)


def gather(lines: Sequence[Line], heads: Sequence[Post | None]) -> list[Post]:
    """`heads` has a post for each line that opens one. The first post holds what precedes them."""
    posts = [Post()]
    for line, head in zip(lines, heads, strict=True):
        if head:
            posts.append(head)
        if not head or head.words:
            text = head.words if head else line.text
            posts[-1].body.append(replace(line, text=text, opens=line.opens or len(posts) == 1))
    return posts


def post_turns(file: SourceFile, posts: Iterable[Post]) -> list[Turn]:
    return with_ends([turn for post in posts for turn in _turns(file, post) if turn.text])


def _turns(file: SourceFile, post: Post) -> Iterator[Turn]:
    if not post.body:
        return
    words, hidden = chat_words("\n".join(line.text for line in post.body), file.name)
    parts = paragraphs(post.body)
    # A spoiler may span paragraphs, so a message that has one stays whole.
    if hidden or len(parts) == 1:
        lines = post.body[0].number, post.body[-1].number
        yield Turn(words, post.speaker, post.start, None, *lines, secret=post.secret or hidden)
        return
    for part in parts:
        text = chat_words(part.text, file.name)[0]
        yield replace(part, text=text, speaker=post.speaker, start=post.start, secret=post.secret)


def warn_of_direct_messages(file: SourceFile) -> None:
    file.warn("these are direct messages, so what is proposed from them is secret.")
