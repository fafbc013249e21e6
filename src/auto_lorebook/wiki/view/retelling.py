"""Tells whether a summary says again what a secret fact says. It compares words only."""

import math
from collections.abc import Callable

from auto_lorebook.lore.entity import Citation, Fact
from auto_lorebook.lore.names import Mention, words
from auto_lorebook.lore.wording import is_common, stem
from auto_lorebook.wiki.view.redaction import overlaps

# How much of what a fact says, names aside, a sentence must hold to be retelling it.
_SHARE = 0.6


def _gist(text: str) -> set[str]:
    return {stem(word)[:5] for word in words(text) if not is_common(word)}


def retells(sentence: str, secret: Fact, mentions: Callable[[str], list[Mention]]) -> bool:
    quotes = [citation for citation in secret.citations if citation.raw_transcript_span]
    if overlaps(Citation(raw_transcript_span=sentence), quotes):
        return True
    said, named = _gist(sentence), mentions(secret.text)
    names = [_gist(secret.text[start:end]) for start, end, _ in named]
    gist = _gist(secret.text).difference(*names)
    if not gist or len(gist & said) < math.ceil(_SHARE * len(gist)):
        return False
    # One word, such as "lover", is no secret until it stands beside the same people.
    there = {mention.target for mention in mentions(sentence)}
    return len(gist) > 1 or all(
        m.target in there or n & said for m, n in zip(named, names, strict=True)
    )
