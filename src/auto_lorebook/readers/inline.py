"""One line of Markdown as a reader sees it: links by their shown words, and no emphasis."""

import html
import re

from auto_lorebook.lore import markdown
from auto_lorebook.readers.lines import collapse

# Every span stops at the next opening mark, so a line of unclosed ones is read in linear time.
_EMBED = re.compile(r"!\[\[[^\[\]]*+\]\]|!\[[^\[\]]*+\]\([^()]*+\)|\[\^\w{1,20}\]:?")
_WIKI_LINK = re.compile(r"\[\[([^\[\]]++)\]\]")
_LINK = re.compile(r"\[([^\[\]]*+)\]\((?>(?:[^()]|\([^()]*+\))*)\)")
_BREAK = re.compile(r"</?(?:br|p|div|details|summary) ?/?>", re.IGNORECASE)
_TAG = re.compile(r"</?(?:[abiu]|em|strong|span|mark|sub|sup)(?: \w+=[^<>]*+)?>", re.IGNORECASE)
_STRONG = re.compile(r"(?<!\\)\*{2,3}(?=\S)|(?<=[^\s\\])\*{2,3}")
# Struck-out text keeps its `~~`: without the marks it would read as true.
_SPANS = (
    re.compile(r"(?<![\w\\])\*(?! )([^*]++)(?<![ \\])\*"),
    re.compile(r"(?<![\w\\])_{1,3}(?! )([^_]++)(?<![ \\])_{1,3}(?!\w)"),
    re.compile(r"==(?! )([^=]++)=="),
    re.compile(r"`([^`]++)`"),
)
_ENTITY = re.compile(r"&#?\w{1,10};")
_ANY_MARK = re.compile(r"[\[<*_=`\\&]")


def plain_words(text: str) -> str:
    if not _ANY_MARK.search(text):
        return collapse(text)
    text = _LINK.sub(r"\1", _WIKI_LINK.sub(_shown, _EMBED.sub("", text)))
    text = _STRONG.sub("", _TAG.sub("", _BREAK.sub(" ", text)))
    for span in _SPANS:
        text = span.sub(r"\1", text)
    return collapse(unescape(markdown.unescape(text)))


def unescape(text: str) -> str:
    """Only entities with their semicolon, so that `R&D&copy` stays as it is."""
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text)


def _shown(link: re.Match[str]) -> str:
    target, _, alias = link[1].partition("|")
    note, _, section = target.partition("#")
    return alias or note.rpartition("/")[2] or section
