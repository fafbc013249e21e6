"""What search finds for one message of a chat: much for a clear topic, little for small talk."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from auto_lorebook.lore.names import word_spans
from auto_lorebook.recall.documents import Hit
from auto_lorebook.recall.query import KINDS
from auto_lorebook.recall.search import Results, search
from auto_lorebook.recall.vocabulary import is_question
from auto_lorebook.wiki.view.canon import Canon

if TYPE_CHECKING:
    from auto_lorebook.recall.semantic import Semantic

Search = Callable[[Canon, str, "Semantic | None"], Results]

_LAST_WORDS, _LAST_CHARACTERS = 120, 4000
_MANY, SOME, _FEW = 25, 12, 4
# Grades of evidence. One rare word in common is never more than likely, since chance gives that.
_POSSIBLE, _LIKELY, _SURE = 0.15, 0.3, 0.52
# The same grades of likeness in meaning.
_NEAR_TOPIC, ON_TOPIC, _SURELY_ON_TOPIC = 0.33, 0.4, 0.5


def is_sure(hit: Hit) -> bool:
    return hit.evidence >= _SURE or hit.likeness >= _SURELY_ON_TOPIC


def lore_for(canon: Canon, message: str, semantic: "Semantic | None") -> Results:
    text = message[-_LAST_CHARACTERS:]
    if len(spans := word_spans(text)) > _LAST_WORDS:
        text = text[spans[-_LAST_WORDS][0] :]
    found = search(canon, text, KINDS, _MANY, semantic, is_talk=True)
    asks = is_question(text)
    hits = found.hits[: _how_many(found.hits[:5], asks)]
    # A question's answer is often in other words than its own, so it is given more rope.
    least = 0.01 if asks else max([_POSSIBLE, *(hit.evidence for hit in hits)]) / 2
    found.hits = [
        hit
        for hit in hits
        if hit.evidence >= (_SURE if hit.passage else least) or hit.likeness >= _NEAR_TOPIC
    ]
    return found


def _how_many(best: list[Hit], asks: bool) -> int:
    if any(map(is_sure, best)):
        return _MANY
    if any(hit.evidence >= _LIKELY or hit.likeness >= ON_TOPIC for hit in best):
        return _MANY if asks else _FEW
    is_possible = any(hit.evidence >= _POSSIBLE or hit.likeness >= _NEAR_TOPIC for hit in best)
    return SOME if asks and is_possible else 0
