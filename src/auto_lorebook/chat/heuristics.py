"""Picks the sentences of a turn that are worth remembering, with no model."""

import re

from auto_lorebook.chat.notes import Kind, Note
from auto_lorebook.lore.wording import key_words, particulars
from auto_lorebook.wiki.view.canon import Canon

_PER_TURN = 3
_LONGEST = 300
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[.!?][\"”*])\s+|(?<=[。！？])|\n")
_PREFERENCE = re.compile(
    r"\b(I|we)('d|’d| would| really| don['’]t| do not| much)* (prefer|like|love|hate|dislike|enjoy"
    r"|rather|can['’]t stand)\b|\bmy favou?rite\b|\bcall me\b"
    r"|\bplease (never|always|don['’]t|keep|no)\b",
    re.IGNORECASE,
)
_PERSONAL = re.compile(
    r"\b(I|we)(['’](m|ve|re)| am| are| was| were| have| own| owe| live| carry| promised?| swore)\b"
    r"|\b(my|our) [\w' ]{2,30} (is|are|was|were|has)\b|\bremember\b",
    re.IGNORECASE,
)


def worth_keeping(canon: Canon, turn: Note) -> list[tuple[Kind, str]]:
    sentences = (sentence.strip(' *"“”\t') for sentence in _SENTENCE_END.split(turn.text))
    judged = [(kind, s) for s in sentences if (kind := _kind(canon, s, turn.role != "assistant"))]
    return sorted(judged, key=lambda pair: pair[0] != "preference")[:_PER_TURN]


def _kind(canon: Canon, sentence: str, is_user: bool) -> Kind | None:
    size = len(key_words(sentence))
    if sentence.endswith(("?", "？")) or len(sentence) > _LONGEST or size < 2:
        return None
    if is_user and _PREFERENCE.search(sentence):
        return "preference"
    if is_user and _PERSONAL.search(sentence):
        return "fact"
    has_no_capitals = sentence.lower() == sentence.upper()  # a script that cannot mark a name
    is_particular = particulars(sentence) or canon.mentions(sentence)
    return "fact" if (size >= 3 and is_particular) or (size >= 8 and has_no_capitals) else None
