"""Tells whether a summary says again what a secret fact says. It compares words only."""

import math
from collections.abc import Callable

from auto_lorebook.lore.entity import Citation, Fact
from auto_lorebook.lore.names import Mention
from auto_lorebook.lore.wording import key_words
from auto_lorebook.wiki.redaction import overlaps

# How much of what a fact says, names aside, a sentence must hold to be retelling it.
_SHARE = 0.6


def retells(sentence: str, secret: Fact, mentions: Callable[[str], list[Mention]]) -> bool:
    quotes = [citation for citation in secret.citations if citation.raw_transcript_span]
    if overlaps(Citation(raw_transcript_span=sentence), quotes):
        return True
    named = mentions(secret.text)
    gist = key_words(secret.text) - key_words(" ".join(secret.text[a:b] for a, b, _ in named))
    if not gist or len(gist & key_words(sentence)) < math.ceil(_SHARE * len(gist)):
        return False
    # One word, such as "lover", is no secret until it stands beside the same names.
    return len(gist) > 1 or {m.target for m in named} <= {m.target for m in mentions(sentence)}
